// The temp bytes that the vendor's reductions really use on a chip with vector registers. Their
// size queries were made for other chips, and may answer less. Kernels, host rules and
// exported lookups read both, so this is C++11.
#pragma once

#include <cstdint>

// An export holds a copy of this file, which meets it when the export is checked.
#ifndef TILETUNE_REDUCE_TILING
#define TILETUNE_REDUCE_TILING

namespace tiletune {
namespace ascendc {

// Sum and Mean keep a partial sum for each vector of every row, unless a row is one vector.
inline int64_t tree_sum_bytes(int64_t rows, int64_t columns, int64_t pitch, int64_t sum_bytes) {
  const int64_t lanes = 256 / sum_bytes, partials = (columns + lanes - 1) / lanes;
  const int64_t partials_pitch = ((pitch + lanes - 1) / lanes + 31) / 32 * 32;
  return partials == 1 ? 0 : ((rows - 1) * partials_pitch + partials) * sum_bytes;
}

// Those with a pattern first fold an axis to the largest power of two below its length. They do so
// in the source if they may destroy it, or if its rows end inside a block.
inline int64_t folded_bytes(int64_t rows, int64_t columns, int64_t element_bytes, bool along_rows,
                            bool reuses_source) {
  const int64_t length = along_rows ? columns : rows, row_bytes = columns * element_bytes;
  const bool is_short = along_rows ? row_bytes <= 256 : rows == 1;
  if (reuses_source || is_short || row_bytes % 32 != 0) return 0;
  int64_t folded = 1;
  while (2 * folded < length) folded *= 2;
  return folded * (along_rows ? rows * element_bytes : row_bytes);
}

}  // namespace ascendc
}  // namespace tiletune

#endif
