// From a tiling to the vector functions: which walk takes a tile.
#pragma once

#include "kernels/patterns/rows/context.asc.h"
#include "kernels/patterns/rows/passes.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::rows {

// With the tiling's own parameters and tables. What the op lacks is never touched.
template <class T>
__aicore__ inline RegisterTile<T> register_tile(const Context<T>& context, const LocalTensor<T>& y,
                                                const LocalTensor<T>& x, Matrix m) {
  const Tiling& t = context.tiling;
  __ubuf__ float* const tables = address_of(context.area(kStatistics));
  return {address_of(y),
          address_of(x),
          address_of(context.template area<T>(kParameters)),
          tables,
          tables + table_pitch(t),
          m,
          t.pitch,
          t.unroll,
          t.dims.eps,
          context.length()};
}

// Along the last axis. As many rows as make up whole groups go side by side, and the rest go one
// at a time.
template <class Steps, Phase kPhase, class T>
__aicore__ inline void walk_rows(RegisterTile<T> tile, const Tiling& t) {
  if (t.gather != 0) return walk<Steps, kPhase, Gathered, Padded<T>>(tile);
  const uint32_t rest = tile.m.rows % t.unroll;
  tile.m.rows -= rest;
  if (tile.m.rows != 0 && t.pack != 0) {
    walk<Steps, kPhase, SideBySide, Packed<T>>(tile);
  } else if (tile.m.rows != 0 && t.unroll == kMostUnroll) {
    walk_with<Steps, kPhase, SideBySide<Padded<T>, 0, 1, 2, 3, 4, 5, 6, 7>>(tile);
  } else if (tile.m.rows != 0) {
    walk<Steps, kPhase, SideBySide, Padded<T>>(tile);
  }
  if (rest == 0) return;
  tile.x += tile.m.rows * tile.m.pitch;
  tile.y += tile.m.rows * tile.m.pitch;
  tile.centers += tile.m.rows;
  tile.spreads += tile.m.rows;
  tile.m.rows = rest;
  t.pack != 0 ? walk_with<Steps, kPhase, SideBySide<Packed<T>, 0>>(tile)
              : walk<Steps, kPhase, Segments, Padded<T>>(tile);
}

// The sum of each row, to any place.
template <class T>
__aicore__ inline void sum_in_registers(const Context<T>& context, __ubuf__ float* to,
                                        const LocalTensor<T>& x, Matrix m) {
  RegisterTile<T> tile = register_tile(context, x, x, m);
  tile.spreads = tile.centers;
  walk_rows<SumSteps, Phase::kMeasure>(tile, context.tiling);
  asc_vf_call<move_elements<float>>(to, tile.spreads, m.rows);
}

__aicore__ inline Matrix turned(Rows lines) { return {lines.length, lines.count, lines.pitch}; }

// Over a middle axis, into the tile's tables. Later chunks pass through two spare ones.
template <class Steps, class T>
__aicore__ inline void measure_columns(const RegisterTile<T>& tile, bool is_first,
                                       __ubuf__ float* spare_centers,
                                       __ubuf__ float* spare_spreads) {
  if (is_first) return walk<Steps, Phase::kMeasure, Columns, Padded<T>>(tile);
  RegisterTile<T> later = tile;
  later.centers = spare_centers;
  later.spreads = spare_spreads;
  walk<Steps, Phase::kMeasure, Columns, Padded<T>>(later);
  asc_vf_call<merge_columns<Steps>>(tile.centers, tile.spreads, later.centers, later.spreads,
                                    tile.m.rows, tile.eps, 1 / tile.whole_length);
}

}  // namespace tiletune::rows

#endif
