// y = x / max(the Euclidean norm of x, eps)
//
// Squares of f32 or bf16 can underflow or overflow, so a row is first divided by its largest
// magnitude. Those of f16 always fit a float, which spares it that.
#pragma once

#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::l2norm {

using namespace rows;

template <class T>
struct Arithmetic : Applying {
  static constexpr bool kHasCenter = !IsSameType<T, half>::value;
  static constexpr bool kTakesColumns = true;

  // The limits let a chunk of zeros or an infinity through, and keep eps / peak from overflowing.
  __aicore__ static void find_center(Tile& tile, const Floats& peak, const Floats& x) {
    if (!kHasCenter) return;
    Abs(tile.spare, x, tile.count());
    barrier();
    tile.reduce<RowOp::kMax>(peak, tile.spare);
    Maxs(peak, peak, tile.eps > 0 ? tile.eps : 0x1p-126F, tile.entries());
    barrier();
    Mins(peak, peak, 0x1p126F, tile.entries());
    barrier();
  }
  __aicore__ static Floats shift(Tile& tile, const Floats& to, const Floats& x,
                                 const Floats& peak) {
    if (kHasCenter) tile.by_row<RowOp::kDiv>(to, x, peak);
    return kHasCenter ? to : x;
  }
  __aicore__ static void merge(Tile& tile, const Floats& peak, const Chunks& chunks) {
    if (!kHasCenter) return;
    tile.reduce<RowOp::kMax>(peak, chunks.center);
    const Floats ratios = shift(tile, chunks.center, chunks.center, peak);
    Mul(chunks.spread, chunks.spread, tile.square(ratios, ratios), tile.count());
  }
  __aicore__ static void finish(Tile& tile, const Statistics& row) {
    Sqrt(row.spread, row.spread, tile.entries());
    barrier();
    if (tile.eps > 0) {
      Duplicate(tile.spare, tile.eps, tile.entries());
      barrier();
      if (kHasCenter) Div(tile.spare, tile.spare, row.center, tile.entries());
      barrier();
      Max(row.spread, row.spread, tile.spare, tile.entries());
      barrier();
    }
    tile.make_divisor(row.spread);
  }
};

}  // namespace tiletune::l2norm
