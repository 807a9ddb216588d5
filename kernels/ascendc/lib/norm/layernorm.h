// AscendC::LayerNorm, in the form that gives means and variances. Its variance counts the padding.
#pragma once

#include "kernels/ascendc/lib/norm/rows.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kLayerNorm{
    "LayerNorm",
    kHalfAndFloat,
    kHalfAndFloat,
    {},
    kHalfAndFloat,
    "The form with variances counts the padding of a row, so rows must be whole blocks"};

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

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

// A shorter last round overwrites the struct, which is then wrong for another call.
template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
               LayerNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kLayerNorm, T>(site);
  if (uses_registers()) {
    require(tiling.hLength > 0, norm::kEmptyTiling);
    return in_registers(
        {Function::kLayerNorm,
         {output, outputMean, outputVariance, inputX, gamma, beta, static_cast<float>(epsilon)},
         tiling.hLength,
         tiling.bLength * tiling.sLength});
  }
  ASSERT(tiling.oneTmpSize > 0);  // the host answers a budget that is too small with zeros
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats means = norm::result_in(outputMean, temp[tiling.meanTmpTensorPos]);
  const Floats variances = norm::result_in(outputVariance, temp[tiling.varianceTmpTensorPos]);
  const Floats third = temp[tiling.thirdTmpStartPos];
  const auto round = [&](uint32_t at, uint32_t row) {
    norm::LayerNormRound<T>{output[at],
                            inputX[at],
                            gamma,
                            beta,
                            means[row],
                            variances[row],
                            temp[tiling.firstTmpStartPos],
                            temp[tiling.secondTmpStartPos],
                            isReuseSource ? norm::result_in(inputX, third) : third,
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
               LayerNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                              tiletune::ascendc::lib::stack_buffer(), epsilon, tiling, site);
}

}  // namespace AscendC
