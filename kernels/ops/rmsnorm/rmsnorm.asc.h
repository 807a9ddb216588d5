// y = x / sqrt(mean of x^2 + eps) * gamma
#pragma once

#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::rmsnorm {

using namespace rows;

template <class T>
struct Arithmetic : Applying {
  static constexpr bool kHasCall = true;

  __aicore__ static void finish(Tile& tile, const Statistics& row) {
    tile.root_of_mean(row.spread);
    tile.make_divisor(row.spread);
  }
  template <class Parameter>
  __aicore__ static void apply(Tile& tile, const Floats& y, const Floats& x, const Statistics& row,
                               Parameter parameter) {
    tile.divide(tile.work, x, row.spread);
    tile.by_column<RowOp::kMul>(y, tile.work, parameter(0));
  }

#ifdef TILETUNE_REGISTERS
  struct InRegisters : RegisterSteps {
    static constexpr uint32_t kParameters = 1;

    template <class V>
    __simd_callee__ static void finish(V& spread, V& /*center*/, RowNumbers row) {
      invert_root_of_mean(spread, row);
    }
    template <class V, class Parameter>
    __simd_callee__ static void apply(V& x, V& factor, Parameter& gamma) {
      x *= factor;
      x *= gamma;
    }
  };
#endif

  __aicore__ static void call(const ApiCall<T>& c) {
    const auto tiling = c.template tiling<RmsNormTiling>();
    // A shorter last tile may not be a basic block.
    c.option() && c.m.rows % 8 == 0
        ? RmsNorm<T, true>(c.y, c.x, c.parameters[0], c.temp, c.eps(), tiling)
        : RmsNorm<T>(c.y, c.x, c.parameters[0], c.temp, c.eps(), tiling);
  }
};

}  // namespace tiletune::rmsnorm
