// y = exp(x - maximum) / the sum of those
#pragma once

#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::softmax {

using namespace rows;

template <class T>
struct Arithmetic : Applying {
  static constexpr bool kHasCall = true;
  static constexpr bool kHasCenter = true;
  static constexpr bool kTakesColumns = true;

  __aicore__ static void find_center(Tile& tile, const Floats& most, const Floats& x) {
    constexpr float kLowest = -3.402823466e38F;
    tile.reduce<RowOp::kMax>(most, x);
    // A chunk may be all -inf while its row is not.
    if (tile.is_chunk) Maxs(most, most, kLowest, tile.entries());
  }
  __aicore__ static Floats shift(Tile& tile, const Floats& to, const Floats& x,
                                 const Floats& most) {
    tile.by_row<RowOp::kSub>(to, x, most);
    Exp(to, to, tile.count());
    barrier();
    return to;
  }
  __aicore__ static Floats terms(Tile&, const Floats& /*to*/, const Floats& shifted) {
    return shifted;
  }
  __aicore__ static void merge(Tile& tile, const Floats& most, const Chunks& chunks) {
    tile.reduce<RowOp::kMax>(most, chunks.center);
    Mul(chunks.spread, chunks.spread, shift(tile, chunks.center, chunks.center, most),
        tile.count());
  }

#ifdef TILETUNE_REGISTERS
  struct InRegisters : RegisterSteps {
    static constexpr Center kCenter = Center::kMaximum;

    // The chip's exponential gives no subnormal number, but its product does. So where y can hold
    // those, all terms are made e^18 times as large, which cancels.
    template <class V>
    __simd_callee__ static void settle(V& most, RowNumbers /*row*/) {
      most.raise_to(kLowestFloat);  // a chunk may be all -inf while its row is not
      if constexpr (!IsSameType<T, half>::value) most += -18.0F;
    }
    template <class V>
    __simd_callee__ static void shift(V& x, V& most) {
      x.exp_of_excess_over(most);
    }
    template <class V>
    __simd_callee__ static void add_term(V& sum, V& shifted) {
      sum += shifted;
    }
    template <class V>
    __simd_callee__ static void recenter(V& sum, V& own, V& most, V& /*elements*/) {
      shift(own, most);
      sum *= own;
    }
  };
#endif

  // The second call is the basic block, which a shorter last tile may not be.
  __aicore__ static void call(const ApiCall<T>& c) {
    const auto tiling = c.template tiling<SoftMaxTiling>();
    const SoftMaxShapeInfo shape{c.m.rows, c.m.pitch, c.m.rows, c.m.columns};
    if (!c.is_second() || c.m.rows % 8 != 0) return SoftMax<T>(c.y, c.x, c.temp, tiling, shape);
    const Floats sums = c.temp.template ReinterpretCast<float>();
    const Floats maxima = sums[c.m.rows * kBlockFloats];
    SoftMax<T, false, true>(c.y, sums, maxima, c.x, c.temp[2 * c.m.rows * kBlockBytes], tiling,
                            shape);
  }
};

}  // namespace tiletune::softmax
