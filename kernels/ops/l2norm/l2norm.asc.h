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
    if (!kHasCenter) return x;
    if (flushes_subnormals()) {  // a product keeps them
      invert(tile, peak);
      tile.by_row<RowOp::kMul>(to, x, peak);
      invert(tile, peak);
    } else {
      tile.by_row<RowOp::kDiv>(to, x, peak);
    }
    return to;
  }
  // On a chip that flushes, Reciprocal is a true division.
  __aicore__ static void invert(const Tile& tile, const Floats& table) {
    Reciprocal(table, table, tile.entries());
    barrier();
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

#ifdef TILETUNE_REGISTERS
  // The center is the reciprocal of the peak, since a division would take subnormal x for zero.
  struct InRegisters : RegisterSteps {
    static constexpr Center kCenter = kHasCenter ? Center::kMaximum : Center::kNone;

    template <class V>
    __simd_callee__ static void probe(V& x) {
      x.absolute();
    }
    template <class V>
    __simd_callee__ static void settle(V& peak, RowNumbers row) {
      if constexpr (kHasCenter) {
        peak.raise_to(row.eps);
        peak.raise_to(0x1p-126F);
        peak.lower_to(0x1p126F);
        peak.invert();
      }
    }
    template <class V>
    __simd_callee__ static void shift(V& x, V& scale) {
      if constexpr (kHasCenter) x *= scale;
    }
    template <class V>
    __simd_callee__ static void recenter(V& squares, V& own, V& scale, V& /*elements*/) {
      own.invert();
      own *= scale;
      own *= own;
      squares *= own;
    }
    template <class V>
    __simd_callee__ static void finish(V& squares, V& scale, RowNumbers row) {
      V least_norm(squares.all);
      least_norm = row.eps;
      shift(least_norm, scale);
      squares.square_root();
      squares.raise_to(least_norm);
      squares.invert();
    }
  };
#endif
};

}  // namespace tiletune::l2norm
