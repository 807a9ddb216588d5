// The host side of WelfordUpdate and WelfordFinalize, which need no tiling.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

inline TempNeed welford_update_need(const Query& q) {
  if (q.in_registers()) return {};
  const int64_t repeat_bytes = 256 * (q.is_narrow() ? 3 : q.reuses_source ? 1 : 2);
  return {repeat_bytes, repeat_bytes * divide_up(q.elements(), 64)};
}

// In registers: the terms, and a sum for each vector of the largest power of two within them.
inline TempNeed welford_terms_need(int64_t lanes) {
  return exactly(4 * (lanes + up(power_of_two_within(lanes) / 64, 128)));
}

// A repeat for each of the two sums, and two areas of a round's size.
inline TempNeed welford_finalize_need(const Query& q) {
  if (q.elements() % 8 != 0) return refused("its length must be a multiple of 8");
  if (q.in_registers()) return welford_terms_need(q.elements());
  return {1024, 512 + 8 * std::max<int64_t>(q.elements(), 64)};
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

// srcShape is [rnLength, abLength].
inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSizeT,
                                          const uint32_t /*typeSizeU*/, const bool isReuseSource,
                                          const bool /*isInplace*/, uint32_t& maxValue,
                                          uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  if (srcShape.GetDimNum() != 2 && !platform_has_registers()) return;
  welford_update_need({srcShape.GetDims(), typeSizeT, isReuseSource}).give(maxValue, minValue);
}

// srcShape is [abLength].
inline void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                            const bool /*isReuseSource*/, uint32_t& maxValue,
                                            uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  if (platform_has_registers()) {
    welford_terms_need(Query(srcShape.GetDims(), typeSize).columns()).give(maxValue, minValue);
    return;
  }
  if (srcShape.GetDimNum() != 1 || srcShape.GetDim(0) <= 0) return;
  welford_finalize_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}

}  // namespace AscendC
