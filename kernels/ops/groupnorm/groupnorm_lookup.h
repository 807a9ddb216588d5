// GroupNorm at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include "kernels/ops/groupnorm/groupnorm_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace groupnorm {

inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      uint64_t groups = 32, float eps = 1e-5F) {
  if (rank < 2 || groups == 0 || product(shape, 0, rank) == 0 || product(shape, 1, 2) % groups != 0)
    return Dims();
  const Dims dims = {product(shape, 0, 1),    groups,        product(shape, 1, 2) / groups,
                     product(shape, 2, rank), element_bytes, eps};
  return dims;
}

inline bool is_valid(const Dims& d) {
  return d.samples != 0 && (d.element_bytes == 2 || d.element_bytes == 4) &&
         larger(group_elements(d), channel_count(d)) <= 1 << 30;
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(group_count(a), group_count(b)) +
         2 * ratio_between(group_elements(a), group_elements(b)) +
         ratio_between(a.channel_elements, b.channel_elements) +
         ratio_between(a.element_bytes, b.element_bytes);
}

inline bool is_same(const Dims& a, const Dims& b) {
  return a.samples == b.samples && a.groups_per_sample == b.groups_per_sample &&
         a.channels_per_group == b.channels_per_group && a.channel_elements == b.channel_elements &&
         a.element_bytes == b.element_bytes && a.eps == b.eps;
}

inline Answer<Tiling> batch_fallback(const Dims& d, uint32_t cores, uint64_t tile,
                                     const Limits& limits) {
  const uint64_t reserved = reserved_bytes(limits.chip.target);
  const uint64_t share = limits.in_ub ? group_count(d) : div_up(group_count(d), cores);
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint64_t groups = smaller(share, larger(tile / group_pitch(d), 1));
       !answer.found && groups != 0; groups = groups * 3 / 4) {
    const BatchKnobs knobs = {cores, static_cast<uint32_t>(even_piece(share, groups, 1)), 2, 64};
    const Tiling t = batch_tiling(d, knobs, limits.in_ub, limits.chip.target.ub_bytes - reserved);
    answer = offer(t, limits.in_ub ? kBatchCall : kBatch, t.deal.cores, limits, reserved);
  }
  return answer;
}

inline Answer<Tiling> stream_fallback(const Dims& d, StreamKnobs knobs, const Limits& limits) {
  Target target = limits.chip.target;
  const uint64_t reserved = reserved_bytes(target);
  target.ub_bytes -= reserved;
  const uint64_t granule = stream_granule(d, knobs.apply);
  const uint64_t part = stream_tiling(d, knobs, target).part_elements;
  for (uint64_t most = knobs.tile; most >= granule; most = most * 7 / 8) {
    knobs.tile = static_cast<uint32_t>(even_piece(part, most, granule));
    knobs.resident = part <= knobs.tile && knobs.parts == 1 ? 1 : 0;
    const Tiling t = stream_tiling(d, knobs, target);
    const Answer<Tiling> answer = offer(t, kStream, t.deal.cores, limits, reserved);
    if (answer.found && unstorable_tile(t, target) == 0) return answer;
  }
  return Answer<Tiling>();
}

// v200 needs SyncAll unless every core has a whole block of means to store.
inline uint32_t cores_without_sync(const Dims& d, uint32_t cores) {
  while (cores > 1 &&
         last_share(deal_runs(group_count(d), cores, 1, 1)) * d.element_bytes < kBlockBytes)
    --cores;
  return cores;
}

// In registers each channel has a loop of its own, so a short one leaves most lanes idle.
inline bool suits_registers(const Dims& d) {
  return d.channel_elements == 1 || d.channel_elements >= 32;
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const uint64_t size = group_elements(d);
  const double elements = static_cast<double>(group_count(d) * size);
  const double calls = d.channel_elements == 1 || d.channel_elements == channel_pitch(d)
                           ? 0
                           : 70.0 / static_cast<double>(d.channel_elements);
  const double cycles =
      elements * std::fmax(0.17, calls) + 300.0 * std::sqrt(static_cast<double>(group_count(d)));
  const uint32_t paying =
      cores_for(limits.chip, cycles, elements * static_cast<double>(d.element_bytes));
  const uint32_t cores = limits.may_sync_cores ? paying : cores_without_sync(d, paying);
  const uint64_t tile = larger(nearest.tile_elements, 8192);
  const bool many_small = d.channel_elements == channel_pitch(d) && size <= 2048 &&
                          group_count(d) > cores && !limits.chip.target.whole_blocks;
  if (limits.in_ub || many_small) {
    const Answer<Tiling> answer = batch_fallback(d, cores, limits.in_ub ? 2 * tile : tile, limits);
    if (limits.in_ub || answer.found) return answer;
  }
  const bool fuses = nearest.has_registers != 0 && suits_registers(d);
  const Apply apply = d.channel_elements == 1 ? kElementwise
                      : !fuses && d.channel_elements % 8 == 0 && d.channel_elements <= 256
                          ? kBroadcast
                          : kScalars;
  // A split costs a barrier of about 2 us.
  const uint64_t parts =
      cores / group_count(d) > 1 && cycles / static_cast<double>(group_count(d)) > 9000
          ? cores / group_count(d)
          : 1;
  StreamKnobs knobs = {cores,
                       static_cast<uint32_t>(parts),
                       static_cast<uint32_t>(tile),
                       static_cast<uint32_t>(larger(nearest.output_slots, 2)),
                       0,
                       2,
                       64,
                       apply,
                       fuses ? kMostUnroll : 0};
  const Answer<Tiling> answer = stream_fallback(d, knobs, limits);
  knobs.cores = knobs.parts = 1;
  knobs.apply = kScalars;
  return answer.found ? answer : stream_fallback(d, knobs, limits);
}

}  // namespace groupnorm
}  // namespace tiletune
