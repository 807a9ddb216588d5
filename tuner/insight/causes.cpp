#include "tuner/insight/causes.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "planner/search/strategy.h"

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
  const OpPlanner& planner = subject.planner();
  const std::unique_ptr<Space> space = planner.space(subject.problem, subject.device);
  Listing listing;
  listing.add(space->realize(knobs));
  if (listing.candidates.empty() && tile_may_move) {
    Strategy strategy(planner, subject.problem, subject.device,
                      {without(listing.rejections[0].knobs, "tile")});
    if (strategy.has_neighbours()) listing = strategy.list();
  }
  Pool pool(subject, std::move(listing.candidates));
  const auto best = pool.best_where([](const Candidate&) { return true; });
  return best ? std::optional(pool[*best].run.time_us) : std::nullopt;
}

// Most kernels never meet these costs, so one run with all of them doubled clears them.
bool is_seldom_used(std::string_view constant) {
  return std::ranges::any_of(
      std::array{"atomic", "queue", "sqrt", "first_read", "all_cores", "mul_add", "_16",
                 "partial_block", "pipe_", "buffer_", "operation_", "division_", "scalar.block_",
                 "fetch_"},
      [&](const char* part) { return constant.find(part) != std::string_view::npos; });
}

// `changes` come in pairs: halved, then doubled.
std::vector<double> perturbed_times_us(const Subject& subject, const Outcome& outcome,
                                       const std::vector<Perturbation>& changes) {
  // Where cores differ a little, the first one shows the trend.
  const Candidate& candidate = outcome.candidate;
  const auto cores =
      candidate.classes.size() > 1 ? Subject::Cores::kFirst : Subject::Cores::kOneOfEachClass;
  const auto sample_us = [&](const Device& device) {
    return subject.time_with(candidate, device, cores).run.time_us;
  };
  const double usual_us = sample_us(subject.device);
  Device all_doubled = subject.device;
  for (const Perturbation& change : changes) {
    if (change.factor > 1 && is_seldom_used(change.constant))
      all_doubled = scaled(all_doubled, change.constant, change.factor);
  }
  const bool uses_seldom_ones = sample_us(all_doubled) != usual_us;

  std::vector<double> times_us(changes.size(), outcome.run.time_us);
  for_each_in_parallel(changes.size() / 2, [&](std::size_t pair) {
    for (const std::size_t i : {2 * pair + 1, 2 * pair}) {
      const Perturbation& change = changes[i];
      if (is_seldom_used(change.constant) && !uses_seldom_ones) return;
      const double us = sample_us(change.device);
      times_us[i] *= us / usual_us;
      // A cost that adds nothing when doubled saves nothing when halved.
      if (us == usual_us && !change.constant.starts_with("load.")) return;
    }
  });
  return times_us;
}

}  // namespace

Attribution attribute(const Subject& subject, const Candidate& winner, const Candidate& stock) {
  Attribution attribution;
  Fields all_back = winner.knobs;
  for (const Parameter& knob : subject.planner().info().knobs) {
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
    // Borrowed ones are too many to try one by one. The ties move them by kind.
    if (constant.basis != Basis::kAssumed || constant.is_borrowed) continue;
    // So are the rows of instructions where none was measured.
    if (device.features().vector_registers > 0 && std::ranges::count(constant.key, '.') > 1)
      continue;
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

  const std::vector<Perturbation> changes = perturbations(pool.subject().device);
  std::map<Pool::Id, std::vector<double>> times_us;
  rivals.insert(winner);
  for (const Pool::Id id : rivals)
    times_us[id] = perturbed_times_us(pool.subject(), pool[id], changes);
  std::vector<Sensitivity> found;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Pool::Id fastest =
        std::ranges::min(rivals, {}, [&](Pool::Id id) { return times_us[id][i]; });
    found.push_back({changes[i].constant, changes[i].factor,
                     times_us[winner][i] / times_us[fastest][i] - 1,
                     pool[fastest].candidate.knobs});
  }
  std::erase_if(found, [](const Sensitivity& one) { return one.regret == 0; });
  std::ranges::stable_sort(found, std::greater{}, &Sensitivity::regret);
  return found;
}

}  // namespace tiletune
