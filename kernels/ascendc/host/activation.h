// The host rules of the activations. The shape of a gated one is that of one source.
#pragma once

#include "kernels/ascendc/host/copies.h"
#include "kernels/ascendc/lib/activation/space.h"

namespace tiletune::ascendc::host {

inline TempNeed without_live_nodes(TempNeed need) {
  need.live_nodes.reset();
  return need;
}

inline TempNeed sigmoid_need(const Query& query) {
  return without_live_nodes(copies_need(query, kSigmoidCopies));
}
// Silu's too.
inline TempNeed swish_need(const Query& query) {
  return without_live_nodes(copies_need(query, kSwishCopies));
}
// FasterGelu's and FasterGeluV2's too.
inline TempNeed gelu_need(const Query& query) {
  return {gelu_bytes(0), gelu_bytes(query.elements())};
}
inline TempNeed swiglu_need(const Query& query) { return copies_need(query, kSwiGluCopies); }
inline TempNeed geglu_need(const Query& query) { return copies_need(query, kGeGluCopies); }

// For f32 the vendor asks for one repeat, and uses none.
inline TempNeed reglu_need(const Query& query) {
  if (query.reuses_source) return refused("it cannot reuse its source");
  return query.is_narrow() ? without_live_nodes(copies_need(query, kReGluCopies))
                           : TempNeed{256, 256};
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

TILETUNE_SIZE_QUERY(GetSigmoidMaxMinTmpSize, sigmoid_need)
TILETUNE_SIZE_QUERY(GetSiluTmpSize, swish_need)
TILETUNE_SIZE_QUERY(GetSwishTmpSize, swish_need)
TILETUNE_SIZE_QUERY(GetGeGLUMaxMinTmpSize, geglu_need)
TILETUNE_FACTOR_QUERY(GetGeGLUTmpBufferFactorSize, geglu_need)
TILETUNE_FACTOR_QUERY(GetSwiGLUTmpBufferFactorSize, swiglu_need)

inline void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool isReuseSource) {
  tiletune::ascendc::host::swiglu_need({srcShape.GetDims(), typeSize, isReuseSource})
      .give(maxValue, minValue);
}

// A refusal leaves the sizes as they were.
inline void GetReGluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::reglu_need({srcShape.GetDims(), typeSize, isReuseSource})
      .give(maxValue, minValue);
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue) {
  tiletune::ascendc::host::gelu_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::gelu_need({srcShape.GetDims(), typeSize}).min_bytes);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize) {
  return static_cast<uint32_t>(
      tiletune::ascendc::host::gelu_need({srcShape.GetDims(), typeSize}).max_bytes);
}

}  // namespace AscendC
