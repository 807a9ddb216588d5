// The temp sizes of AscendQuant, AscendDequant and AscendAntiQuant.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

inline TempNeed quant_need(const Query& q) {
  return {512, std::max<int64_t>(512, up(2 * q.elements(), 32)), 2};
}

// Floats: a repeat, the scales with a block to spare, and the rows in flight.
inline TempNeed dequant_need(const Query& q) {
  if (q.dims.empty() || q.dims.size() > 2) return refused("its shape must have rank 1 or 2");
  const int64_t fixed = 64 + q.columns() + 8;
  return {4 * (fixed + q.columns()), 4 * (fixed + q.elements()), q.dims.size() == 2 ? 1 : 2};
}

// Only a result that is not f16 goes through floats.
inline TempNeed antiquant_need(const Query& q, int64_t scales, bool is_transposed, bool to_f16) {
  if (to_f16) return {0, 0, 0};
  if (scales == 1) return {1024, 4 * q.elements(), 1};
  const int64_t first_extent = q.dims.empty() ? 0 : q.dims.front();
  const int64_t floats = is_transposed ? 80 * scales : 2 * scales + 64 * first_extent;
  return {4 * floats, 4 * floats, 0};
}

inline TempNeed antiquant_need(const ge::Shape& source, const ge::Shape& scale, bool is_transposed,
                               ge::DataType result) {
  return antiquant_need({source.GetDims(), 1}, Query(scale.GetDims(), 2).elements(), is_transposed,
                        result == ge::DT_FLOAT16);
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                        uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::quant_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount =
      static_cast<uint32_t>(*tiletune::ascendc::host::quant_need({{}, 2}).live_nodes);
  extraBuf = 0;
}

inline void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                          uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::dequant_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}

// The vendor's extraBuf counts floats.
inline void GetAscendDequantTmpBufferFactorSize(const TensorShape& srcShape,
                                                uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const auto need = tiletune::ascendc::host::dequant_need({srcShape.GetDims(), 4});
  const int64_t nodes = need.live_nodes.value_or(0);
  maxLiveNodeCount = static_cast<uint32_t>(nodes);
  extraBuf = static_cast<uint32_t>(need.max_bytes / 4 - nodes * srcShape.GetShapeSize());
}

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape,
                                            const TensorShape& scaleShape, bool isTranspose,
                                            TensorDataType /*inputDataType*/,
                                            TensorDataType outputDataType, uint32_t& maxValue,
                                            uint32_t& minValue) {
  tiletune::ascendc::host::antiquant_need(srcShape, scaleShape, isTranspose, outputDataType)
      .give(maxValue, minValue);
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape,
                                             const TensorShape& scaleShape, bool isTranspose,
                                             TensorDataType /*inputDataType*/,
                                             TensorDataType outputDataType) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::antiquant_need(srcShape, scaleShape, isTranspose, outputDataType)
          .max_bytes);
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape,
                                             const TensorShape& scaleShape, bool isTranspose,
                                             TensorDataType /*inputDataType*/,
                                             TensorDataType outputDataType) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::antiquant_need(srcShape, scaleShape, isTranspose, outputDataType)
          .min_bytes);
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& srcShape,
                                                  const TensorShape& scaleShape, bool isTranspose,
                                                  TensorDataType /*inputDataType*/,
                                                  TensorDataType outputDataType,
                                                  uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  const auto need =
      tiletune::ascendc::host::antiquant_need(srcShape, scaleShape, isTranspose, outputDataType);
  maxLiveNodeCount = static_cast<uint32_t>(*need.live_nodes);
  extraBuf = maxLiveNodeCount == 0 ? static_cast<uint32_t>(need.max_bytes) : 0;
}

// Those that take a policy ask as the older ones do, or for nothing.
inline void GetQuantizeMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                     uint32_t& maxValue, uint32_t& minValue) {
  GetAscendQuantMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}
inline void GetQuantizeTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetAscendQuantTmpBufferFactorSize(maxLiveNodeCount, extraBuf);
}

inline void GetDequantizeMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                       uint32_t& maxValue, uint32_t& minValue) {
  GetAscendDequantMaxMinTmpSize(srcShape, typeSize, maxValue, minValue);
}
inline void GetDequantizeTmpBufferFactorSize(const TensorShape& srcShape,
                                             uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetAscendDequantTmpBufferFactorSize(srcShape, maxLiveNodeCount, extraBuf);
}

inline void GetAntiQuantizeMaxMinTmpSize(const TensorShape& /*srcShape*/,
                                         const TensorShape& /*scaleShape*/, bool /*isTranspose*/,
                                         TensorDataType /*inputDataType*/,
                                         TensorDataType /*outputDataType*/, uint32_t& maxValue,
                                         uint32_t& minValue) {
  maxValue = minValue = 0;
}
inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*srcShape*/,
                                               const TensorShape& /*scaleShape*/,
                                               TensorDataType /*inputDataType*/,
                                               TensorDataType /*outputDataType*/,
                                               uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = extraBuf = 0;
}

}  // namespace AscendC
