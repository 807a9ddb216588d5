// Mean at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include "planner/mean/mean_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace mean {

// Over the last `axes` axes.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                      std::size_t axes = 1) {
  if (axes > rank || product(shape, 0, rank) == 0) return Dims();
  const Dims dims = {product(shape, 0, rank - axes), product(shape, rank - axes, rank),
                     element_bytes, 1};
  return dims;
}

// Over the axes from `first` up to `end`, counted from 0.
inline Dims make_dims_over(const int64_t* shape, std::size_t rank, uint32_t element_bytes,
                           std::size_t first, std::size_t end) {
  if (first > end || end > rank || product(shape, 0, rank) == 0) return Dims();
  Dims dims = make_dims(shape, end, element_bytes, end - first);
  dims.inner = product(shape, end, rank);
  return dims;
}

inline bool is_valid(const Dims& d) {
  return d.rows != 0 && d.inner <= kMostStrideElements &&
         (d.element_bytes == 2 || d.element_bytes == 4);
}

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(a.rows, b.rows) + 2 * ratio_between(a.length, b.length) +
         ratio_between(a.element_bytes, b.element_bytes);
}

inline bool is_same(const Dims& a, const Dims& b) {
  return a.rows == b.rows && a.length == b.length && a.inner == b.inner &&
         a.element_bytes == b.element_bytes;
}

inline Answer<Tiling> column_fallback(const Dims& d, uint32_t cores, const Limits& limits) {
  const Columns whole = {d.rows, d.length, d.inner, 0, 0};
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint32_t tile = 8192; !answer.found && tile >= 16; tile = tile * 3 / 4) {
    const Knobs knobs = {kColumns, cores, tile, 3, 1, 0};
    const Tiling t =
        make_column_tiling(d, knobs, usual_width(whole, cores, tile), limits.chip.target);
    answer = offer(t, kColumns, t.deal.cores, limits, 0);
  }
  return answer;
}

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const double elements = static_cast<double>(d.rows * d.length * d.inner);
  const double bytes = elements * static_cast<double>(d.element_bytes);
  const uint32_t cores =
      cores_for(limits.chip, elements / 25 + 2.0 * static_cast<double>(d.rows), bytes);
  if (d.inner > 1) return limits.in_ub ? Answer<Tiling>() : column_fallback(d, cores, limits);
  // A split costs a barrier of about 2 us.
  const uint64_t whole_shares =
      target.whole_blocks ? larger(d.rows / block_elements(d), 1) : d.rows;
  const bool splits = !limits.in_ub && 2 * whole_shares <= cores && d.rows <= 4 * cores &&
                      bytes / static_cast<double>(whole_shares) > 350000;
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint64_t most = limits.in_ub ? 32768 : larger(nearest.tile_elements, 8192);
       !answer.found && most != 0; most = most * 3 / 4) {
    const Schedule schedule = limits.in_ub       ? kBatchCall
                              : splits           ? kSplit
                              : d.length <= most ? kBatch
                                                 : kStream;
    Knobs knobs = {schedule,
                   cores,
                   1,
                   static_cast<uint32_t>(larger(nearest.input_slots, 3)),
                   static_cast<uint32_t>(div_up(cores, d.rows)),
                   0};
    const Tiling dealt = make_tiling(d, knobs, target);
    const uint64_t rows = most / d.length;
    knobs.tile = static_cast<uint32_t>(smaller(
        UINT32_MAX,
        takes_whole_rows(schedule)
            ? d.length * even_piece(dealt.deal.per_core, rows, rows >= 32 ? block_elements(d) : 1)
            : even_piece(dealt.part_elements, most, 64)));
    const Tiling t = make_tiling(d, knobs, target);
    answer = offer(t, schedule, t.deal.cores, limits, 0);
    answer.found = answer.found && (!splits || t.deal.items <= kMostParts);
  }
  return answer;
}

}  // namespace mean
}  // namespace tiletune
