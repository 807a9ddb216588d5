// The temp sizes of DropOut and of the library's Select.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

inline TempNeed dropout_need(const Query& q) {
  return {512, std::max<int64_t>(512, 8 * q.elements())};
}

// `q` is about the tensor that is chosen from. A mask with longer rows is packed, in a copy unless
// it may be destroyed.
inline TempNeed select_need(const Query& q, const Query& mask) {
  const bool copies = mask.columns() != q.columns() && mask.columns() > 1 && !mask.reuses_source;
  const auto bytes_for = [&](int64_t count) {
    return 512 + std::max<int64_t>(512, 2 * up(count, 32)) +
           (copies ? up(q.elements() * mask.element_bytes, 32) : 0);
  };
  return {bytes_for(std::min<int64_t>(q.elements(), 4096)), bytes_for(q.elements())};
}

}  // namespace tiletune::ascendc::host

// One function for both sizes, and one for each.
#define TILETUNE_SELECT_SIZES(Name)                                                         \
  inline void Name(const TensorShape& src0Shape, const TensorShape& src1Shape,              \
                   const uint32_t srcTypeSize, const TensorShape& maskShape,                \
                   const uint32_t maskTypeSize, const bool isReuseMask, uint32_t& maxValue, \
                   uint32_t& minValue) {                                                    \
    const TensorShape& source = src0Shape.GetShapeSize() <= 1 ? src1Shape : src0Shape;      \
    tiletune::ascendc::host::select_need({source.GetDims(), srcTypeSize},                   \
                                         {maskShape.GetDims(), maskTypeSize, isReuseMask})  \
        .give(maxValue, minValue);                                                          \
  }
#define TILETUNE_SELECT_SIZE(Name, which)                                              \
  inline uint32_t Name(const TensorShape& src0Shape, const TensorShape& src1Shape,     \
                       const uint32_t srcTypeSize, const TensorShape& maskShape,       \
                       const uint32_t maskTypeSize, const bool isReuseMask) {          \
    uint32_t most = 0, least = 0;                                                      \
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, \
                           isReuseMask, most, least);                                  \
    return which;                                                                      \
  }

namespace AscendC {

TILETUNE_SELECT_SIZES(GetSelectMaxMinTmpSize)
TILETUNE_SELECT_SIZES(GetSelectWithBytesMaskMaxMinTmpSize)
TILETUNE_SELECT_SIZE(GetSelectMaxTmpSize, most)
TILETUNE_SELECT_SIZE(GetSelectMinTmpSize, least)
TILETUNE_SELECT_SIZE(GetSelectWithBytesMaskMaxTmpSize, most)
TILETUNE_SELECT_SIZE(GetSelectWithBytesMaskMinTmpSize, least)

inline void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                    const bool /*isReuseSource*/, uint32_t& maxValue,
                                    uint32_t& minValue) {
  tiletune::ascendc::host::dropout_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}

inline uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                     const bool /*isReuseSource*/) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::dropout_need({srcShape.GetDims(), typeSize}).max_bytes);
}

inline uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                     const bool /*isReuseSource*/) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::dropout_need({srcShape.GetDims(), typeSize}).min_bytes);
}

}  // namespace AscendC

#undef TILETUNE_SELECT_SIZES
#undef TILETUNE_SELECT_SIZE
