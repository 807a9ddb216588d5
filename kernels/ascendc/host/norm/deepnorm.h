// The host side of DeepNorm.
#pragma once

#include "kernels/ascendc/host/norm/layernorm.h"

namespace tiletune::ascendc::host {

constexpr int64_t kLongestDeepNormRow = 2040;

inline TempNeed deepnorm_need(const Query& q, bool basic_block) {
  const NormRows rows = NormRows::of(q);
  if (rows.pitch > kLongestDeepNormRow) return refused("its rows may hold 2040 elements");
  if (basic_block && !rows.is_basic_block())
    return refused("basic_block needs rows in multiples of 64, and a multiple of 8 of them");
  return layernorm_layout(rows, q.reuses_source).need();
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// Only the tiling turns down rows that are too long.
inline bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                     const bool isReuseSource, const bool isBasicBlock,
                                     uint32_t& maxValue, uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  const NormRows rows = NormRows::of(srcShape, srcShape, typeSize);
  if (isBasicBlock && (rows.is_empty() || !rows.is_basic_block())) return false;
  return layernorm_layout(rows, isReuseSource).need().give(maxValue, minValue);
}

inline bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                  const uint32_t stackBufferSize, const uint32_t typeSize,
                                  const bool isReuseSource, const bool isBasicBlock,
                                  tiling::DeepNormTiling& tiling) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  const NormRows rows = NormRows::of(srcShape, originSrcShape, typeSize);
  const MomentsLayout layout = layernorm_layout(rows, isReuseSource);
  if (!rows.is_padding_of(originSrcShape) || rows.pitch > kLongestDeepNormRow) return false;
  if (isBasicBlock && (!rows.is_basic_block() || rows.length != rows.pitch)) return false;
  if (stackBufferSize < layout.need().min_bytes) return false;
  int64_t round_rows = layout.units_in(floats_beside(layout.first_area(), stackBufferSize));
  if (isBasicBlock) round_rows = in_eights(round_rows);
  tiling =
      layernorm_tiling<tiling::DeepNormTiling>(rows, isReuseSource, round_rows, stackBufferSize);
  return true;
}

}  // namespace AscendC
