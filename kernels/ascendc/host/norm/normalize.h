// The host side of Normalize, which needs no tiling.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

// A round's rows twice, and f16 gamma and beta as floats. Before that, a float for each row.
inline int64_t normalize_used_bytes(const NormRows& rows, bool narrow_gamma, int64_t round_rows) {
  return 4 *
         std::max(2 * (round_rows + (narrow_gamma ? 1 : 0)) * rows.pitch, rows.statistic_floats());
}

inline TempNeed normalize_need(const Query& q, bool narrow_gamma) {
  const NormRows rows = NormRows::of(q);
  TempNeed need{normalize_used_bytes(rows, narrow_gamma, 1),
                normalize_used_bytes(rows, true, rows.statistic_floats())};
  if (q.in_registers()) need = {};
  if (narrow_gamma && !q.is_narrow()) need.refusal = "f32 data needs f32 gamma and beta";
  return need;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [A, R].
inline void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSizeU,
                                      const uint32_t typeSizeT, const bool /*isReuseSource*/,
                                      const bool isComputeRstd, const bool isOnlyOutput,
                                      uint32_t& maxValue, uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  if (!isComputeRstd || isOnlyOutput || typeSizeU == 0 || typeSizeT == 0) return;
  normalize_need({{srcShape.GetDim(0), srcShape.GetDim(1)}, typeSizeT},
                 typeSizeU != 4 && !platform_has_registers())
      .give(maxValue, minValue);
}

}  // namespace AscendC
