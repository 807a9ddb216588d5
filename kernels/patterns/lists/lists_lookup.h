// From knobs to the tiling of a kernel on lists, and knobs for lists that were not tuned. C++11.
#pragma once

#include "kernels/patterns/lists/lists_tiling.h"
#include "planner/npu/common_lookup.h"
#include "planner/patterns/fused/cuts_tiling.h"

namespace tiletune {
namespace lists {

// What an op asks of every tiling.
struct Form {
  fused::Form steps;
  bool has_scalar_for_each;
};

struct Knobs {
  uint32_t cores;
  uint32_t tile;
  uint32_t buffers;
  uint32_t bypass;
  uint32_t may_sync;
  fused::Fuse fuse;
  uint32_t unroll;
};

inline uint64_t elements_of(const Dims& d) {
  uint64_t count = 0;
  for (uint64_t member = 0; member < d.members; ++member) count += d.sizes[member];
  return count;
}

inline Deal deal_of(const Dims& d, uint64_t cores) {
  uint64_t granules = 0;
  for (uint64_t member = 0; member < d.members; ++member) granules += granules_of(d, member);
  return deal_runs(granules, cores, 1, 1);
}

// No run is longer.
inline uint64_t longest_run(const Dims& d, const Deal& deal) {
  uint64_t largest = 0;
  for (uint64_t member = 0; member < d.members; ++member)
    largest = larger(largest, d.sizes[member]);
  return smaller(largest, deal.per_core * kGranuleElements);
}

// One axis, which the lists have and a scalar or a member's sum has not.
inline fused::Dims flat_dims(const fused::Form& form, uint64_t elements) {
  fused::Dims d = fused::Dims();
  for (uint64_t& extent : d.extents) extent = 1;
  d.extents[0] = elements;
  d.axes = 1;
  d.reduced = form.reductions;
  d.layouts[0].strides[0] = 1;
  for (uint32_t port = 0; port < port_count(form); ++port)
    d.layout_of[port] = form.ports[port].role == fused::kWhole ? 0 : 1;
  return d;
}

inline Tiling make_tiling(const Dims& d, const Form& form, const Knobs& knobs,
                          const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.has_scalar_for_each = form.has_scalar_for_each ? 1 : 0;
  const bool may_share = form.steps.reductions == 0 || knobs.may_sync != 0;
  t.deal = deal_of(d, may_share ? smaller(knobs.cores, target.cores) : 1);
  const uint64_t tile = align_up(smaller(knobs.tile, longest_run(d, t.deal)), kTileGrainElements);
  const fused::Knobs of_one_core = {1,
                                    static_cast<uint32_t>(tile),
                                    1,
                                    0,
                                    knobs.buffers,
                                    knobs.bypass,
                                    knobs.may_sync,
                                    knobs.fuse,
                                    knobs.unroll};
  t.flat = fused::make_tiling(flat_dims(form.steps, tile * knobs.buffers), form.steps, of_one_core,
                              target);
  const uint64_t block_for_each_core = crosses_cores(t) ? kBlockBytes * t.deal.cores : 0;
  Layout layout(t.areas);
  layout.place(kFlat, end_of(t.flat.areas));
  layout.place(kPartials, block_for_each_core);
  layout.place(kFlags, target.whole_blocks ? block_for_each_core : 0);
  return t;
}

inline bool is_valid(const Dims& d) { return d.members != 0; }
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Form form = {nearest.flat.form, nearest.has_scalar_for_each != 0};
  const double elements = static_cast<double>(elements_of(d));
  const bool may_sync = nearest.flat.may_sync != 0 && limits.may_sync_cores;
  Knobs knobs = {cores_for(limits.chip, elements / 16, 4 * elements),
                 16384,
                 2,
                 0,
                 may_sync ? 1U : 0U,
                 fused::kWholePasses,
                 fused::kMostUnroll};
  Answer<Tiling> answer = Answer<Tiling>();
  for (; !answer.found && knobs.tile >= kTileGrainElements / 2; knobs.tile = knobs.tile * 7 / 8) {
    const Tiling t = make_tiling(d, form, knobs, limits.chip.target);
    answer = offer(t, crosses_cores(t) ? 1 : 0, t.deal.cores, limits,
                   fused::reserved_bytes(t.flat, limits.chip.target));
  }
  return answer;
}

}  // namespace lists
}  // namespace tiletune
