// The row ops at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include "planner/npu/common_lookup.h"
#include "planner/patterns/rows/rows_tiling.h"

namespace tiletune {
namespace rows {

// Over the axes from `first` up to `end`, counted from 0.
inline Dims dims_between(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                         std::size_t first, std::size_t end, float eps) {
  if (first > end || end > rank || product(shape, 0, rank) == 0) return Dims();
  const Dims dims = {product(shape, 0, first), product(shape, first, end),
                     product(shape, end, rank), element_bytes, eps};
  return dims;
}

// Each op has the make_dims of one of these three namespaces, for its last `axes` axes, and its
// make_dims_over, for a middle axis or for those from `first` up to `end`, counted from 0.
namespace with_eps {
using namespace rows;

// An op that has no eps ignores it.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      float eps = 1e-5F, std::size_t axes = 1) {
  return dims_between(shape, rank, element_bytes, rank - axes, rank, eps);
}
inline Dims make_dims_over(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                           std::size_t axis) {
  return dims_between(shape, rank, element_bytes, axis, axis + 1, 1e-5F);
}
}  // namespace with_eps

namespace optional_eps {
using namespace rows;

inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes, float eps = 0,
                      std::size_t axes = 1) {
  return dims_between(shape, rank, element_bytes, rank - axes, rank, eps);
}
inline Dims make_dims_over(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                           std::size_t axis, float eps = 0) {
  return dims_between(shape, rank, element_bytes, axis, axis + 1, eps);
}
}  // namespace optional_eps

namespace sums {
using namespace rows;

inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      std::size_t axes = 1) {
  return dims_between(shape, rank, element_bytes, rank - axes, rank, 0);
}
inline Dims make_dims_over(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                           std::size_t first, std::size_t end) {
  return dims_between(shape, rank, element_bytes, first, end, 0);
}
}  // namespace sums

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

// A row that goes to several cores costs a barrier of about 2 us.
inline uint64_t usual_parts(const Needs& needs, const Dims& d, uint64_t cores,
                            const Target& target) {
  if (needs.applies != 0) {
    const bool can = !target.whole_blocks || needs.results == 0 || d.rows == 1;
    return can && d.length > 24000 ? larger(cores / d.rows, 1) : 1;
  }
  const uint64_t shares = target.whole_blocks ? larger(d.rows / block_elements(d), 1) : d.rows;
  const bool pays = 2 * shares <= cores && d.rows * d.length * d.element_bytes / shares > 350000;
  return pays && d.rows <= 4 * cores ? larger(div_up(cores, d.rows), 2) : 1;
}

// Where the op has arithmetic in registers and the chip has those.
inline bool usually_gathers(const Dims& d) { return d.inner == 1 && d.length <= kLongestGathered; }
inline uint32_t usual_unroll(const Dims& d) {
  return d.inner > 1 && d.inner <= 128 ? (d.inner <= 64 ? 1 : 2) : 4;
}

// With even tiles of at most about `most` elements.
inline Tiling usual_tiling(const Needs& needs, const Dims& d, Knobs knobs, uint64_t most,
                           const Limits& limits) {
  knobs.schedule = limits.in_ub                             ? kBatchCall
                   : d.inner > 1                            ? kColumns
                   : knobs.parts == 1 && d.length <= most   ? kBatch
                   : knobs.parts == 1 || needs.applies != 0 ? kStream
                                                            : kSplit;
  knobs.width = usual_width(d, knobs.cores, most);
  knobs.tile = clipped(most);
  const uint64_t rows = most / d.length;
  if (takes_whole_rows(knobs.schedule)) {
    const uint64_t share = cut_up(needs, d, knobs, limits.chip.target).deal.per_core;
    const uint64_t granule = needs.applies == 0 && rows >= 32           ? block_elements(d)
                             : needs.fuses != 0 && rows >= knobs.unroll ? knobs.unroll
                                                                        : 1;
    knobs.tile = clipped(d.length * even_piece(share, rows, granule));
  } else if (knobs.schedule != kColumns) {
    knobs.tile = clipped(even_piece(div_up(d.length, knobs.parts), most, 64));
  }
  Tiling t = cut_up(needs, d, knobs, limits.chip.target);
  lay_out(t, limits.chip.target);
  return t;
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const Needs& needs = nearest.needs;
  const bool applies = needs.applies != 0;
  Answer<Tiling> answer = Answer<Tiling>();
  if (d.inner > 1 && (needs.takes_columns == 0 || limits.in_ub)) return answer;
  const double elements = static_cast<double>(d.rows * d.length * d.inner);
  Knobs knobs = Knobs();
  knobs.cores = cores_for(
      limits.chip, applies ? elements / 5 : elements / 25 + 2.0 * static_cast<double>(d.rows),
      elements * static_cast<double>(d.element_bytes));
  knobs.parts = limits.may_sync_cores ? clipped(usual_parts(needs, d, knobs.cores, target)) : 1;
  knobs.pack = d.length < 1024 ? 1 : 0;
  knobs.unroll = usual_unroll(d);
  knobs.gather = usually_gathers(d) ? 1 : 0;
  const uint64_t largest = applies        ? 16384
                           : limits.in_ub ? 32768
                           : d.inner > 1  ? 8192
                                          : larger(tile_elements(nearest), 8192);
  for (knobs.buffers = applies ? 2 : 3; knobs.buffers != 0 && !answer.found; --knobs.buffers) {
    for (uint64_t most = largest; !answer.found && most != 0; most = most * 7 / 8) {
      const Tiling t = usual_tiling(needs, d, knobs, most, limits);
      answer = offer(t, t.schedule, t.deal.cores, limits, reserved_bytes(t, target));
      answer.found = answer.found && !has_too_many_parts(t);
    }
    if (knobs.buffers == 2 && applies) {  // the budget is small
      knobs.parts = 1;
      knobs.list = kShortList;
    }
  }
  return answer;
}

}  // namespace rows
}  // namespace tiletune
