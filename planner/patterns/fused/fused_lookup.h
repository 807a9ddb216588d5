// Fused kernels at run time: a tiling for a problem that was not tuned. C++11.
#pragma once

#include <cstring>

#include "planner/npu/common_lookup.h"
#include "planner/patterns/fused/cuts_tiling.h"

namespace tiletune {
namespace fused {

inline bool is_valid(const Dims& d) { return d.axes != 0; }

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

// Dims has no padding. The attributes are part of a tiling, so they must agree too.
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

// Whether tiles with their rows along `axis` are worth giving up for larger ones. Rows as short as
// those of a blocked format are slow to copy unless they are neighbours, so less will do for them.
inline bool is_too_small(const Dims& d, uint32_t axis, uint64_t enough_elements) {
  constexpr uint64_t kShortRow = 16, kEnoughOfShortRows = 512;
  return d.extents[0] * d.extents[axis] <
         (d.extents[0] <= kShortRow ? kEnoughOfShortRows : enough_elements);
}

// The axis that gives a tile the most rows, up to a number that is enough.
inline uint32_t longest_row_axis(const Dims& d, const Form& form) {
  constexpr uint64_t kEnoughElements = 4096;
  uint32_t best = usual_row_axis(d, form);
  for (uint32_t axis = best + 1; axis < d.axes; ++axis) {
    if (is_too_small(d, best, kEnoughElements) && can_be_rows(d, form, axis) &&
        d.extents[axis] > d.extents[best])
      best = axis;
  }
  return best;
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const Form& form = nearest.form;
  const double elements = static_cast<double>(elements_of(d));
  Knobs knobs = Knobs();
  knobs.cores = cores_for(limits.chip, elements / 16, 4 * elements);
  knobs.row_axis = longest_row_axis(d, form);
  knobs.buffers = 2;
  knobs.fuse = reduces_rows_within(d, kVectorLanes / 4) ? kOnMemory : kWholePasses;
  knobs.unroll = usual_unroll(d);
  knobs.may_sync = nearest.may_sync != 0 && limits.may_sync_cores;
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint32_t most = 16384; !answer.found && most >= 8; most = most * 7 / 8) {
    knobs.tile = most;
    knobs.width = static_cast<uint32_t>(even_piece(d.extents[0], smaller(most, 256), 8));
    knobs.tile =
        static_cast<uint32_t>(even_tile(make_tiling(d, form, knobs, target), knobs.cores, most));
    const Tiling t = make_tiling(d, form, knobs, target);
    answer = offer(t, crosses_cores(t) ? 1 : 0, t.deal.cores, limits, reserved_bytes(t, target));
  }
  return answer;
}

}  // namespace fused
}  // namespace tiletune
