// The host side of LayerNormGradBeta.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

inline TempNeed layernorm_grad_beta_need(const NormRows& rows) {
  const int64_t row_bytes = (rows.is_narrow ? 16 : 8) * rows.pitch;
  return {row_bytes, row_bytes * rows.count()};
}

inline TempNeed layernorm_grad_beta_need(const Query& q) {
  return layernorm_grad_beta_need(NormRows::of(q));
}

// The temp buffer holds a round's products. For f16 it first has both sums and dy, as floats. All
// zeros if the budget is too small.
inline AscendC::tiling::LayerNormGradBetaTiling layernorm_grad_beta_tiling(const NormRows& rows,
                                                                           int64_t budget_bytes) {
  if (rows.elements() <= 0 || budget_bytes < layernorm_grad_beta_need(rows).min_bytes) return {};
  const int64_t areas = rows.is_narrow ? 2 : 1, sums = rows.is_narrow ? 2 : 0;
  const int64_t round_rows = std::min(rows.count(), (budget_bytes / 4 / rows.pitch - sums) / areas);
  auto t = describing<AscendC::tiling::LayerNormGradBetaTiling>(rows);
  t.stackBufferSize = field(budget_bytes / 4);
  t.bshLength = field(rows.elements());
  t.bsLength = field(rows.count());
  t.numberOfTmpBuf = field(areas);
  t.bsCurLength = field(round_rows);
  t.oneCalSize = t.bshCurLength = t.bsCurLength * t.hLength;
  t.loopRound = field(rows.count() / round_rows);
  t.bsTailSize = field(rows.count() % round_rows);
  t.inputTailSize = t.bsTailSize * t.hLength;
  t.inputTailPos = t.bshLength - t.inputTailSize;
  if (rows.is_narrow) {
    t.betaTempTensorPos = t.hLength;
    t.inputDyTmpTensorPos = 2 * t.hLength;
    t.resForGammaTmpTensorPos = t.inputDyTmpTensorPos + t.oneCalSize;
  }
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [B, S, padded H, H].
inline void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                              const bool /*isReuseSource*/, uint32_t& maxValue,
                                              uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  layernorm_grad_beta_need(NormRows::of(srcShape, typeSize)).give(maxValue, minValue);
}

inline void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape,
                                             const uint32_t stackBufferSize,
                                             const uint32_t typeSize, const bool /*isReuseSource*/,
                                             tiling::LayerNormGradBetaTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = layernorm_grad_beta_tiling(NormRows::of(srcShape, typeSize), stackBufferSize);
}

}  // namespace AscendC
