#include "tuner/advice/advice.h"

#include <algorithm>

#include "base/stopping.h"

namespace tiletune {
namespace {

using project::tuning::Knob;
using project::tuning::Tunable;

bool is_of_kernel(const Knob* knob) { return knob->kind == Knob::Kind::kKernel; }

bool changes_kernel(const Tunable& subject, const Outcome& outcome) {
  return std::ranges::any_of(subject.knobs().changed_in(outcome.candidate.knobs), is_of_kernel);
}

// A tiling that is right beats one that is wrong.
bool beats_stock(const Tunable& subject, const Ranking& ranking, const Outcome& outcome) {
  if (subject.knobs().changed_in(outcome.candidate.knobs).empty()) return false;
  if (!ranking.stock_is_baseline) return true;
  return outcome.run.time_us < ranking.stock->run.time_us &&
         tie_cause(subject.device, outcome, *ranking.stock, true, {}).empty();
}

// The values with one knob put back: first just so, then with another moved a little to make up.
std::vector<Fields> without_change_of(const Knob& knob, const Tunable& subject, Fields values) {
  constexpr std::int64_t kMostSteps = 2;
  values.set(knob.name, knob.own_value);
  std::vector<Fields> all{values};
  for (const GridKnob& other : subject.grid()) {
    const std::int64_t now = values.integer(other.name);
    const std::int64_t at = std::ranges::find(other.values, now) - other.values.begin();
    if (other.is_costly || now == other.baseline) continue;
    for (std::int64_t i = at - kMostSteps; i <= at + kMostSteps; ++i) {
      if (i != at && i >= 0 && i < std::ssize(other.values))
        all.emplace_back(values).set(other.name, other.values[i]);
    }
  }
  return all;
}

// The kernel's knobs are put back first, since they reach every call.
Outcome with_fewest_changes(const Tunable& subject, const Ranking& ranking, Outcome outcome) {
  const double most_us =
      std::max(outcome.run.time_us, ranking.ranking[0].run.time_us * (1 + kNoise));
  std::vector<const Knob*> changed = subject.knobs().changed_in(outcome.candidate.knobs);
  std::stable_partition(changed.begin(), changed.end(), is_of_kernel);
  for (const Knob* knob : changed) {
    for (const Fields& values : without_change_of(*knob, subject, outcome.candidate.knobs)) {
      Realized realized = subject.knobs().realize(values);
      if (std::holds_alternative<Rejection>(realized)) continue;
      Outcome plainer = subject.time(std::get<Candidate>(std::move(realized)));
      if (plainer.run.has_error() || plainer.run.time_us > most_us ||
          !beats_stock(subject, ranking, plainer))
        continue;
      plainer.verdict = subject.verify(plainer.candidate);
      if (plainer.verdict.rules_out()) continue;
      outcome = std::move(plainer);
      break;
    }
  }
  return outcome;
}

// Of the ranks that tie with the first, those that leave the kernel alone lead.
std::vector<const Outcome*> in_order_of_trial(const Tunable& subject, const Ranking& ranking) {
  std::vector<const Outcome*> order;
  for (const Outcome& ranked : ranking.ranking) {
    if (beats_stock(subject, ranking, ranked) && ranked.verdict.verified != Verified::kNo)
      order.push_back(&ranked);
  }
  std::stable_partition(order.begin(), order.end(), [&](const Outcome* one) {
    return one->run.time_us <= ranking.ranking[0].run.time_us * (1 + kNoise) &&
           !changes_kernel(subject, *one);
  });
  return order;
}

// Each attempt takes builds, so after one has failed only a tiling of the host's alone is tried.
void advise(const Tunable& subject, const Ranking& ranking, Advice& advice) {
  for (const Outcome* ranked : in_order_of_trial(subject, ranking)) {
    if (!advice.passed_over.empty() && changes_kernel(subject, *ranked)) continue;
    Outcome outcome = with_fewest_changes(subject, ranking, *ranked);
    project::tuning::Patch patch = proved_patch(subject.knobs(), outcome, subject.problem.l2);
    if (patch.obstacle.empty()) {
      advice = {Advice::Kind::kChange, std::move(outcome), std::move(patch),
                std::move(advice.passed_over)};
      return;
    }
    advice.kind = Advice::Kind::kNoSafeChange;
    advice.passed_over.push_back({std::move(outcome), std::move(patch)});
    if (!advice.passed_over.back().attempt.breaks_others) return;
  }
}

void search_and_advise(const Tunable& subject, const TuneOptions& options, TunedProject& tuned) {
  tuned.ranking = std::move(tune(subject, options)[0]);
  tuned.ranking.attribution.kernel_alone_us.reset();  // there is but one kernel
  if (options.search.progress) options.search.progress("proving the advice", 1);
  try {
    advise(subject, tuned.ranking, tuned.advice);
    if (tuned.ranking.stopped && tuned.advice.kind == Advice::Kind::kNothingFaster) throw Stopped();
  } catch (const Stopped&) {
    tuned.advice.kind = Advice::Kind::kNoTimeLeft;
  }
}

}  // namespace

TunedProject tune_project(Tunable& subject, TuneOptions options) {
  const bool is_usual = options.choices.empty();
  // The first run with values tells, and saves a search that would have to be repeated.
  const bool depends_on_data =
      !subject.own_outcome().verdict.rules_out() && subject.starts_timing_with_values();
  if (is_usual) {
    subject.search_the_usual();
    if (!options.sample.runs) options.sample.runs = subject.affordable_runs();
  }
  TunedProject tuned;
  search_and_advise(subject, options, tuned);
  // The ranks should not be led by what cannot be had.
  if (is_usual && !tuned.advice.passed_over.empty() && !must_stop() &&
      tuned.advice.passed_over[0].attempt.breaks_others) {
    subject.leave_the_kernel_alone();
    tuned.advice = {.kind = Advice::Kind::kNoSafeChange,
                    .passed_over = {tuned.advice.passed_over[0]}};
    search_and_advise(subject, options, tuned);
  }
  if (depends_on_data) tuned.ranking.data_dependence = DataDependence::kTimedWithValues;
  return tuned;
}

}  // namespace tiletune
