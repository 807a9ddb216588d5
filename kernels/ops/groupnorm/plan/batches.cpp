#include <fmt/format.h>

#include <algorithm>

#include "kernels/ops/groupnorm/plan/planner.h"

namespace tiletune::groupnorm {
namespace {

// Rounds of even size, and those that divide a sample, since they need less of gamma and beta.
Values round_tiles(const Setting& setting, std::int64_t core_groups) {
  const std::int64_t most = std::clamp<std::int64_t>(
      setting.device.ub_bytes / 8 / i64(group_pitch(setting.dims)), 1, core_groups);
  Values tiles;
  for (const std::int64_t wish : ladder(1, most))
    tiles.push_back(setting.group_size() * even_size(core_groups, wish));
  for (std::int64_t power = 2; power <= most; power *= 2)
    tiles.push_back(setting.group_size() * power);
  return tiles;
}

CoreKey key_of(const Setting& setting, const Tiling& t, std::int64_t core) {
  const auto depth = i64(t.dims.channels_per_group);
  const Range groups = items_of(t.deal, core);
  const std::uint64_t offset_bytes = groups.begin * group_elements(t.dims) * t.dims.element_bytes;
  const std::int64_t window =
      window_key(t, {groups.begin * depth, groups.end * depth}, 4 * (t.round_groups * depth + 8));
  return {groups.size(), i64(offset_bytes % kLineBytes), window,
          setting.target.whole_blocks ? core : 0};
}

}  // namespace

std::vector<Family> batch_families(const Setting& setting) {
  const auto share = [&](const Fields& knobs) {
    return ceil_div(setting.groups(), setting.in_ub() ? 1 : knobs.integer("cores"));
  };
  const std::int64_t size = setting.group_size();
  const Axis tile = size_axis(
      "tile", [=, &setting](const Fields& knobs) { return round_tiles(setting, share(knobs)); },
      [=](const Fields& knobs) {
        return std::vector<Cut>{{share(knobs) * size, {size, 8 * size}}};
      });
  const Axis mask = count_axis("mask", {8, 64}, {8, 16, 32, 64});
  if (setting.in_ub()) return {{{{"schedule", "batch"}}, {mask, tile}}};
  // v200 has no copies that pad.
  if (setting.target.whole_blocks && channel_pitch(setting.dims) != setting.dims.channel_elements)
    return {};
  const Work whole = whole_work(setting);
  return {{{{"schedule", "batch"}},
           {cores_axis(setting.device, whole, setting.groups()), buffers_axis({1, 2, 3}), mask,
            tile, bypass_axis(setting.device, whole)}}};
}

Draft draft_batch(const Setting& setting, const Fields& wish) {
  Tiling t = batch_tiling(
      setting.dims,
      {std::min(knob_or(wish, "cores", 1), setting.target.cores),
       u32(round_groups_of(setting, wish)), knob_or(wish, "buffers", 1), knob_or(wish, "mask", 64)},
      setting.in_ub(), setting.target.ub_bytes);
  Fields knobs{{"schedule", "batch"},
               {"cores", i64(t.deal.cores)},
               {"tile", t.round_groups * setting.group_size()},
               {"buffers", t.input_slots},
               {"round_groups", t.round_groups},
               {"mask", t.reduce_mask}};
  if (setting.in_ub()) return {t, kBatchCall, std::move(knobs)};
  t.bypass_l2 = knob_or(wish, "bypass_l2", 0);
  knobs.set("bypass_l2", t.bypass_l2);
  return {t, kBatch, std::move(knobs)};
}

std::optional<Rejection> batch_objection(const Setting& setting, const Draft& draft) {
  const Tiling& t = draft.tiling;
  const std::uint64_t groups =
      unstorable_piece(t, t.round_groups, t.deal.per_core, last_share(t.deal), setting.target);
  if (groups == 0) return std::nullopt;
  return Rejection{
      "cores would share a block", draft.knobs,
      fmt::format("the means of {} groups are less than the 32 B that v200 stores", groups)};
}

void describe_batch(const Setting& setting, const Tiling& t, Candidate& candidate) {
  constexpr std::int64_t kBarriersInARound = 15;
  candidate.classes = classify_cores(i64(t.deal.cores),
                                     [&](std::int64_t core) { return key_of(setting, t, core); });
  const Device& device = setting.device;
  const auto groups = i64(t.deal.per_core);
  const std::int64_t rounds = ceil_div(groups, t.round_groups);
  const auto pitch = i64(group_pitch(t.dims));
  const PassCycles passes = least_pass_cycles(setting);
  const double repeat_cycles = passes.first + passes.second +
                               static_cast<double>(device.cost(CostClass::kAdd).repeat_cycles);
  const double vector_cycles =
      static_cast<double>(groups * pitch) / 64 * repeat_cycles +
      static_cast<double>(rounds * kBarriersInARound) * least_drain_cycles(device);
  const auto bytes = static_cast<double>(groups * setting.group_size() * t.dims.element_bytes);
  candidate.lower_bound_us =
      bound_of(setting.problem, device, i64(t.deal.cores), {bytes, bytes, vector_cycles});
  // A padded channel is a burst of its own, which costs the emulator as much as an instruction.
  const bool padded = pitch != setting.group_size();
  candidate.steps = rounds * (70 + 5 * std::min<std::int64_t>(t.round_groups, pitch / 64)) +
                    (padded ? groups * i64(t.dims.channels_per_group) : 0);
}

}  // namespace tiletune::groupnorm
