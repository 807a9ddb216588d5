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

  __aicore__ static void call(const ApiCall<T>& c) {
    const Matrix m = c.context.matrix(c.rows);
    SoftMax<T>(c.y, c.x, c.temp(), c.template tiling<SoftMaxTiling>(),
               {m.rows, m.pitch, m.rows, m.columns});
  }
};

}  // namespace tiletune::softmax
