#include "tuner/tune.h"

#include <algorithm>

#include <utility>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "planner/search/grid.h"
#include "tuner/search/refine.h"
#include "tuner/search/sample.h"

namespace tiletune {
namespace {

using Id = Pool::Id;

constexpr std::int64_t kMostSteps = std::int64_t{1} << 26;

void count(Ranking& ranking, const Rejection& rejection) {
  RejectionCount& entry = ranking.rejected[rejection.reason];
  if (entry.count == 0) entry.first = rejection;
  entry.count += rejection.count;
  ranking.enumerated += rejection.count;
}

bool any_candidate(const Candidate& /*candidate*/) { return true; }

// Empty if at least one can be emulated.
std::string excess_effort(const std::vector<Candidate>& candidates) {
  const auto effort = [](const Candidate& c) { return c.steps * c.block_dim; };
  if (candidates.empty()) return "";
  const std::int64_t least = effort(*std::ranges::min_element(candidates, {}, effort));
  if (least <= kMostSteps) return "";
  return fmt::format("every tiling takes over {} instructions, and the limit for emulation is {}",
                     with_commas(least), with_commas(kMostSteps));
}

std::vector<const Outcome*> shown_outcomes(const Ranking& ranking) {
  std::vector<const Outcome*> shown;
  if (ranking.best_drop_in) shown.push_back(&*ranking.best_drop_in);
  if (ranking.best_without_sync) shown.push_back(&*ranking.best_without_sync);
  for (const Outcome& outcome : ranking.ranking) shown.push_back(&outcome);
  return shown;
}

class Tuner {
 public:
  Tuner(const Subject& subject, const TuneOptions& options)
      : subject_(subject), options_(options), pool_(subject) {}

  Ranking rank(Budget budget) {
    Ranking result;
    result.asked_budget = budget;
    if (budget && has_stack()) budget = std::min(*budget, subject_.device.ub_bytes);
    result.stack_budget = budget;
    result.pinned = options_.pinned;
    result.choices = options_.choices;
    result.floor_us = subject_.planner().floor_us(subject_.problem, subject_.device);
    const std::int64_t limit = budget.value_or(INT64_MAX);
    const Pool::Filter affordable = [=](const Candidate& c) { return c.stack_bytes <= limit; };
    Strategy strategy = strategy_for(budget);
    result.remarks = strategy.space().warnings;
    result.has_several_kernels = strategy.space().families.size() > 1;
    std::optional<std::vector<Candidate>> listed = list(strategy, result);
    const bool samples = options_.approach == Approach::kSample || !listed;
    pool_.clear_entrants();
    if (!samples) pool_.enter(std::exchange(*listed, {}));
    const std::optional<Id> stock =
        options_.pinned.empty() ? enter_stock(result, affordable) : std::nullopt;

    const Standings standings = samples
                                    ? sampled_contest(strategy, std::move(listed), stock, result)
                                    : contest(strategy, stock);
    const std::vector<Id> entrants = entrants_with(stock);
    result.enumerated += std::ssize(entrants);
    result.executed = standings.executed;
    result.pruned = std::ssize(entrants) - standings.executed;
    copy_outcomes(standings, result);
    result.stopped |= standings.stopped;
    if (standings.ranking.empty()) {
      if (!result.stopped && budget) result.least_working_budget = least_working_above(limit);
      result.stopped |= pool_.was_cut_short();
      return result;
    }
    // The floor takes it that every input is read, which a user's kernel need not do.
    result.floor_us = std::min(result.floor_us, result.ranking[0].run.time_us);
    if (options_.explain && !result.stopped && subject_.resolves_small_changes())
      explain(standings.ranking[0], affordable, result);
    return result;
  }

 private:
  [[nodiscard]] bool has_stack() const { return subject_.planner().info().uses_ub; }

  [[nodiscard]] Strategy strategy_for(Budget budget) const {
    return {subject_.planner(),
            subject_.problem,
            subject_.device,
            {options_.pinned, has_stack() ? budget : Budget(), options_.choices}};
  }

  // Nothing if there are too many.
  std::optional<std::vector<Candidate>> list(Strategy& strategy, Ranking& result) {
    std::optional<Listing> found;
    try {
      found =
          options_.approach == Approach::kList ? strategy.list() : strategy.list_if_affordable();
    } catch (const Stopped&) {
      found.emplace();
      result.stopped = true;
    }
    if (!found) return std::nullopt;
    Listing& listing = *found;
    if (const std::string excess = excess_effort(listing.candidates); !excess.empty()) {
      if (const std::string always = excess_effort(strategy_for({}).list().candidates);
          !always.empty())
        throw InputError(shape_field(subject_.problem), always, "Tune a part of the batch");
      listing.add(Rejection{"too many instructions", listing.candidates[0].knobs, excess,
                            std::ssize(listing.candidates)});
      listing.candidates.clear();
    }
    for (const Rejection& rejection : listing.rejections) count(result, rejection);
    return std::move(listing.candidates);
  }

