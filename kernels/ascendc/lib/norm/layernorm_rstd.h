// AscendC::LayerNorm, in the form that gives means and 1/σ as floats. It zeroes the padding of x,
// so rows of any length come out right. The variances stay at the start of the temp buffer.
#pragma once

#include "kernels/ascendc/lib/norm/layernorm.h"
#include "kernels/ascendc/lib/norm/normalize.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kLayerNormWithRstd{"LayerNorm with a LayerNormPara",
                                              kHalfAndFloat,
                                              kHalfAndFloat,
                                              {},
                                              kFloatTypes,
                                              "gamma and beta have the type of x, or are f32"};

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

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;  // otherwise the variances, on a chip with vector registers
};

inline constexpr LayerNormConfig LNCFG_NORM{};

template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean,
               const LocalTensor<float>& outputRstd, const LocalTensor<T>& inputX,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, const float epsilon,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const LayerNormPara& para,
               const LayerNormSeparateTiling& tiling,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(!config.isOnlyOutput, "LayerNorm does not support isOnlyOutput");
  const auto call = enter<norm::kLayerNormWithRstd, T>(site);
  if (uses_registers()) {
    // Of the variances and 1/σ, the temp buffer gets those that the caller does not.
    const Floats spare = sharedTmpBuffer.ReinterpretCast<float>();
    const uint32_t skipped = config.isOutputRstd ? 0 : AlignUp(para.aLength, 8);
    require(tiling.rLength > 0, norm::kEmptyTiling);
    require(tiling.rLength <= 2 * norm::kRepeatFloats || output.GetPhyAddr() != inputX.GetPhyAddr(),
            "it keeps partial sums in the output, which therefore cannot be the input");
    return in_registers(
        {Function::kLayerNormRstd,
         {output, outputMean, config.isOutputRstd ? spare : outputRstd,
          config.isOutputRstd ? outputRstd : spare[skipped], inputX,
          config.isNoGamma ? Argument() : gamma, config.isNoBeta ? Argument() : beta, epsilon},
         tiling.rLength,
         para.aLength,
         para.rLengthWithPadding,
         spare,
         uint64_t{4} * (skipped + para.aLength)});
  }
  ASSERT(tiling.meanVarRoundSize > 0);  // the host answers a budget that is too small with zeros
  const norm::Matrix m{para.aLength, para.rLength, para.rLengthWithPadding};
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats variances = temp[tiling.varianceTmpTensorPos], work = temp[tiling.firstTmpStartPos];
  if (m.columns != m.pitch) norm::clear_padding(inputX, m, sharedTmpBuffer.ReinterpretCast<T>());
  for (uint32_t row = 0; row < m.rows; row += tiling.meanVarRoundSize) {
    norm::find_moments(outputMean[row], variances[row], inputX[row * m.pitch],
                       {min(tiling.meanVarRoundSize, m.rows - row), m.columns, m.pitch}, work,
                       tiling.rValueBack);
  }
  norm::Normalising<T, U>{output, inputX, outputMean,        outputRstd,
                          work,   m,      !config.isNoGamma, !config.isNoBeta}
      .run(variances, gamma, beta, epsilon);
}

template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& outputMean,
               const LocalTensor<float>& outputRstd, const LocalTensor<T>& inputX,
               const LocalTensor<U>& gamma, const LocalTensor<U>& beta, const float epsilon,
               const LayerNormPara& para, const LayerNormSeparateTiling& tiling,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  LayerNorm<U, T, isReuseSource, config>(output, outputMean, outputRstd, inputX, gamma, beta,
                                         epsilon, tiletune::ascendc::lib::stack_buffer(), para,
                                         tiling, site);
}

}  // namespace AscendC
