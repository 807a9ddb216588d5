// The host side of LayerNorm, in the form that gives means and 1/σ. Its temp buffer holds the
// variances, and then what Normalize needs.
#pragma once

#include "kernels/ascendc/host/norm/normalize.h"

namespace tiletune::ascendc::host {

// In registers it holds the variances, or else the 1/σ too, and a sum for each vector of a row.
inline TempNeed layernorm_register_need(const Query& q, bool gives_rstd) {
  return exactly(4 * (up(divide_up(q.columns(), 64), 128) + (gives_rstd ? 1 : 2) * q.dims.front()));
}

// A row is summed as its largest power of two, and scaled by the next one.
inline AscendC::tiling::LayerNormSeparateTiling layernorm_register_tiling(int64_t length) {
  const int64_t head = std::max<int64_t>(64, power_of_two_within(length));
  const auto scale = static_cast<float>(head < length ? 2 * head : head);
  AscendC::tiling::LayerNormSeparateTiling t;
  t.rLength = field(length);
  t.rHeadLength = field(head);
  t.oneTmpSize = field(__builtin_ctzll(head));
  t.k2Rec = 1 / scale;
  t.k2RRec = scale / static_cast<float>(length);
  return t;
}

inline TempNeed layernorm_rstd_need(const Query& q) {
  if (q.in_registers()) return layernorm_register_need(q, true);
  const TempNeed second_half = normalize_need(q, q.is_narrow());
  const int64_t variances = 4 * NormRows::of(q).statistic_floats();
  return {variances + second_half.min_bytes, variances + second_half.max_bytes};
}

inline AscendC::tiling::LayerNormSeparateTiling layernorm_rstd_tiling(const NormRows& rows,
                                                                      int64_t round_rows,
                                                                      int64_t budget_bytes) {
  AscendC::tiling::LayerNormSeparateTiling t;
  set_rounds(t, rows.count(), rows.pitch, round_rows);
  t.aLength = field(rows.count());
  t.rLength = field(rows.length);
  t.numberOfTmpBuf = 2;
  t.varianceTmpTensorSize = t.firstTmpStartPos = field(rows.statistic_floats());
  t.secondTmpStartPos = t.firstTmpStartPos + t.oneTmpSize;
  t.tmpBufSize = field(budget_bytes / 4);
  t.arCurLength = t.oneTmpSize;
  t.aCurLength = t.meanVarRoundSize;
  t.rValueBack = rows.reciprocal();
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [A, R].
inline void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                      const bool /*isReuseSource*/, const bool isComputeRstd,
                                      const bool isOnlyOutput, uint32_t& maxValue,
                                      uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  if (isOnlyOutput || typeSize == 0) return;
  if (platform_has_registers() && srcShape.GetDimNum() > 0) {
    layernorm_register_need({srcShape.GetDims(), typeSize}, isComputeRstd).give(maxValue, minValue);
    return;
  }
  layernorm_rstd_need({{srcShape.GetDim(0), srcShape.GetDim(1)}, typeSize})
      .give(maxValue, minValue);
}

// All zeros if not one row fits.
inline void GetLayerNormNDTilingInfo(const TensorShape& srcShape, const uint32_t stackBufferSize,
                                     const uint32_t typeSize, const bool /*isReuseSource*/,
                                     const bool /*isComputeRstd*/,
                                     tiling::LayerNormSeparateTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  if (typeSize == 0) return;
  if (platform_has_registers()) {
    tiling = layernorm_register_tiling(Query(srcShape.GetDims(), typeSize).columns());
    return;
  }
  const NormRows rows = NormRows::of({{srcShape.GetDim(0), srcShape.GetDim(1)}, typeSize});
  if (rows.is_empty()) return;
  const int64_t fitting = floats_beside(rows.statistic_floats(), stackBufferSize) / 2 / rows.pitch;
  if (fitting > 0)
    tiling = layernorm_rstd_tiling(rows, std::min(fitting, rows.count()), stackBufferSize);
}

}  // namespace AscendC