  // Stock takes the place of a candidate with its knobs.
  [[nodiscard]] std::vector<Id> entrants_with(std::optional<Id> stock) const {
    std::vector<Id> ids = pool_.select(
        [&](const Candidate& c) { return !stock || c.knobs != pool_[*stock].candidate.knobs; });
    if (stock) ids.insert(ids.begin(), *stock);
    return ids;
  }

  // Verifying takes longer than timing, so it waits until the leaders have been refined.
  Standings contest(Strategy& strategy, std::optional<Id> stock) {
    if (!strategy.has_neighbours()) return search(pool_, entrants_with(stock), options_.search);
    SearchOptions timing_only = options_.search;
    timing_only.verify = VerifyScope::kNone;
    search(pool_, entrants_with(stock), timing_only);
    while (true) {
      const bool finished = refine(pool_, strategy);
      const std::optional<Id> leader = finished ? pool_.best_where(any_candidate) : std::nullopt;
      Standings standings = search(pool_, entrants_with(stock), options_.search);
      standings.stopped |= !finished;
      // If the leader was wrong, its successor has not had its turn.
      if (standings.stopped || !leader || !pool_.is_ruled_out(*leader)) return standings;
    }
  }

  Standings sampled_contest(Strategy& strategy, std::optional<std::vector<Candidate>> listed,
                            std::optional<Id> stock, Ranking& result) {
    const bool is_counted = listed.has_value();
    result.sampling = {
        options_.sample.seed,
        is_counted ? static_cast<double>(listed->size()) : strategy.grid()->combinations(),
        is_counted};
    Sampler sampler(strategy, std::move(listed), options_.sample);
    const bool finished = sample(pool_, sampler, stock, options_.search);
    if (!is_counted) {
      for (const Rejection& rejection : sampler.rejections()) count(result, rejection);
    }
    SearchOptions every_one = options_.search;
    every_one.exhaustive = true;  // they have all been timed
    Standings standings = search(pool_, entrants_with(stock), every_one);
    standings.stopped |= !finished;
    return standings;
  }

  // A stock that is right on all data competes like any other candidate, and is then returned.
  std::optional<Id> enter_stock(Ranking& result, const Pool::Filter& affordable) {
    Baseline baseline = subject_.baseline(result.stack_budget);
    result.stock_name = baseline.name;
    result.stock_is_forced = baseline.is_forced;
    result.remarks.insert(result.remarks.end(), baseline.warnings.begin(), baseline.warnings.end());
    if (!baseline.candidate) return std::nullopt;

    const std::string key = to_string(subject_.planner().tiling_fields(*baseline.candidate));
    if (!stocks_.contains(key)) stocks_[key] = pool_.add(*baseline.candidate);
    const std::array id{stocks_[key]};
    if (options_.search.progress) options_.search.progress("running stock", 0);
    pool_.time(id);
    pool_.verify(id);
    if (!pool_.is_timed(id[0]) || pool_[id[0]].verdict.verified == Verified::kNo)
      return std::nullopt;
    Outcome& stock = result.stock.emplace(pool_[id[0]]);
    if (!baseline.sound) stock.verdict.verified = Verified::kFailed;
    result.stock_is_baseline = stock.verdict.verified != Verified::kFailed;
    const bool competes = baseline.sound && baseline.may_win && !stock.verdict.rules_out() &&
                          affordable(stock.candidate) &&
                          allows(options_.choices, stock.candidate.knobs);
    return competes ? std::optional(id[0]) : std::nullopt;
  }

  void copy_outcomes(const Standings& standings, Ranking& result) const {
    for (const Id id : standings.ranking) result.ranking.push_back(pool_[id]);
    for (const Id id : standings.unverified) result.unverified.push_back(pool_[id]);
    for (const Id id : standings.pareto) result.pareto.push_back(pool_[id]);
    if (standings.best_drop_in) result.best_drop_in = pool_[*standings.best_drop_in];
    if (standings.best_without_sync) result.best_without_sync = pool_[*standings.best_without_sync];
    for (const Id id : standings.ruled_out) {
      Removal& removal = result.removed[verdict_so_far(pool_[id]).failure_code];
      if (removal.count++ == 0) removal.first = pool_[id];
    }
  }

