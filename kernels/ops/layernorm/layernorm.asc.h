// y = (x - mean) / sqrt(variance + eps) * gamma + beta, with the variance from the centred values.
#pragma once

#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::layernorm {

using namespace rows;

template <class T>
struct Arithmetic : Applying {
  static constexpr bool kHasCall = true;
  static constexpr bool kHasCenter = true;

  __aicore__ static void find_center(Tile& tile, const Floats& mean, const Floats& x) {
    tile.reduce<RowOp::kAdd>(mean, x);
    tile.average(mean, static_cast<float>(static_cast<int32_t>(tile.m.columns)));
  }
  __aicore__ static Floats shift(Tile& tile, const Floats& to, const Floats& x,
                                 const Floats& mean) {
    tile.by_row<RowOp::kSub>(to, x, mean);
    return to;
  }
  // A chunk's squares grow by its elements times the squared distance between the two means.
  __aicore__ static void merge(Tile& tile, const Floats& mean, const Chunks& chunks) {
    chunks.weigh(chunks.spare, chunks.center);
    tile.reduce<RowOp::kAdd>(mean, chunks.spare);
    tile.average(mean, kBlockFloats * tile.length);
    const Floats distances = shift(tile, chunks.center, chunks.center, mean);
    Mul(distances, distances, distances, tile.count());
    chunks.weigh(chunks.spare, distances);
    Add(chunks.spread, chunks.spread, chunks.spare, tile.count());
  }
  __aicore__ static void finish(Tile& tile, const Statistics& row) {
    tile.root_of_mean(row.spread);
    tile.make_divisor(row.spread);
  }
  template <class Parameter>
  __aicore__ static void apply(Tile& tile, const Floats& y, const Floats& shifted,
                               const Statistics& row, Parameter parameter) {
    tile.divide(tile.work, shifted, row.spread);
    tile.by_column<RowOp::kMul>(tile.work, tile.work, parameter(0));
    tile.by_column<RowOp::kAdd>(y, tile.work, parameter(1));
  }
  __aicore__ static float factor(uint32_t result, float length) {
    return result == 0 ? 1 : 1 / length;
  }

#ifdef TILETUNE_REGISTERS
  struct InRegisters : VarianceSteps {
    static constexpr uint32_t kParameters = 2;
    static constexpr uint32_t kResults = 2;

    template <class V>
    __simd_callee__ static void finish(V& spread, V& /*mean*/, RowNumbers row) {
      invert_root_of_mean(spread, row);
    }
    template <class V, class Parameter>
    __simd_callee__ static void apply(V& shifted, V& factor, Parameter& gamma, Parameter& beta) {
      shifted *= factor;
      shifted.multiply_and_add(gamma, beta);
    }
  };
#endif

  __aicore__ static void call(const ApiCall<T>& c) {
    if (c.is_second()) return call_for_rstd(c);
    auto tiling = c.template tiling<LayerNormTiling>();
    const LocalTensor<T> gamma = c.parameters[0], beta = c.parameters[1];
    c.option()
        ? LayerNorm<T, sizeof(T) == 4>(c.y, c.results[0], c.results[1], c.x, gamma, beta, c.temp,
                                       c.eps(), tiling)
        : LayerNorm<T>(c.y, c.results[0], c.results[1], c.x, gamma, beta, c.temp, c.eps(), tiling);
  }

  // The variances lie in the temp buffer, where the tiling puts them.
  __aicore__ static void call_for_rstd(const ApiCall<T>& c) {
    const auto tiling = c.template tiling<LayerNormSeparateTiling>();
    const uint32_t lanes = AlignUp(c.m.rows, kBlockFloats);
    const Floats means = c.temp.template ReinterpretCast<float>(), rest = means[2 * lanes];
    LayerNorm<T, T>(c.y, means, means[lanes], c.x, c.parameters[0], c.parameters[1], c.t.dims.eps,
                    rest.ReinterpretCast<uint8_t>(),
                    LayerNormPara{c.m.rows, c.m.columns, c.m.pitch}, tiling);
    narrow(c.results[0], means, c.m.rows);
    narrow(c.results[1], rest[tiling.varianceTmpTensorPos], c.m.rows);
  }
};

}  // namespace tiletune::layernorm
