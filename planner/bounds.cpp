#include "planner/bounds.h"

#include <algorithm>
#include <cmath>

#include "planner/arithmetic.h"
#include "planner/common_tiling.h"

namespace tiletune {

double floor_of(const Problem& problem, const Device& device, const Work& whole) {
  if (problem.scope == Scope::kCall) return device.to_us(whole.vector_cycles);
  // What L2 cannot hold of the output goes back to memory, and in a loop the same goes for inputs.
  const auto overflow = [&](double bytes) {
    return std::max(0.0, bytes - static_cast<double>(device.memory.l2_bytes));
  };
  const double moved =
      (problem.l2 == L2State::kCold ? whole.loaded_bytes : overflow(whole.loaded_bytes)) +
      overflow(whole.stored_bytes);
  const auto cores = static_cast<double>(device.cores);
  return device.launch_us(1) +
         device.to_us(std::max({moved / device.memory_bytes_per_cycle(),
                                whole.stored_bytes / cores / device.store.sustained_bytes_per_cycle,
                                whole.vector_cycles / cores}));
}

double bound_of(const Problem& problem, const Device& device, std::int64_t cores,
                const Work& first) {
  if (problem.scope == Scope::kCall)
    return device.to_us(std::max(first.vector_cycles, first.scalar_cycles));
  const bool cold = problem.l2 == L2State::kCold;
  const double chip_rate =
      cold ? device.memory_bytes_per_cycle()
           : std::max(device.memory_bytes_per_cycle(), device.l2_bytes_per_cycle());
  const double latency = std::min(device.load.hit_cycles, device.miss_cycles());
  const double first_load = first.loaded_bytes == 0 ? 0 : latency;
  const auto last_store = static_cast<double>(device.store.latency_cycles);
  // A copy moves whole blocks, so the last few bytes may come another way.
  const double loading =
      std::max(0.0, first.loaded_bytes - 2 * tiling::kBlockBytes) *
      std::max(static_cast<double>(cores) / chip_rate, 1 / device.load.bytes_per_cycle);
  const double cycles =
      std::max({first_load + first.vector_cycles + last_store, first.scalar_cycles,
                loading + first.after_last_miss_cycles + last_store,
                first_load + first.stored_bytes / device.store.sustained_bytes_per_cycle});
  return device.launch_us(cores) + device.to_us(cycles);
}

std::vector<std::int64_t> core_counts(const Device& device, const Space& space, const Work& whole,
                                      std::int64_t items) {
  // Even work of T us is done soonest by sqrt(T / launch cost of a core) cores, unless fewer
  // already use up the memory's bandwidth.
  constexpr double kLeeway = 2;
  const auto balanced = [&](double cycles) {
    return std::sqrt(device.to_us(cycles) / device.launch.per_core_us);
  };
  const double core_rate = device.load.requests_in_flight *
                           static_cast<double>(device.memory.line_bytes) / device.miss_cycles();
  const double memory_cycles = whole.loaded_bytes / device.memory_bytes_per_cycle();
  const double busy_cycles = std::max(whole.vector_cycles, whole.loaded_bytes / core_rate);
  const std::int64_t most = std::min(items, device.cores);
  const double likely =
      std::min({balanced(busy_cycles), busy_cycles / memory_cycles, static_cast<double>(most)});

  std::vector<std::int64_t> counts;
  // Where the launch of all cores is under 2% of the time, using few cannot gain more than that.
  const bool launch_is_nothing =
      device.to_us(memory_cycles) > 50 * device.launch_us(most) && !space.dense();
  const auto least = std::max<std::int64_t>(
      launch_is_nothing ? most * 4 / 5 : static_cast<std::int64_t>(likely / kLeeway), 1);
  for (const std::int64_t cores : space.values("cores", space.ladder(least, most))) {
    const std::int64_t used = ceil_div(items, ceil_div(items, std::min(cores, device.cores)));
    if (counts.empty() || counts.back() != used) counts.push_back(used);
  }
  return counts;
}

std::vector<std::int64_t> bypass_choices(const Device& device, const Space& space,
                                         const Work& whole) {
  const double overflow =
      (whole.loaded_bytes + whole.stored_bytes - static_cast<double>(device.memory.l2_bytes)) /
      whole.loaded_bytes;
  std::vector<std::int64_t> choices{0};
  if (overflow > 0 && overflow < 1)
    choices.push_back(std::llround(std::ceil(overflow * tiling::kBypassPeriod)));
  if (overflow > 0) choices.push_back(tiling::kBypassPeriod);
  return space.values("bypass_l2", choices);
}

double least_drain_cycles(const Device& device) {
  const auto least = [](const auto& costs) {
    return std::ranges::min(costs, {}, &VectorCost::drain_cycles).drain_cycles;
  };
  return static_cast<double>(std::min(least(device.vector.wide), least(device.vector.narrow)));
}

}  // namespace tiletune