  void explain(Id winner, const Pool::Filter& affordable, Ranking& result) {
    if (options_.search.progress) options_.search.progress("explaining", 1);
    try {
      Attribution attribution;
      if (result.stock_is_baseline)
        attribution = attribute(subject_, result.ranking[0].candidate, result.stock->candidate);
      std::vector<Sensitivity> found = sensitivities(pool_, winner, affordable);
      std::vector<Flip> flipped = flips(subject_, result.ranking[0], shown_outcomes(result));
      give_up_if_late(Purpose::kSearch);  // or some of its runs may be missing
      result.attribution = std::move(attribution);
      result.sensitivities = std::move(found);
      result.flips = std::move(flipped);
    } catch (const Stopped&) {
      result.lacks_insight = true;
    }
  }

  // The candidates that are over `limit`, down to the smallest that any budget's list has.
  [[nodiscard]] std::vector<Candidate> beyond(std::int64_t limit) const {
    const auto least_bytes = [](const std::vector<Candidate>& candidates) {
      return std::ranges::min_element(candidates, {}, &Candidate::stack_bytes)->stack_bytes;
    };
    Strategy unlimited = strategy_for(subject_.device.ub_bytes);
    std::vector<Candidate> all = unlimited.list_or_spread();
    for (std::int64_t too_few = limit;
         unlimited.has_neighbours() && !all.empty() && too_few + 1 < least_bytes(all);) {
      // Mostly the least is known already, which one byte less shows at once.
      const std::int64_t bytes =
          too_few == limit ? least_bytes(all) - 1 : (too_few + least_bytes(all)) / 2;
      std::vector<Candidate> fitting = strategy_for(bytes).list().candidates;
      if (fitting.empty() || !excess_effort(fitting).empty()) {
        too_few = bytes;
      } else {
        std::ranges::move(fitting, std::back_inserter(all));
      }
    }
    std::erase_if(all, [=](const Candidate& c) { return c.stack_bytes <= limit; });
    return all;
  }

  Budget least_working_above(std::int64_t limit) {
    std::map<std::int64_t, std::vector<Candidate>> larger;
    for (Candidate& one : beyond(limit)) larger[one.stack_bytes].push_back(std::move(one));
    for (auto& [bytes, candidates] : larger) {
      // Any that works will do, and the first are the quickest to try.
      std::ranges::stable_sort(candidates, {}, &Candidate::steps);
      for (Candidate& candidate : candidates) {
        if (!search(pool_, pool_.enter({std::move(candidate)}), {.top = 1}).ranking.empty())
          return bytes;
      }
    }
    return std::nullopt;
  }

  const Subject& subject_;
  const TuneOptions& options_;
  Pool pool_;
  std::map<std::string, Id> stocks_;
};

std::vector<Ranking> rank_each_budget(const Subject& subject, const TuneOptions& options) {
  Tuner tuner(subject, options);
  std::vector<Ranking> rankings;
  for (const Budget budget : options.budgets) rankings.push_back(tuner.rank(budget));
  return rankings;
}

// Each takes a run.
void draw_timelines(const Subject& subject, Ranking& ranking) {
  std::atomic<bool> was_stopped = false;
  for_each_in_parallel(2, [&](std::size_t which) {
    try {
      if (which == 0 && ranking.stock && ranking.stock->run.finished)
        ranking.stock_timeline = timeline_of(subject, *ranking.stock);
      if (which == 1 && !ranking.ranking.empty())
        ranking.best_timeline = timeline_of(subject, ranking.ranking[0]);
    } catch (const Stopped&) {
      was_stopped = true;
    }
  });
  ranking.lacks_insight |= was_stopped;
}

}  // namespace

std::vector<Ranking> tune(const Subject& subject, TuneOptions options) {
  options.search.verify = std::max(options.search.verify, subject.least_verified());
  std::vector<Ranking> rankings = rank_each_budget(subject, options);
  DataDependence dependence = DataDependence::kNoneSeen;
  if (subject.starts_timing_with_values()) {
    std::vector<Ranking> again = rank_each_budget(subject, options);
    const bool is_whole = std::ranges::none_of(again, &Ranking::stopped);
    dependence = is_whole ? DataDependence::kTimedWithValues : DataDependence::kNoTimeForValues;
    if (is_whole) rankings = std::move(again);
  }
  for (Ranking& ranking : rankings) {
    ranking.data_dependence = dependence;
    ranking.doubts = subject.doubts();
    if (options.explain) draw_timelines(subject, ranking);
  }
  return rankings;
}

}  // namespace tiletune
