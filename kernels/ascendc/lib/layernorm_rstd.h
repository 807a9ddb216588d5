// AscendC::LayerNorm, in the form that gives means and 1/σ as floats. It zeroes the padding of x,
// so rows of any length come out right. The variances stay at the start of the temp buffer.
#pragma once

#include "kernels/ascendc/lib/layernorm.h"

// Sizes and positions count floats.
namespace AscendC {
struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};
}  // namespace AscendC

namespace tiletune::ascendc::lib::matrix {

// By a product with ones and zeros, so an infinity there becomes a NaN.
template <class T>
void clear_padding(const LocalTensor<T>& x, Matrix m, const LocalTensor<T>& ones) {
  Duplicate(ones, T(0), m.pitch);
  barrier();
  Adds(ones, ones, T(1), m.columns);
  barrier();
  for (uint32_t row = 0; row < m.rows; ++row)
    Mul(x[row * m.pitch], x[row * m.pitch], ones, m.pitch);
  barrier();
}

template <class T>
void copy_as_floats(const Floats& to, const LocalTensor<T>& from, uint32_t count) {
  if constexpr (sizeof(T) == 4) {
    DataCopy(to, from, count);
  } else {
    widen(to, from, count);
  }
  barrier();
}

template <class T>
void find_moments(const Floats& means, const Floats& variances, const LocalTensor<T>& x, Matrix m,
                  const Floats& work, float reciprocal) {
  copy_as_floats(work, x, m.count());
  Muls(work, work, reciprocal, m.count());
  barrier();
  sum_in_place(means, work, m);
  order<HardEvent::V_S>();
  copy_as_floats(work, x, m.count());
  for (uint32_t row = 0; row < m.rows; ++row) {
    const float mean = means.GetValue(row);
    order<HardEvent::S_V>();
    Adds(work[row * m.pitch], work[row * m.pitch], -mean, m.columns);
  }
  barrier();
  Mul(work, work, work, m.count());
  barrier();
  Muls(work, work, reciprocal, m.count());
  barrier();
  sum_in_place(variances, work, m);
}

// The second half of the call, in rounds of as many rows as its temp buffer holds twice.
template <class T, class U>
struct Normalising {
  LocalTensor<T> y, x;
  Floats means, rstds, temp;
  Matrix m;

  void run(const Floats& variances, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,
           float eps) const {
    const uint32_t parameter_floats = sizeof(U) == 4 ? 0 : 2 * m.pitch;
    ASSERT(temp.GetSize() >= parameter_floats + 2 * m.pitch);
    const uint32_t most = least(m.rows, (temp.GetSize() - parameter_floats) / (2 * m.pitch));
    Adds(rstds, variances, eps, m.rows);
    barrier();
    Duplicate(temp, 1.0F, m.rows);
    barrier();
    Sqrt(rstds, rstds, m.rows);
    barrier();
    Div(rstds, temp, rstds, m.rows);
    barrier();
    const Floats scale = as_floats(temp[2 * most * m.pitch], gamma, m.columns);
    const Floats shift =
        as_floats(temp[2 * most * m.pitch + parameter_floats / 2], beta, m.columns);
    for (uint32_t row = 0; row < m.rows; row += most)
      round(row, least(most, m.rows - row), temp[most * m.pitch], scale, shift);
  }

 private:
  void spread(const Floats& to, const Floats& values, uint32_t rows) const {
    for (uint32_t row = 0; row < rows; ++row) {
      const float value = values.GetValue(row);
      order<HardEvent::S_V>();
      Duplicate(to[row * m.pitch], value, m.columns);
    }
    barrier();
  }

  void round(uint32_t first, uint32_t rows, const Floats& spare, const Floats& scale,
             const Floats& shift) const {
    const uint32_t count = rows * m.pitch;
    copy_as_floats(temp, x[first * m.pitch], count);
    order<HardEvent::V_S>();
    spread(spare, means[first], rows);
    Sub(temp, temp, spare, count);
    barrier();
    spread(spare, rstds[first], rows);
    Mul(temp, temp, spare, count);
    barrier();
    set_count(m.columns);
    for (uint32_t at = 0; at < count; at += m.pitch) {
      combine<Op::kMul>(temp[at], temp[at], scale, 1);
      barrier();
      combine<Op::kAdd>(temp[at], temp[at], shift, 1);
      barrier();
    }
    if constexpr (sizeof(T) == 4) {
      Adds(y[first * m.pitch], temp, 0.0F, count);
    } else {
      narrow(y[first * m.pitch], temp, count);
    }
    barrier();
  }
};

}  // namespace tiletune::ascendc::lib::matrix

namespace AscendC {

template <class U, class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean,
               const LocalTensor<float>& outputRstd, const LocalTensor<T>& inputX,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, const float epsilon,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormPara& para,
               const LayerNormSeparateTiling& tiling) {
  using namespace tiletune::ascendc::lib;
  ASSERT(tiling.meanVarRoundSize > 0);  // the host answers a budget that is too small with zeros
  const matrix::Matrix m{para.aLength, para.rLength, para.rLengthWithPadding};
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats variances = temp[tiling.varianceTmpTensorPos], work = temp[tiling.firstTmpStartPos];
  if (m.columns != m.pitch) matrix::clear_padding(inputX, m, sharedTmpBuffer.ReinterpretCast<T>());
  for (uint32_t row = 0; row < m.rows; row += tiling.meanVarRoundSize) {
    matrix::find_moments(outputMean[row], variances[row], inputX[row * m.pitch],
                         {min(tiling.meanVarRoundSize, m.rows - row), m.columns, m.pitch}, work,
                         tiling.rValueBack);
  }
  matrix::Normalising<T, U>{output, inputX, outputMean, outputRstd, work, m}.run(variances, gamma,
                                                                                 beta, epsilon);
}

template <class U, class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean,
               const LocalTensor<float>& outputRstd, const LocalTensor<T>& inputX,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, const float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
  LayerNorm<U, T>(output, outputMean, outputRstd, inputX, gamma, beta, epsilon,
                  tiletune::ascendc::lib::stack_buffer(), para, tiling);
}

}  // namespace AscendC
