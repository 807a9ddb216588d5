// AscendC::LayerNormGradBeta: the sums, down each column, of dy * resForGamma and of dy.
#pragma once

#include "kernels/ascendc/lib/norm/grid.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kLayerNormGradBeta{
    "LayerNormGradBeta", kHalfAndFloat,
    kHalfAndFloat,       {},
    kHalfAndFloat,       "isReuseSource destroys resForGamma"};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       const LocalTensor<uint8_t>& sharedTmpBuffer,
                       const LayerNormGradBetaTiling& tiling,
                       tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  using norm::Cover;
  using Operand = norm::Grid<T>;
  const auto call = enter<norm::kLayerNormGradBeta, T>(site);
  require(tiling.oneCalSize > 0, norm::kEmptyTiling);
  if (uses_registers())
    return in_registers({Function::kLayerNormGradBeta,
                         {outputPdGamma, outputPdBeta, resForGamma, inputDy},
                         tiling.hLength,
                         tiling.bsLength});
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats for_gamma = norm::result_in(outputPdGamma, temp[tiling.gammaTempTensorPos]);
  const Floats for_beta = norm::result_in(outputPdBeta, temp[tiling.betaTempTensorPos]);
  const Floats own = temp[tiling.resForGammaTmpTensorPos];
  const Floats products = isReuseSource ? norm::result_in(resForGamma, own) : own;
  const auto round = [&](uint32_t at, uint32_t count) {
    const Cover all = Cover::line(count * tiling.hLength),
                rows(count, tiling.originalHLength, false);
    const Floats dy = all.floats(temp[tiling.inputDyTmpTensorPos], Operand(inputDy[at])).start;
    all.binary<norm::Op::kMul>(products, all.floats(products, Operand(resForGamma[at])), dy);
    rows.sum_down(for_gamma, {products, tiling.hLength}, at > 0);
    rows.sum_down(for_beta, {dy, tiling.hLength}, at > 0);
  };
  for (uint32_t i = 0; i < tiling.loopRound; ++i) round(i * tiling.oneCalSize, tiling.bsCurLength);
  if (tiling.inputTailSize != 0) round(tiling.inputTailPos, tiling.bsTailSize);
  norm::restore_mask();
  if constexpr (sizeof(T) != 4) {
    narrow(outputPdGamma, for_gamma, tiling.originalHLength);
    narrow(outputPdBeta, for_beta, tiling.originalHLength);
  }
}

template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T>& outputPdGamma, const LocalTensor<T>& outputPdBeta,
                       const LocalTensor<T>& resForGamma, const LocalTensor<T>& inputDy,
                       LayerNormGradBetaTiling& tiling,
                       tiletune::emu::Site site = tiletune::emu::caller()) {
  LayerNormGradBeta<T, isReuseSource>(outputPdGamma, outputPdBeta, resForGamma, inputDy,
                                      tiletune::ascendc::lib::stack_buffer(), tiling, site);
}

}  // namespace AscendC
