// LayerNorm, RMSNorm and Softmax at run time: naming a problem, and a tiling for one that was not
// tuned. C++11.
#pragma once

#include "planner/npu/common_lookup.h"
#include "planner/rows/rows_tiling.h"

namespace tiletune {
namespace rows {

// Over the last `axes` axes. Softmax ignores eps.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      float eps = 1e-5F, std::size_t axes = 1) {
  if (axes > rank || product(shape, 0, rank) == 0) return Dims();
  const Dims dims = {product(shape, 0, rank - axes), product(shape, rank - axes, rank), 1,
                     element_bytes, eps};
  return dims;
}

// Softmax over any one axis, counted from 0.
inline Dims make_dims_over(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                           std::size_t axis) {
  if (axis >= rank || product(shape, 0, rank) == 0) return Dims();
  Dims dims = make_dims(shape, axis + 1, element_bytes);
  dims.inner = product(shape, axis + 1, rank);
  return dims;
}

inline bool is_valid(const Dims& d) {
  return d.rows != 0 && d.inner <= kMostStrideElements &&
         (d.element_bytes == 2 || d.element_bytes == 4);
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(a.rows, b.rows) + 2 * ratio_between(a.length, b.length) +
         ratio_between(a.inner, b.inner) + ratio_between(a.element_bytes, b.element_bytes);
}

inline bool is_same(const Dims& a, const Dims& b) {
  return a.rows == b.rows && a.length == b.length && a.inner == b.inner &&
         a.element_bytes == b.element_bytes && a.eps == b.eps;
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const Kind kind = static_cast<Kind>(nearest.kind);
  Answer<Tiling> answer = Answer<Tiling>();
  if (d.inner > 1 && (kind != kSoftmax || limits.in_ub)) return answer;
  const double elements = static_cast<double>(d.rows * d.length * d.inner);
  const uint32_t cores =
      cores_for(limits.chip, elements / 5, elements * static_cast<double>(d.element_bytes));
  // A split costs a barrier of about 2 us.
  const bool splits = 2 * d.rows <= cores && d.length > 24000 &&
                      !(target.whole_blocks && kind == kLayerNorm && d.rows > 1);
  for (int buffers = 2; buffers != 0 && !answer.found; --buffers) {
    for (uint64_t most = 16384; !answer.found && most >= 64; most = most * 7 / 8) {
      Knobs knobs = Knobs();
      knobs.schedule = limits.in_ub                  ? kBatchCall
                       : d.inner > 1                 ? kColumns
                       : d.length <= most && !splits ? kBatch
                                                     : kStream;
      knobs.cores = cores;
      knobs.buffers = static_cast<uint32_t>(buffers);
      knobs.parts = splits ? static_cast<uint32_t>(cores / d.rows) : 1;
      knobs.pack = d.length < 1024 ? 1 : 0;
      const Columns whole = {d.rows, d.length, d.inner, 0, 0};
      knobs.width = usual_width(whole, cores, most);
      knobs.tile = clipped(knobs.schedule == kColumns ? most
                           : knobs.schedule == kStream
                               ? even_piece(div_up(d.length, knobs.parts), most, 64)
                               : d.length * even_piece(div_up(d.rows, limits.in_ub ? 1 : cores),
                                                       most / d.length, 1));
      const Tiling t = make_tiling(kind, d, knobs, target);
      answer = offer(t, t.schedule, t.deal.cores, limits, reserved_bytes(t, target));
    }
  }
  return answer;
}

}  // namespace rows
}  // namespace tiletune
