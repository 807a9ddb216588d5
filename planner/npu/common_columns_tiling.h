// Reducing over a middle axis: a tensor as outer x length x inner. C++11 with no libraries.
//
// An item is a strip of columns of one outer index, worked through some rows at a time.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace tiling {

struct Columns {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint32_t width;  // of a strip, in whole blocks
  uint32_t tile_rows;
};

constexpr uint64_t strips_of(const Columns& c) { return div_up(c.inner, c.width); }
constexpr uint64_t chunks_of(const Columns& c) { return div_up(c.length, c.tile_rows); }
constexpr uint64_t tile_elements_of(const Columns& c) { return uint64_t{c.width} * c.tile_rows; }
// For halving a tile's rows down to one.
constexpr uint64_t halving_bytes(const Columns& c) {
  return uint64_t{4} * c.width * (c.tile_rows / 2);
}

inline Columns plan_columns(Columns c, uint64_t tile, uint64_t element_bytes,
                            const Target& target) {
  const uint64_t block = kBlockBytes / element_bytes;
  c.width = static_cast<uint32_t>(storable_piece(c.inner, c.width, block, element_bytes, target));
  c.tile_rows =
      static_cast<uint32_t>(div_up(c.length, div_up(c.length, larger(tile / c.width, 1))));
  return c;
}

inline Deal deal_columns(const Columns& c, uint64_t cores, uint64_t element_bytes,
                         const Target& target) {
  return deal_runs(c.outer * strips_of(c), cores, rows_per_line(c.inner, element_bytes, target), 1);
}

// Strips wide enough for long bursts, but enough of them for the cores.
inline uint32_t usual_width(const Columns& c, uint64_t cores, uint64_t tile) {
  const uint64_t strips = div_up(cores, c.outer);
  return static_cast<uint32_t>(
      smaller(smaller(larger(tile / c.length, 256), tile), larger(div_up(c.inner, strips), 64)));
}

}  // namespace tiling
}  // namespace tiletune
