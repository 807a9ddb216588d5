#include "tuner/search/pool.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"

namespace tiletune {

void Pool::for_each_id(std::span<const Id> ids, const std::function<void(Id)>& work) {
  for_each_in_parallel(ids.size(), [&](std::size_t i) {
    try {
      work(ids[i]);
    } catch (const Stopped&) {
      cut_short_ = true;
    }
  });
}

Pool::Pool(const Subject& subject, std::vector<Candidate> candidates) : subject_(subject) {
  enter(std::move(candidates));
}

Pool::Id Pool::add(Candidate candidate) {
  outcomes_.push_back({std::move(candidate)});
  timed_.push_back(0);
  probed_us_.push_back(0);
  place_.push_back(SIZE_MAX);
  return outcomes_.size() - 1;
}

std::vector<Pool::Id> Pool::enter(std::vector<Candidate> candidates) {
  if (outcomes_.empty()) outcomes_.reserve(candidates.size() * 9 / 8 + kBatch);
  std::vector<Id> ids;
  for (Candidate& candidate : candidates) {
    const auto [entry, is_new] = by_knobs_.try_emplace(to_string(candidate.knobs));
    if (is_new) entry->second = add(std::move(candidate));
    place_[entry->second] = entrants_.size();
    entrants_.push_back(entry->second);
    ids.push_back(entry->second);
  }
  return by_bound(std::move(ids));
}

std::vector<Pool::Id> Pool::by_bound(std::vector<Id> ids) const {
  std::ranges::stable_sort(ids, {}, [&](Id id) { return outcomes_[id].candidate.lower_bound_us; });
  return ids;
}

std::vector<Pool::Id> Pool::select(const Filter& filter) const {
  std::vector<Id> ids;
  std::ranges::copy_if(entrants_, std::back_inserter(ids),
                       [&](Id id) { return filter(outcomes_[id].candidate); });
  return by_bound(std::move(ids));
}

void Pool::time(std::span<const Id> ids) {
  for_each_id(ids, [&](Id id) {
    if (is_timed(id)) return;
    Outcome timed = subject_.time(outcomes_[id].candidate);
    outcomes_[id].candidate = std::move(timed.candidate);
    outcomes_[id].run = std::move(timed.run);
    timed_[id] = 1;
  });
}

std::vector<Pool::Id> Pool::time_if(std::vector<Id> ids, const Matters& matters) {
  constexpr std::size_t kWorthProbing = 3;
  for_each_id(ids, [&](Id id) {
    const Candidate& candidate = outcomes_[id].candidate;
    if (probed_us_[id] != 0 || candidate.classes.size() < kWorthProbing) return;
    probed_us_[id] = subject_.time(candidate, Subject::Cores::kFirst).run.time_us;
  });
  std::erase_if(ids, [&](Id id) { return !matters(outcomes_[id].candidate, probed_us_[id]); });
  time(ids);
  std::erase_if(ids, [&](Id id) { return !is_timed(id); });
  return ids;
}

void Pool::verify(std::span<const Id> ids) {
  std::vector<Id> open;
  for (const Id id : ids) {
    if (outcomes_[id].verdict.verified == Verified::kNo && std::ranges::count(open, id) == 0) {
      open.push_back(id);
    }
  }
  for_each_id(open,
              [&](Id id) { outcomes_[id].verdict = subject_.verify(outcomes_[id].candidate); });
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
                      outcome.candidate.ub_bytes, place_[id]);
  };
  return key(a) < key(b);
}

std::optional<Pool::Id> Pool::best_where(const Filter& filter) {
  return best_of(select(filter), std::nullopt);
}

std::optional<Pool::Id> Pool::best_of(std::span<const Id> ids, std::optional<Id> best) {
  constexpr std::size_t kSmallBatch = 8;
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
