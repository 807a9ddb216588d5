// Library calls at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include <cstring>

#include "kernels/patterns/call/call_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace call {

// The first `row_axes` axes count rows, and the others columns. Set the attributes afterwards.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes, Split split,
                      std::size_t row_axes) {
  Dims d = Dims();
  if (row_axes > rank || product(shape, 0, rank) == 0) return d;
  d.rows = product(shape, 0, row_axes);
  d.columns = product(shape, row_axes, rank);
  d.split = split;
  d.element_bytes = element_bytes;
  return d;
}

inline bool is_valid(const Dims& d) {
  return d.rows != 0 && (d.split != kColumns || d.columns <= kMostStrideElements);
}

// Dims has no padding.
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

// Whether they differ only in the number of units, so that a tile of one is a tile of the other.
inline bool share_tiles(const Dims& a, Dims b) {
  if (b.split == kRows) b.rows = a.rows;
  if (b.split == kElements || b.split == kColumns) b.columns = a.columns;
  return is_same(a, b);
}

inline double distance(const Dims& a, const Dims& b) {
  return share_tiles(a, b) ? ratio_between(units_of(a), units_of(b)) : HUGE_VAL;
}

// Only the vendor's host functions can size and tile a call, so the neighbour's tile is kept as it
// is.
inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  if (limits.in_ub || !share_tiles(nearest.dims, d)) return Answer<Tiling>();
  Tiling t = nearest;
  t.dims = d;
  t.pads_tail = d.split != kElements;
  t.bypass = 0;
  if (!cuts_rows(d)) {
    const uint64_t storable =
        storable_piece(d.columns, t.tile_units, block_elements(d), d.element_bytes, target);
    if (d.split == kColumns && storable > t.tile_units) return Answer<Tiling>();
    if (d.split == kElements) t.tile_units = static_cast<uint32_t>(storable);
  }
  const double elements = static_cast<double>(d.rows * d.columns);
  t.deal = deal_runs(div_up(units_of(d), t.tile_units),
                     cores_for(limits.chip, elements / 8, elements * d.element_bytes),
                     tiles_per_line(t, target), 1);
  place(t, t.temp_bytes);
  return offer(t, 0, t.deal.cores, limits, kScratchBytes);
}

}  // namespace call
}  // namespace tiletune
