#include "tuner/insight.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

namespace tiletune {
namespace {

Fields without(const Fields& knobs, std::string_view name) {
  Fields rest;
  for (const Field& knob : knobs) {
    if (knob.name != name) rest.set(knob.name, knob.value);
  }
  return rest;
}

// The fastest tiling with these knobs. Where they imply a tile of their own, that one will do.
std::optional<double> time_with(const Subject& subject, const Fields& knobs, bool tile_may_move) {
  const auto enumerate = [&](Fields pinned) {
    return subject.op.planner.enumerate(subject.problem, subject.device, {std::move(pinned)})
        .candidates;
  };
  std::vector<Candidate> candidates = enumerate(knobs);
  if (candidates.empty() && tile_may_move && subject.user == nullptr)
    candidates = enumerate(without(knobs, "tile"));
  Pool pool(subject, std::move(candidates));
  const auto best = pool.best_where([](const Candidate&) { return true; });
  return best ? std::optional(pool[*best].run.time_us) : std::nullopt;
}

}  // namespace

Attribution attribute(const Subject& subject, const Candidate& winner, const Candidate& stock) {
  Attribution attribution;
  Fields all_back = winner.knobs;
  for (const Parameter& knob : subject.op.planner.knobs()) {
    const Value* ours = winner.knobs.find(knob.name);
    const Value* theirs = stock.knobs.find(knob.name);
    if (theirs == nullptr && knob.fallback) theirs = &*knob.fallback;
    if (ours == nullptr || theirs == nullptr || *ours == *theirs || knob.name == "schedule")
      continue;
    Fields one_back = winner.knobs;
    one_back.set(knob.name, *theirs);
    const auto time_us = time_with(subject, one_back, knob.name != "tile");
    attribution.knobs.push_back({knob.name, *ours, *theirs, time_us});
    all_back.set(knob.name, *theirs);
  }
  attribution.kernel_alone_us = time_with(subject, all_back, false);
  return attribution;
}

std::vector<Perturbation> perturbations(const Device& device) {
  std::vector<Perturbation> all;
  for (const Constant& constant : device.constants) {
    if (constant.basis != Basis::kAssumed) continue;
    for (const double factor : {0.5, 2.0}) {
      all.push_back({constant.key, factor, scaled(device, constant.key, factor)});
    }
  }
  return all;
}

std::vector<Sensitivity> sensitivities(Pool& pool, Pool::Id winner, const Pool::Filter& eligible) {
  // Rivals further behind are not run again: that would cost more time than the search.
  constexpr double kWithinReach = 1.3;
  std::set<Pool::Id> rivals;
  const double reach_us = kWithinReach * pool[winner].run.time_us;
  for (const Field& knob : pool[winner].candidate.knobs) {
    const auto rival = pool.best_where([&](const Candidate& other) {
      const Value* value = other.knobs.find(knob.name);
      return eligible(other) && other.lower_bound_us <= reach_us && value != nullptr &&
             *value != knob.value;
    });
    if (rival && pool[*rival].run.time_us <= reach_us) rivals.insert(*rival);
  }
  if (rivals.empty()) return {};

  // Where many cores differ a little, the first one shows the trend.
  constexpr std::size_t kFewClasses = 3;
  std::map<Pool::Id, double> first_core_us;
  rivals.insert(winner);
  for (const Pool::Id id : rivals) {
    if (pool[id].candidate.classes.size() <= kFewClasses) continue;
    first_core_us[id] = probe_us(pool.subject(), pool[id].candidate);
  }
  rivals.erase(winner);

  const std::vector<Perturbation> changes = perturbations(pool.subject().device);
  std::vector<Sensitivity> found(changes.size());
  tbb::parallel_for(std::size_t{0}, changes.size(), [&](std::size_t i) {
    const Subject changed{pool.subject().op, pool.subject().problem, changes[i].device,
                          pool.subject().user};
    const auto time_us = [&](Pool::Id id) {
      const Candidate& candidate = pool[id].candidate;
      if (!first_core_us.contains(id)) return time_candidate(changed, candidate).time_us;
      return pool[id].run.time_us * probe_us(changed, candidate) / first_core_us.at(id);
    };
    const double winner_us = time_us(winner);
    found[i] = {changes[i].constant, changes[i].factor, 0, {}};
    for (const Pool::Id rival : rivals) {
      const double regret = winner_us / time_us(rival) - 1;
      if (regret <= found[i].regret) continue;
      found[i].regret = regret;
      found[i].rival = pool[rival].candidate.knobs;
    }
  });
  std::erase_if(found, [](const Sensitivity& one) { return one.regret == 0; });
  std::ranges::stable_sort(found, std::greater{}, &Sensitivity::regret);
  return found;
}

}  // namespace tiletune
