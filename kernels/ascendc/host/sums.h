// The temp sizes of Sum, Mean, ReduceXorSum and CumSum.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/reduce/reduce_tiling.h"

namespace tiletune::ascendc::host {

// A partial sum for each repeat of a row.
inline TempNeed sum_need(const Query& q) {
  const int64_t bytes = up(q.element_bytes * divide_up(q.columns() * q.element_bytes, 256), 32);
  TempNeed need = exactly(bytes);
  if (q.in_registers())
    need.really_min_bytes = tree_sum_bytes(q.rows(), q.columns(), q.pitch(), q.element_bytes);
  return need;
}

// The vendor's size counts the partial sums rather than their bytes.
inline TempNeed mean_need(const Query& q, int64_t sum_bytes) {
  const int64_t partials = divide_up(q.columns(), 256 / sum_bytes);
  const int64_t row_copy = sum_bytes > q.element_bytes ? sum_bytes * q.pitch() : 0;
  const int64_t stated = row_copy + up(partials, 32);
  if (q.in_registers())
    return {stated, stated, 1, nullptr,
            tree_sum_bytes(q.rows(), q.columns(), q.pitch(), sum_bytes)};
  const int64_t used = row_copy == 0 && partials == 1 ? 0 : row_copy + up(partials * sum_bytes, 32);
  return {stated, stated, 1, nullptr, used};
}

inline TempNeed reduce_xor_sum_need(const Query& q) {
  if (!q.is_narrow()) return refused("it takes only i16");
  const int64_t bytes = (q.reuses_source ? 2 : 3) * std::max<int64_t>(2 * q.elements(), 256);
  return {bytes, bytes};
}

// Along the last axis, bands of 16 rows are transposed, and summed in a second copy of floats.
inline TempNeed cumsum_need(const Query& q, bool last_axis) {
  if (q.dims.size() != 2) return refused("its shape must have rank 2");
  if (q.pitch() != q.columns()) return refused("its rows must be multiples of 32 B");
  const int64_t floats = q.is_narrow() ? 4 * q.elements() : 0;
  if (!last_axis) return {floats, floats};
  const int64_t row_bytes = (q.element_bytes + 4) * q.columns();
  return {16 * row_bytes, up(q.rows(), 16) * row_bytes};
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetSumMaxMinTmpSize(const uint32_t n, const uint32_t typeSize,
                                const bool /*isReuseSource*/, uint32_t& maxSize,
                                uint32_t& minSize) {
  if (n == 0 || typeSize == 0) return;
  tiletune::ascendc::host::sum_need({{n}, typeSize}).give(maxSize, minSize);
}

inline void GetMeanMaxMinTmpSize(const uint32_t n, const uint32_t srcTypeSize,
                                 const uint32_t accTypeSize, const bool /*isReuseSource*/,
                                 uint32_t& maxSize, uint32_t& minSize) {
  if (srcTypeSize != 2 && srcTypeSize != 4) return;
  tiletune::ascendc::host::mean_need({{n}, srcTypeSize}, accTypeSize == 4 ? 4 : srcTypeSize)
      .give(maxSize, minSize);
}

inline void GetMeanTmpBufferFactorSize(const uint32_t /*typeSize*/, uint32_t& maxLiveNodeCount,
                                       uint32_t& extraBuffer) {
  maxLiveNodeCount =
      static_cast<uint32_t>(*tiletune::ascendc::host::mean_need({{1}, 4}, 4).live_nodes);
  extraBuffer = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                         const bool isReuseSource, uint32_t& maxValue,
                                         uint32_t& minValue) {
  if (srcShape.GetShapeSize() == 0) return;
  tiletune::ascendc::host::reduce_xor_sum_need({srcShape.GetDims(), typeSize, isReuseSource})
      .give(maxValue, minValue);
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                   const bool isLastAxis, const bool /*isReuseSource*/,
                                   uint32_t& maxValue, uint32_t& minValue) {
  if (typeSize != 2 && typeSize != 4) return;
  tiletune::ascendc::host::cumsum_need({srcShape.GetDims(), typeSize}, isLastAxis)
      .give(maxValue, minValue);
}

}  // namespace AscendC
