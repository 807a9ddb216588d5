#include "planner/groupnorm/candidates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tiletune::groupnorm {

std::vector<UbRegion> regions_of(const Tiling& tiling, Schedule schedule) {
  std::array<std::string, kAreaCount> names{"work 0",      "work 1",      "folds", "totals",
                                            "scale table", "shift table", "spare", "gamma f32",
                                            "beta f32",    "gamma",       "beta",  "statistics",
                                            "partials",    "flags",       "x",     "y"};
  if (schedule == kApi || schedule == kApiCall) names[kWork0] = "temp";
  if (schedule == kStockOperator) names[kFolds] = "work 2";
  names[kInput] = buffered("x", tiling.input_slots);
  names[kOutput] = buffered("y", tiling.output_slots);
  return named_regions(tiling.areas, names);
}

Candidate candidate_of(const Tiling& tiling, Schedule schedule, Fields knobs) {
  Candidate candidate = candidate_with(tiling, schedule, tiling.cores, std::move(knobs));
  candidate.drop_in = schedule == kApi || schedule == kApiCall || schedule == kStockOperator;
  candidate.crosses_cores = candidate.workspace_bytes != 0;
  flag_side_effects(candidate, tiling.bypass_l2 != 0, tiling.relays != 0);
  return candidate;
}

bool can_store(const Setting& setting, const Tiling& tiling, std::uint64_t elements) {
  return !setting.target.whole_blocks || tiling.cores == 1 || elements == 0 ||
         elements * tiling.dims.element_bytes >= kBlockBytes;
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

Work whole_work(const Setting& setting) {
  const PassCycles passes = least_pass_cycles(setting);
  const auto repeats = static_cast<double>(setting.groups() * setting.group_size()) / 64;
  return {setting.tensor_bytes(), setting.tensor_bytes(), repeats * (passes.first + passes.second)};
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
