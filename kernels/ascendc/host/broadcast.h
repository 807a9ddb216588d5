// The temp sizes of Broadcast and Arange.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

// For a column that becomes the rows of `q`, which are of 16 or 32 bits.
inline TempNeed repeated_column_need(const Query& q) {
  const int64_t block = q.block_elements();
  if (!q.chip->gather_mask_rows) {
    if (q.rows() % block != 0) return refused("the column must be a multiple of 32 B");
    return {32 + 32 * divide_up(q.columns(), 8), 32 + q.elements() * q.element_bytes};
  }
  const int64_t unpacked = q.pitch() == q.columns() ? 0 : q.pitch() * q.element_bytes;
  return {block * (32 + unpacked), 32 * up(q.rows(), 8) + q.rows() * unpacked};
}

// `q` is about the result. Bytes are broadcast as f16, in copies of the source and the result.
inline TempNeed broadcast_need(const Query& q, const std::vector<int64_t>& source_dims) {
  const std::size_t most_axes = q.in_registers() ? 9 : 2;
  if (q.dims.empty() || q.dims.size() > most_axes || source_dims.size() != q.dims.size())
    return refused(q.in_registers() ? "both shapes must have the same rank, from 1 to 9"
                                    : "both shapes must have rank 1, or both rank 2");
  for (std::size_t axis = 0; axis < q.dims.size(); ++axis) {
    if (source_dims[axis] < 1 || (source_dims[axis] != 1 && source_dims[axis] != q.dims[axis]))
      return refused("each extent of the source must be 1 or that of the result");
  }
  const Query moved(q.dims, std::max<int64_t>(q.element_bytes, 2), false, *q.chip);
  const int64_t given = ge::Shape(source_dims).GetShapeSize();
  TempNeed need{32, 32};
  if (given == 1 || given == q.elements()) {
    if (q.element_bytes > 1) return {};
  } else if (q.in_registers()) {
    return exactly(0);
  } else if (source_dims[1] == 1) {
    need = repeated_column_need(moved);
  } else if (moved.pitch() != moved.columns()) {
    return refused("the row must be a multiple of 32 B");
  }
  const int64_t copies = q.element_bytes == 1 ? 2 * (up(given, 16) + up(q.elements(), 16)) : 0;
  need.min_bytes += copies;
  need.max_bytes += copies;
  return need;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                      const TensorShape& srcShape, const TensorShape& dstShape,
                                      uint32_t typeSize, const bool /*isReuseSource*/,
                                      uint32_t& maxValue, uint32_t& minValue) {
  if (typeSize == 0 || typeSize > 32) return;
  tiletune::ascendc::host::broadcast_need(
      {dstShape.GetDims(), typeSize, false, ascendcPlatform.features()}, srcShape.GetDims())
      .give(maxValue, minValue);
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  GetArangeMaxMinTmpSize(maxValue, minValue);
}

}  // namespace AscendC
