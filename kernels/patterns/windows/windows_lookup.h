// The Windows pattern at run time: a tiling for a problem that was not tuned. C++11.
#pragma once

#include "kernels/patterns/windows/boxes_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace windows {

inline uint64_t elements_of(const Dims& d) {
  return d.images * d.channels *
         larger(d.rows.sources * d.columns.sources, d.rows.results * d.columns.results);
}
inline bool is_valid(const Dims& d) { return d.images != 0; }
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

// One instruction can go down a column only if the rows lie at most 255 blocks apart.
inline uint64_t widest_strip(const Dims& d, uint64_t depth) {
  const Lines across = directed(d, d.columns);
  const uint64_t most = larger(255 * 8 / depth, 1), width = across.results;
  const bool has_one_row = d.rows.sources == 1 || d.rows.results == 1;
  if (has_one_row || larger(width, across.sources) <= most) return width;
  const uint64_t padded = d.has_planes != 0 ? larger(most / d.grain * d.grain, 1) : most;
  uint64_t columns = smaller(width, padded);
  while (columns > 1 && reach(across, static_cast<int64_t>(columns)) > padded) --columns;
  return even_piece(width, columns, 1);
}

// The largest tile that passes `fits` and leaves at least so many, in whole rows if it can be.
template <class Fits>
Tiling plain_tiling(const Dims& d, Knobs knobs, uint64_t least_tiles, const Target& target,
                    Fits fits) {
  const uint64_t height = directed(d, d.rows).results, width = directed(d, d.columns).results;
  const uint64_t grain = depth_grain(d);
  const bool writes_mask = d.marks == kMask && d.is_gradient == 0;
  knobs.depth = d.has_planes != 0 ? grain : even_piece(d.channels, 128, grain);
  knobs.columns = widest_strip(d, knobs.depth);
  // Rows at a tile's edge are read twice, so a few rows are worth a narrower tile.
  knobs.rows = writes_mask ? 1 : smaller(height, 3);
  while (!fits(make_tiling(d, knobs, target))) {
    if (knobs.depth > grain && knobs.depth > 4 * knobs.columns) {
      knobs.depth = align_up(knobs.depth / 2, grain);
    } else if (knobs.columns > knobs.rows) {
      knobs.columns = even_piece(width, knobs.columns / 2, 1);
    } else if (knobs.rows > 1) {
      knobs.rows = 1;
    } else if (knobs.buffers > 1) {
      knobs.buffers = 1;
    } else {
      return make_tiling(d, knobs, target);
    }
  }
  const uint64_t strips = d.images * div_up(d.channels, knobs.depth) * div_up(width, knobs.columns);
  for (uint64_t most = smaller(div_up(height, div_up(least_tiles, strips)), 1024);;
       most -= 1 + most / 16) {
    Knobs taller = knobs;
    taller.rows = most > knobs.rows ? even_piece(height, most, 1) : most;
    const Tiling t = make_tiling(d, taller, target);
    if (most == 1 || fits(t)) return t;
  }
}

inline Answer<Tiling> fallback(const Tiling&, const Dims& d, const Limits& limits) {
  const double elements = static_cast<double>(elements_of(d));
  const Knobs knobs = {
      cores_for(limits.chip, elements / 8, elements * d.element_bytes), 0, 0, 0, 2, 0};
  const auto offered = [&](const Tiling& t) {
    return offer(t, 0, t.deal.cores, limits, reserved_bytes(d));
  };
  return offered(plain_tiling(d, knobs, knobs.cores, limits.chip.target,
                              [&](const Tiling& t) { return offered(t).found; }));
}

}  // namespace windows
}  // namespace tiletune
