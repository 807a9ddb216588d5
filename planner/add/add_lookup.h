// Add at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include "planner/add/add_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace add {

// Without `other`, both inputs have this shape.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      bool is_bf16 = false, const int64_t* other = nullptr,
                      std::size_t other_rank = 0) {
  Dims d = merge_axes(shape, rank, other != nullptr ? other : shape,
                      other != nullptr ? other_rank : rank);
  d.element_bytes = element_bytes;
  d.widens = is_bf16 ? 1 : 0;
  return d;
}

inline Dims with_scalar(Dims d, float scalar) {
  d.has_scalar = 1;
  d.scalar = scalar;
  return d;
}

inline bool is_valid(const Dims& d) {
  return elements_of(d) != 0 && (d.element_bytes == 2 || (d.element_bytes == 4 && d.widens == 0)) &&
         (schedule_of(d) == kFlat || (d.has_scalar == 0 && d.extents[0] <= kMostStrideElements));
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

inline bool is_same(const Dims& a, const Dims& b) {
  for (uint32_t axis = 0; axis < kMostAxes; ++axis) {
    if (a.extents[axis] != b.extents[axis]) return false;
  }
  return a.repeated[0] == b.repeated[0] && a.repeated[1] == b.repeated[1] &&
         a.element_bytes == b.element_bytes && a.widens == b.widens &&
         a.has_scalar == b.has_scalar && a.scalar == b.scalar;
}

inline Answer<Tiling> fallback(const Tiling& /*nearest*/, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const double elements = static_cast<double>(elements_of(d));
  const bool loads_both = schedule_of(d) == kFlat && d.has_scalar == 0;
  const uint32_t cores =
      cores_for(limits.chip, elements / 32, elements * d.element_bytes * (loads_both ? 2 : 1));
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint64_t most = 16384 / d.element_bytes; !answer.found && most >= 32; most = most * 3 / 4) {
    const Knobs knobs = {cores,
                         static_cast<uint32_t>(even_piece(div_up(elements_of(d), cores), most,
                                                          most >= 1024 ? 256 : 16)),
                         3, 0};
    const Tiling t = make_tiling(d, knobs, target);
    answer = offer(t, schedule_of(d), t.deal.cores, limits, reserved_bytes(t, target));
  }
  return answer;
}

}  // namespace add
}  // namespace tiletune
