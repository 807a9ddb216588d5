#include <fmt/format.h>

#include <algorithm>

#include "planner/groupnorm/candidates.h"

namespace tiletune::groupnorm {
namespace {

using Values = std::vector<std::int64_t>;

// Rounds of even size, and those that divide a sample, since they need less of gamma and beta.
Values round_sizes(const Setting& setting, Space& space, std::int64_t core_groups) {
  if (space.is_pinned("tile")) {
    const std::int64_t tile = space.values("tile", {})[0];
    const std::int64_t groups = space.values("round_groups", {tile / setting.group_size()})[0];
    if (groups * setting.group_size() == tile) return {groups};
    space.reject("tile splits a group", {{"schedule", "batch"}, {"tile", tile}},
                 fmt::format("{} is not {} groups of {}", tile, groups, setting.group_size()));
    return {};
  }
  const auto pitch = static_cast<std::int64_t>(group_pitch(setting.dims));
  const std::int64_t most =
      std::clamp<std::int64_t>(setting.device.ub_bytes / 8 / pitch, 1, core_groups);
  Values sizes;
  for (const std::int64_t wish : space.ladder(1, most)) {
    sizes.push_back(ceil_div(core_groups, ceil_div(core_groups, wish)));
  }
  for (std::int64_t power = 2; power <= most; power *= 2) sizes.push_back(power);
  return space.values("round_groups", sizes);
}

void estimate(const Setting& setting, const Tiling& t, Candidate& candidate) {
  constexpr std::int64_t kBarriersInARound = 15;
  const Device& device = setting.device;
  const auto groups = static_cast<std::int64_t>(t.items_per_core);
  const std::int64_t rounds = ceil_div(groups, t.round_groups);
  const auto pitch = static_cast<std::int64_t>(group_pitch(t.dims));
  const PassCycles passes = least_pass_cycles(setting);
  const double repeat_cycles = passes.first + passes.second +
                               static_cast<double>(device.cost(CostClass::kAdd).repeat_cycles);
  const double vector_cycles =
      static_cast<double>(groups * pitch) / 64 * repeat_cycles +
      static_cast<double>(rounds * kBarriersInARound) * least_drain_cycles(device);
  const auto bytes = static_cast<double>(groups * setting.group_size() * t.dims.element_bytes);
  candidate.lower_bound_us =
      bound_of(setting.problem, device, t.cores, {bytes, bytes, vector_cycles});
  // A padded channel is a burst of its own, which costs the emulator as much as an instruction.
  const bool padded = pitch != setting.group_size();
  candidate.steps = rounds * (70 + 5 * std::min<std::int64_t>(t.round_groups, pitch / 64)) +
                    (padded ? groups * static_cast<std::int64_t>(t.dims.channels_per_group) : 0);
}

CoreKey key_of(const Setting& setting, const Tiling& t, std::int64_t core) {
  const auto per_core = static_cast<std::int64_t>(t.items_per_core);
  const auto depth = static_cast<std::int64_t>(t.dims.channels_per_group);
  const Range groups{core * per_core, std::min((core + 1) * per_core, setting.groups())};
  const std::uint64_t offset_bytes = groups.begin * group_elements(t.dims) * t.dims.element_bytes;
  const std::int64_t window =
      window_key(t, {groups.begin * depth, groups.end * depth}, 4 * (t.round_groups * depth + 8));
  return {groups.size(), static_cast<std::int64_t>(offset_bytes % kLineBytes), window,
          setting.target.whole_blocks ? core : 0};
}

void add(const Setting& setting, Space& space, const BatchKnobs& wish, std::int64_t bypass) {
  Tiling t = batch_tiling(setting.dims, wish, setting.in_ub(), setting.target.ub_bytes);
  t.bypass_l2 = u32(bypass);
  const Schedule schedule = setting.in_ub() ? kBatchCall : kBatch;
  Fields knobs{{"schedule", "batch"},
               {"cores", t.cores},
               {"tile", t.round_groups * setting.group_size()},
               {"buffers", t.input_slots},
               {"round_groups", t.round_groups},
               {"mask", t.reduce_mask}};
  if (!setting.in_ub()) knobs.set("bypass_l2", bypass);
  if (!space.is_new(knobs)) return;
  const std::uint64_t last_share = group_count(t.dims) - (t.cores - 1) * t.items_per_core;
  for (const std::uint64_t groups :
       {std::uint64_t{t.round_groups}, t.items_per_core % t.round_groups,
        last_share % t.round_groups}) {
    if (can_store(setting, t, groups)) continue;
    return space.reject(
        "cores would share a block", knobs,
        fmt::format("the means of {} groups are less than the 32 B that v200 stores", groups));
  }
  if (!space.fits(knobs, regions_of(t, schedule), setting.reserved_bytes())) return;

  Candidate candidate = candidate_of(t, schedule, std::move(knobs));
  candidate.classes =
      classify_cores(t.cores, [&](std::int64_t core) { return key_of(setting, t, core); });
  estimate(setting, t, candidate);
  space.add(std::move(candidate));
}

}  // namespace

void add_batches(const Setting& setting, Space& space) {
  const bool needs_padding_copies =
      !setting.in_ub() && channel_pitch(setting.dims) != setting.dims.channel_elements;
  if ((needs_padding_copies && setting.target.whole_blocks) || !space.allows("schedule", "batch") ||
      !space.pins_only(
          {"schedule", "cores", "tile", "buffers", "round_groups", "mask", "bypass_l2"})) {
    return;
  }
  const Values masks = space.values("mask", space.dense() ? Values{8, 16, 32, 64} : Values{8, 64});
  const Values core_choices =
      setting.in_ub() ? Values{1}
                      : core_counts(setting.device, space, whole_work(setting), setting.groups());
  for (const std::int64_t cores : core_choices) {
    for (const std::int64_t groups :
         round_sizes(setting, space, ceil_div(setting.groups(), cores))) {
      for (const std::int64_t buffers : space.values("buffers", {1, 2, 3})) {
        for (const std::int64_t mask : masks) {
          for (const std::int64_t bypass :
               bypass_choices(setting.device, space, whole_work(setting))) {
            add(setting, space, {u32(cores), u32(groups), u32(buffers), u32(mask)}, bypass);
          }
        }
      }
    }
  }
}

}  // namespace tiletune::groupnorm
