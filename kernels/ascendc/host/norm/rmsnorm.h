// The host side of RmsNorm.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

inline bool is_rmsnorm_basic_block(const NormRows& rows) {
  return rows.is_basic_block() && rows.pitch < 2048;
}

// The squares of a row, and for f16 its copy as floats.
inline int64_t rmsnorm_row_floats(const NormRows& rows) {
  return (rows.is_narrow ? 2 : 1) * rows.pitch;
}

inline int64_t rmsnorm_used_bytes(const NormRows& rows, int64_t round_rows) {
  return 4 * (round_rows * rmsnorm_row_floats(rows) + up(round_rows, 8));
}

inline TempNeed rmsnorm_need(const NormRows& rows, bool basic_block) {
  if (basic_block && !is_rmsnorm_basic_block(rows))
    return refused(
        "basic_block needs rows in multiples of 64 and under 2048, and a multiple of 8 of them");
  return {rmsnorm_used_bytes(rows, 1), 4 * (rows.count() * rmsnorm_row_floats(rows) +
                                            up(rows.count(), rows.is_narrow ? 16 : 8))};
}

inline TempNeed rmsnorm_need(const Query& q, bool basic_block) {
  return rmsnorm_need(NormRows::of(q), basic_block);
}

// 0 if not one fits.
inline int64_t rmsnorm_round_rows(const NormRows& rows, bool basic_block, int64_t budget_bytes) {
  int64_t most = std::min(rows.count(), budget_bytes / 4 / (rmsnorm_row_floats(rows) + 1));
  while (most > 0 && rmsnorm_used_bytes(rows, most) > budget_bytes) --most;
  return basic_block ? in_eights(most) : std::min<int64_t>(most, 255);
}

inline AscendC::tiling::RmsNormTiling rmsnorm_tiling(const NormRows& rows, int64_t round_rows) {
  auto t = describing<AscendC::tiling::RmsNormTiling>(rows);
  const int64_t tail = rows.count() % round_rows;
  t.reciprocalOfHLength = rows.reciprocal();
  t.mainBshLength = field(round_rows * rows.pitch);
  t.mainBsLength = field(round_rows);
  t.mainBsLengthAlign = field(up(round_rows, 8));
  t.loopRound = field(rows.count() / round_rows);
  t.inputTailPos = field((rows.count() - tail) * rows.pitch);
  t.tailBshLength = field(tail * rows.pitch);
  t.tailBsLength = field(tail);
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                    uint32_t& maxValue, uint32_t& minValue,
                                    const bool isBasicBlock = false) {
  using namespace tiletune::ascendc::host;
  return rmsnorm_need(NormRows::of(srcShape, srcShape, typeSize), isBasicBlock)
      .give(maxValue, minValue);
}

inline bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                 const uint32_t stackBufferByteSize, const uint32_t typeSize,
                                 tiling::RmsNormTiling& tiling, const bool isBasicBlock = false) {
  using namespace tiletune::ascendc::host;
  tiling = {};
  const NormRows rows = NormRows::of(srcShape, originSrcShape, typeSize);
  if (srcShape.GetDimNum() != 3 || originSrcShape.GetDimNum() != 3) return false;
  if (!rows.is_padding_of(originSrcShape) || (isBasicBlock && !is_rmsnorm_basic_block(rows)))
    return false;
  const int64_t round_rows = rmsnorm_round_rows(rows, isBasicBlock, stackBufferByteSize);
  if (round_rows > 0) tiling = rmsnorm_tiling(rows, round_rows);
  return round_rows > 0;
}

}  // namespace AscendC
