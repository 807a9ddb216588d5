// AscendC::LayerNorm, in the form that gives means and variances. Its variance counts the padding.
#pragma once

#include "kernels/ascendc/lib/matrix.h"

// Sizes and positions count floats.
namespace tiletune::ascendc::lib::matrix {

// Leaves each row's sum in `sums`, and at the start of the row. The padding is summed too.
inline void sum_in_place(const Floats& sums, const Floats& data, Matrix m) {
  const uint32_t strips = m.pitch / kRepeatFloats;
  for (uint32_t row = 0; row < m.rows && m.pitch > kRepeatFloats; ++row) {
    const Floats first = data[row * m.pitch];
    if (strips > 1) {
      Add(first, first[kRepeatFloats], first, kRepeatFloats, strips - 1,
          BinaryRepeatParams(1, 1, 1, 0, 8, 0));
      barrier();
    }
    if (m.pitch % kRepeatFloats == 0) continue;
    Add(first, first[strips * kRepeatFloats], first, m.pitch % kRepeatFloats);
    barrier();
  }
  for (uint32_t row = 0; row < m.rows; row += MAX_REPEAT_TIMES) {
    const uint32_t rows = least(MAX_REPEAT_TIMES, m.rows - row);
    const Floats first = data[row * m.pitch];
    WholeReduceSum(sums[row], first, least(m.pitch, kRepeatFloats), rows, 1, 1,
                   m.pitch / kBlockFloats);
    WholeReduceSum(first, first, least(m.pitch, kRepeatFloats), rows, m.pitch, 1,
                   m.pitch / kBlockFloats);
    barrier();
  }
}

// The same, with the sum in all of the row.
inline void sum_and_spread(const Floats& sums, const Floats& data, Matrix m,
                           const Floats& selector) {
  sum_in_place(sums, data, m);
  const LocalTensor<int16_t> zeros = selector.ReinterpretCast<int16_t>();
  Muls(zeros, zeros, int16_t{0}, m.pitch);
  barrier();
  set_count(m.pitch);
  for (uint32_t row = 0; row < m.rows; ++row) {
    const Floats first = data[row * m.pitch];
    SetCmpMask(first);
    barrier();
    Select(first, zeros.ReinterpretCast<uint16_t>(), first, 1, BinaryRepeatParams());
    barrier();
  }
  SetMaskNorm();
}

template <Op kOp, class T>
void apply_to_each_row(const Floats& to, const Floats& from, const LocalTensor<T>& parameter,
                       const Floats& spare, Matrix m) {
  const Floats floats = as_floats(spare, parameter, m.pitch);
  set_count(m.pitch);
  for (uint32_t row = 0; row < m.rows; ++row)
    combine<kOp>(to[row * m.pitch], from[row * m.pitch], floats, 1);
  SetMaskNorm();
  barrier();
}

template <class T>
struct LayerNormRound {
  LocalTensor<T> y, x, gamma, beta;
  Floats means, variances;
  Floats work, deviations, spare;
  Matrix m;

  void run(float reciprocal, float eps) const {
    const uint32_t n = m.count();
    const Floats values = as_floats(spare, x, n);
    Muls(work, values, reciprocal, n);
    barrier();
    sum_and_spread(means, work, m, deviations);
    Sub(deviations, values, work, n);
    barrier();
    Mul(work, deviations, deviations, n);
    barrier();
    Muls(work, work, reciprocal, n);
    barrier();
    sum_and_spread(variances, work, m, spare);
    Adds(work, work, eps, n);
    barrier();
    Sqrt(work, work, n);
    barrier();
    Duplicate(spare, 1.0F, kBlockFloats);
    barrier();
    set_count(n);
    combine<Op::kDiv>(work, spare, work, 1, BinaryRepeatParams(1, 0, 1, 8, 0, 8));
    barrier();
    Mul(work, work, deviations, n);
    barrier();
    apply_to_each_row<Op::kMul>(work, work, gamma, spare, m);
    apply_to_each_row<Op::kAdd>(result_in(y, work), work, beta, spare, m);
    if constexpr (sizeof(T) != 4) narrow(y, work, n);
    barrier();
  }
};

}  // namespace tiletune::ascendc::lib::matrix

namespace AscendC {

// A shorter last round overwrites the struct, which is then wrong for another call.
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
               LayerNormTiling& tiling) {
  using namespace tiletune::ascendc::lib;
  ASSERT(tiling.oneTmpSize > 0);  // the host answers a budget that is too small with zeros
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats means = matrix::result_in(outputMean, temp[tiling.meanTmpTensorPos]);
  const Floats variances = matrix::result_in(outputVariance, temp[tiling.varianceTmpTensorPos]);
  const Floats third = temp[tiling.thirdTmpStartPos];
  const auto round = [&](uint32_t at, uint32_t row) {
    matrix::LayerNormRound<T>{output[at],
                              inputX[at],
                              gamma,
                              beta,
                              means[row],
                              variances[row],
                              temp[tiling.firstTmpStartPos],
                              temp[tiling.secondTmpStartPos],
                              isReuseSource ? matrix::result_in(inputX, third) : third,
                              {tiling.bsCurLength, tiling.originalHLength, tiling.hLength}}
        .run(tiling.lastDimValueBack, epsilon);
  };
  for (uint32_t i = 0; i < tiling.loopRound; ++i)
    round(i * tiling.inputRoundSize, i * tiling.meanVarRoundSize);
  if (tiling.inputTailSize != 0) {
    tiling.bshCurLength = tiling.inputTailSize;
    tiling.bsCurLength = tiling.meanVarTailSize;
    round(tiling.inputTailPos, tiling.meanVarTailPos);
  }
  if constexpr (sizeof(T) != 4) {
    narrow(outputMean, means, tiling.meanVarSize);
    narrow(outputVariance, variances, tiling.meanVarSize);
  }
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
               LayerNormTiling& tiling) {
  LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                              tiletune::ascendc::lib::stack_buffer(), epsilon, tiling);
}

}  // namespace AscendC
