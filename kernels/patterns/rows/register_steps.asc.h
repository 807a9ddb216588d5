// The arithmetic of a row op on a chip with vector registers, once for all schedules.
//
// An op's `Arithmetic<T>` may have a struct `InRegisters`, which derives from RegisterSteps and
// hides the steps that it does differently. They are those of tile.asc.h:
//
//              LayerNorm                             Softmax
//   kCenter    the mean                              the maximum
//   shift      x - center                            exp(x - center)
//   add_term   spread += shifted^2                   spread += shifted
//   finish     factor = 1 / sqrt(spread / n + eps)   factor = 1 / spread
//   apply      shifted * factor * gamma + beta       shifted * factor
//
// Each changes its first argument. `V` is some Vectors (kernels/ops/common/vectors.asc.h), and
// every lane of a statistic holds that of the lane's own row. So a step never sees a mask, a type
// or a loop, nor whether a row runs along the lanes or has just one of them.
#pragma once

#include "kernels/ops/common/vectors.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::rows {

using namespace asc;

constexpr float kLowestFloat = -3.402823466e38F;

enum class Center { kNone, kMean, kMaximum };

// A vector function cannot compute with scalar floats, so it is given all that it needs.
struct RowNumbers {
  float eps;
  float inverse_length;
};

struct RegisterSteps {
  static constexpr Center kCenter = Center::kNone;
  static constexpr uint32_t kParameters = 0;  // as many as in the descriptor
  static constexpr uint32_t kResults = 0;

  // Makes of x what the maximum is taken of.
  template <class V>
  __simd_callee__ static void probe(V& /*x*/) {}
  // Makes of the mean or the maximum what the later steps take as the center.
  template <class V>
  __simd_callee__ static void settle(V& /*center*/, RowNumbers /*row*/) {}
  template <class V>
  __simd_callee__ static void shift(V& /*x*/, V& /*center*/) {}
  template <class V>
  __simd_callee__ static void add_term(V& spread, V& shifted) {
    spread.add_product(shifted, shifted);
  }
  // Makes a chunk's spread about its own center what it would be about the row's. It may destroy
  // `own`. `elements` are those of the chunk, and given only for a mean.
  template <class V>
  __simd_callee__ static void recenter(V& /*spread*/, V& /*own*/, V& /*center*/, V& /*elements*/) {}
  // The spread becomes the factor.
  template <class V>
  __simd_callee__ static void finish(V& spread, V& /*center*/, RowNumbers /*row*/) {
    spread.invert();
  }
  // The parameters follow, if the op has any.
  template <class V>
  __simd_callee__ static void apply(V& shifted, V& factor) {
    shifted *= factor;
  }
};

// 1 / sqrt(sums / length + eps)
template <class V>
__simd_callee__ inline void invert_root_of_mean(V& sums, RowNumbers row) {
  sums *= row.inverse_length;
  sums += row.eps;
  sums.square_root();
  sums.invert();
}

// The center is the mean, and the spread the sum of squared distances from it.
struct VarianceSteps : RegisterSteps {
  static constexpr Center kCenter = Center::kMean;

  template <class V>
  __simd_callee__ static void shift(V& x, V& mean) {
    x -= mean;
  }
  // A chunk's squares grow by its elements times the squared distance between the two means.
  template <class V>
  __simd_callee__ static void recenter(V& spread, V& own, V& mean, V& elements) {
    own -= mean;
    own *= own;
    spread.add_product(own, elements);
  }
};

// Of an op that only sums.
struct SumSteps : RegisterSteps {
  template <class V>
  __simd_callee__ static void add_term(V& sum, V& x) {
    sum += x;
  }
};

}  // namespace tiletune::rows

#endif
