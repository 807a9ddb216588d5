// The host side of LayerNorm, in the form that gives means and variances.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

inline MomentsLayout layernorm_layout(const NormRows& rows, bool reuse) {
  return {rows.count(), rows.pitch, rows.is_narrow, reuse};
}

inline TempNeed layernorm_need(const Query& q) {
  TempNeed need = layernorm_layout(NormRows::of(q), q.reuses_source).need();
  if (!q.is_narrow() && !q.in_registers())
    need.warnings.push_back(
        "the vendor counts means and variances, which its f32 kernel keeps elsewhere");
  return need;
}

// DeepNorm's struct has the same fields.
template <class Tiling = AscendC::tiling::LayerNormTiling>
Tiling layernorm_tiling(const NormRows& rows, bool reuse, int64_t round_rows,
                        int64_t budget_bytes) {
  auto t = describing<Tiling>(rows);
  layernorm_layout(rows, reuse).set(t, round_rows, budget_bytes / 4);
  t.lastDimValueBack = rows.reciprocal();
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [B, S, padded H, H].
inline void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                      const bool isReuseSource, uint32_t& maxValue,
                                      uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  layernorm_layout(NormRows::of(srcShape, typeSize), isReuseSource).need().give(maxValue, minValue);
}

// All zeros if not one row fits.
inline void GetLayerNormNDTilingInfo(const TensorShape& srcShape, const uint32_t stackBufferSize,
                                     const uint32_t typeSize, const bool isReuseSource,
                                     tiling::LayerNormTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  const NormRows rows = NormRows::of(srcShape, typeSize);
  const MomentsLayout layout = layernorm_layout(rows, isReuseSource);
  if (rows.elements() <= 0) return;
  const int64_t round_rows = layout.units_in(floats_beside(layout.first_area(), stackBufferSize));
  if (round_rows > 0) tiling = layernorm_tiling(rows, isReuseSource, round_rows, stackBufferSize);
}

// The older spelling.
inline void GetLayerNormNDTillingInfo(const TensorShape& srcShape, const uint32_t stackBufferSize,
                                      const uint32_t typeSize, const bool isReuseSource,
                                      optiling::LayerNormTiling& tilling) {
  GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tilling);
}

}  // namespace AscendC
