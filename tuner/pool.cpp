#include "tuner/pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "tuner/user_kernel.h"

namespace tiletune {
namespace {

void for_each_id(std::span<const Pool::Id> ids, const std::function<void(Pool::Id)>& work) {
  for_each_in_parallel(ids.size(), [&](std::size_t i) { work(ids[i]); });
}

}  // namespace

Pool::Pool(const Subject& subject, std::vector<Candidate> candidates)
    : subject_(subject), by_bound_(candidates.size()) {
  outcomes_.reserve(candidates.size());
  for (Candidate& candidate : candidates) add(std::move(candidate));
  std::iota(by_bound_.begin(), by_bound_.end(), 0);
  std::ranges::stable_sort(by_bound_, {},
                           [&](Id id) { return outcomes_[id].candidate.lower_bound_us; });
}

Pool::Id Pool::add(Candidate candidate) {
  outcomes_.push_back({std::move(candidate), {}, {}});
  timed_.push_back(0);
  probed_us_.push_back(0);
  return outcomes_.size() - 1;
}

std::vector<Pool::Id> Pool::select(const Filter& filter) const {
  std::vector<Id> ids;
  std::ranges::copy_if(by_bound_, std::back_inserter(ids),
                       [&](Id id) { return filter(outcomes_[id].candidate); });
  return ids;
}

void Pool::time(std::span<const Id> ids) {
  for_each_id(ids, [&](Id id) {
    if (std::exchange(timed_[id], 1) != 0) return;
    Outcome& outcome = outcomes_[id];
    if (subject_.user != nullptr) {
      outcome = subject_.user->time(subject_.device, outcome.candidate);
    } else {
      outcome.run = time_candidate(subject_, outcome.candidate);
    }
  });
}

std::vector<Pool::Id> Pool::time_if(std::vector<Id> ids, const Matters& matters) {
  constexpr std::size_t kWorthProbing = 3;
  for_each_id(ids, [&](Id id) {
    const Candidate& candidate = outcomes_[id].candidate;
    if (probed_us_[id] != 0 || candidate.classes.size() < kWorthProbing) return;
    probed_us_[id] = probe_us(subject_, candidate);
  });
  std::erase_if(ids, [&](Id id) { return !matters(outcomes_[id].candidate, probed_us_[id]); });
  time(ids);
  return ids;
}

void Pool::verify(std::span<const Id> ids) {
  std::vector<Id> open;
  for (const Id id : ids) {
    if (outcomes_[id].verdict.verified == Verified::kNo && std::ranges::count(open, id) == 0) {
      open.push_back(id);
    }
  }
  for_each_id(open, [&](Id id) {
    outcomes_[id].verdict = tiletune::verify(subject_, outcomes_[id].candidate);
  });
}

bool Pool::is_ruled_out(Id id) const {
  return outcomes_[id].run.has_error() || outcomes_[id].verdict.rules_out();
}

bool Pool::precedes(Id a, Id b) const {
  const auto key = [&](Id id) {
    const Outcome& outcome = outcomes_[id];
    double all_terms_us = 0;
    for (const emu::CostTerm& term : outcome.run.terms) all_terms_us += term.us;
    return std::tuple(outcome.run.time_us, all_terms_us, outcome.candidate.stack_bytes,
                      outcome.candidate.ub_bytes, id);
  };
  return key(a) < key(b);
}

std::optional<Pool::Id> Pool::best_where(const Filter& filter) {
  constexpr std::size_t kSmallBatch = 8;
  const std::vector<Id> ids = select(filter);
  std::optional<Id> best;
  for (std::span<const Id> rest = ids; !rest.empty();) {
    if (best && outcomes_[rest[0]].candidate.lower_bound_us > outcomes_[*best].run.time_us) break;
    const auto batch = rest.first(std::min(kSmallBatch, rest.size()));
    const double best_us = best ? outcomes_[*best].run.time_us : HUGE_VAL;
    const auto may_win = [&](const Candidate&, double bound_us) { return bound_us <= best_us; };
    for (const Id id : time_if({batch.begin(), batch.end()}, may_win)) {
      if (!is_ruled_out(id) && (!best || precedes(id, *best))) best = id;
    }
    rest = rest.subspan(batch.size());
  }
  return best;
}

}  // namespace tiletune
