#include "planner/groupnorm/candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tiletune::groupnorm {

std::vector<UbRegion> regions_of(const Tiling& tiling, Schedule schedule) {
  std::array<std::string, kAreaCount> names{"work 0",      "work 1",      "folds", "totals",
                                            "scale table", "shift table", "spare", "gamma f32",
                                            "beta f32",    "gamma",       "beta",  "statistics",
                                            "partials",    "x",           "y"};
  if (schedule == kApi || schedule == kApiCall) names[kWork0] = "temp";
  if (schedule == kStockOperator) names[kFolds] = "work 2";
  if (tiling.input_slots > 1) names[kInput] = fmt::format("x ({} buffers)", tiling.input_slots);
  if (tiling.output_slots > 1) names[kOutput] = fmt::format("y ({} buffers)", tiling.output_slots);

  std::vector<UbRegion> regions;
  for (std::size_t id = 0; id < kAreaCount; ++id) {
    const Area area = tiling.areas[id];
    if (area.bytes == 0) continue;
    regions.push_back(
        {names[id], static_cast<std::int64_t>(area.at), static_cast<std::int64_t>(area.bytes)});
  }
  std::ranges::sort(regions, {}, &UbRegion::address);
  return regions;
}

Candidate candidate_of(const Tiling& tiling, Schedule schedule, Fields knobs) {
  Candidate candidate;
  candidate.knobs = std::move(knobs);
  candidate.tiling = tiling;
  candidate.tiling_key = schedule;
  candidate.drop_in = schedule == kApi || schedule == kApiCall || schedule == kStockOperator;
  candidate.block_dim = tiling.cores;
  candidate.stack_bytes = static_cast<std::int64_t>(stack_bytes(tiling));
  candidate.ub_bytes = static_cast<std::int64_t>(ub_bytes(tiling));
  if (tiling.bypass_l2 != 0) {
    candidate.warnings.emplace_back(
        "bypass_l2 keeps x out of L2, so a later kernel that reads x pays for it again");
  }
  return candidate;
}

std::vector<std::int64_t> core_counts(const Setting& setting, const Space& space,
                                      std::int64_t items) {
  // Even work of T us is done soonest by sqrt(T / launch cost of a core) cores.
  constexpr double kLeeway = 2;
  const Device& device = setting.device;
  const PassCycles passes = least_pass_cycles(setting);
  const auto repeats = static_cast<double>(setting.groups() * setting.group_size()) / 64;
  const double balanced =
      std::sqrt(device.to_us(repeats * (passes.first + passes.second)) / device.launch.per_core_us);
  const std::int64_t most = std::min(items, device.cores);
  const auto least =
      static_cast<std::int64_t>(std::min(balanced, static_cast<double>(most)) / kLeeway);

  std::vector<std::int64_t> counts;
  for (const std::int64_t cores : space.values("cores", space.ladder(std::max(least, 1L), most))) {
    const std::int64_t used = ceil_div(items, ceil_div(items, std::min(cores, device.cores)));
    if (counts.empty() || counts.back() != used) counts.push_back(used);
  }
  return counts;
}

std::vector<std::int64_t> bypass_choices(const Setting& setting, const Space& space) {
  const double overflow =
      2 - static_cast<double>(setting.device.memory.l2_bytes) / setting.tensor_bytes();
  std::vector<std::int64_t> choices{0};
  if (overflow > 0 && overflow < 1)
    choices.push_back(std::llround(std::ceil(overflow * kBypassPeriod)));
  if (overflow > 0) choices.push_back(kBypassPeriod);
  return space.values("bypass_l2", choices);
}

PassCycles least_pass_cycles(const Setting& setting) {
  const auto cost = [&](CostClass which) {
    return static_cast<double>(setting.device.cost(which).repeat_cycles);
  };
  const double cast = setting.is_float() ? 0 : cost(CostClass::kCast);
  const double sum =
      std::min({cost(CostClass::kAdd), cost(CostClass::kBlockSum), cost(CostClass::kRepeatSum)});
  return {cast + 2 * sum + cost(CostClass::kMul),
          cost(CostClass::kMul) + cost(CostClass::kAdd) + cast};
}

double lower_bound_us(const Setting& setting, std::int64_t cores, CoreWork work) {
  const Device& device = setting.device;
  if (setting.in_ub()) return device.to_us(std::max(work.vector_cycles, work.scalar_cycles));

  const auto bytes = static_cast<double>(work.elements * setting.dims.element_bytes);
  const bool cold = setting.problem.l2 == L2State::kCold;
  const double chip_rate =
      cold ? device.memory_bytes_per_cycle()
           : std::max(device.memory_bytes_per_cycle(), device.l2_bytes_per_cycle());
  const double first_load = std::min(device.load.hit_cycles, device.miss_cycles());
  const auto last_store = static_cast<double>(device.store.latency_cycles);
  const double cycles = std::max(
      {first_load + work.vector_cycles + last_store, work.scalar_cycles,
       bytes * static_cast<double>(cores) / chip_rate + work.after_last_miss_cycles + last_store,
       first_load + bytes / device.store.sustained_bytes_per_cycle});
  return device.launch_us(cores) + device.to_us(cycles);
}

std::int64_t window_key(const Tiling& tiling, Range channels, std::int64_t at_once) {
  // Up to here an instruction has ended before its own writes can get in its way.
  constexpr std::int64_t kShortVector = 56;
  const auto all = static_cast<std::int64_t>(channel_count(tiling.dims));
  const std::int64_t first = channels.begin % all;
  const auto start = static_cast<std::int64_t>(window_start(tiling, first));
  const std::int64_t held = std::min<std::int64_t>(tiling.window_channels, all - start);
  if (held == all && at_once == 0) return 0;
  const bool stays_inside = first + channels.size() <= start + held;
  if (!stays_inside || at_once > kShortVector * 8) return -1 - first;
  return held * 8 + (at_once == 0 ? 0 : first % 8);
}

}  // namespace tiletune::groupnorm
