// The size queries of the mathematical functions and algorithms that only chips with vector
// registers have. On other chips they leave their results as they were.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/math/wave_configs.h"

namespace tiletune::ascendc::host {

inline void give_zeros(bool is_offered, uint32_t& first, uint32_t& second) {
  if (is_offered) first = second = 0;
}

// RADIAN_REDUCTION keeps a table, and two words for each element.
inline TempNeed wide_wave_need(const ge::Shape& shape) {
  return exactly(32 + 8 * up(Query(shape.GetDims(), 4).elements(), 32));
}

inline void give_wide_wave_factors(uint32_t type_bytes, uint32_t& live_nodes,
                                   uint32_t& extra_bytes) {
  live_nodes = type_bytes == 4 ? 2 : 4;
  extra_bytes = type_bytes == 4 ? 32 : 0;
}

}  // namespace tiletune::ascendc::host

#define TILETUNE_NO_SIZES(Name)                                                                  \
  inline void Name(const platform_ascendc::PlatformAscendC& platform,                            \
                   const ge::Shape& /*srcShape*/, uint32_t /*typeSize*/, bool /*isReuseSource*/, \
                   uint32_t& maxValue, uint32_t& minValue) {                                     \
    tiletune::ascendc::host::give_zeros(platform.features().vector_registers > 0, maxValue,      \
                                        minValue);                                               \
  }
#define TILETUNE_NO_FACTORS(Name)                                                            \
  inline void Name(const platform_ascendc::PlatformAscendC& platform, uint32_t /*typeSize*/, \
                   uint32_t& maxLivedNodeCount, uint32_t& extraBuf) {                        \
    tiletune::ascendc::host::give_zeros(platform.features().vector_registers > 0,            \
                                        maxLivedNodeCount, extraBuf);                        \
  }

#define TILETUNE_WAVE_SIZES(Name, Config)                                                  \
  inline void Name(const Config& config, const ge::Shape& srcShape, uint32_t /*typeSize*/, \
                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {       \
    using namespace tiletune::ascendc::host;                                               \
    const bool is_wide = config.algo == decltype(config.algo)::RADIAN_REDUCTION;           \
    if (platform_has_registers())                                                          \
      (is_wide ? wide_wave_need(srcShape) : exactly(0)).give(maxValue, minValue);          \
  }
#define TILETUNE_WAVE_FACTORS(Name, Config)                                                 \
  inline void Name(const Config& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,     \
                   uint32_t& extraBuf) {                                                    \
    using namespace tiletune::ascendc::host;                                                \
    give_zeros(platform_has_registers(), maxLiveNodeCount, extraBuf);                       \
    if (platform_has_registers() && config.algo == decltype(config.algo)::RADIAN_REDUCTION) \
      give_wide_wave_factors(typeSize, maxLiveNodeCount, extraBuf);                         \
  }

namespace AscendC {

TILETUNE_NO_SIZES(GetBitwiseAndMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetBitwiseAndTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetBitwiseNotMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetBitwiseNotTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetBitwiseOrMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetBitwiseOrTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetBitwiseXorMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetBitwiseXorTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetFmaMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetFmaTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetIsInfMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetIsInfTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetIsNanMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetIsNanTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalAndMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalAndTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalAndsMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalAndsTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalNotMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalNotTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalOrMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalOrTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalOrsMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalOrsTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetLogicalXorMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetLogicalXorTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetRintMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetRintTmpBufferFactorSize)
TILETUNE_NO_SIZES(GetWhereMaxMinTmpSize)
TILETUNE_NO_FACTORS(GetWhereTmpBufferFactorSize)

TILETUNE_WAVE_SIZES(GetSinMaxMinTmpSize, SinConfig)
TILETUNE_WAVE_FACTORS(GetSinTmpBufferFactorSize, SinConfig)
TILETUNE_WAVE_SIZES(GetCosMaxMinTmpSize, CosConfig)
TILETUNE_WAVE_FACTORS(GetCosTmpBufferFactorSize, CosConfig)

inline void GetSinCosMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform,
                                   const ge::Shape& srcShape, uint32_t /*typeSize*/,
                                   bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  if (platform.features().vector_registers > 0)
    tiletune::ascendc::host::wide_wave_need(srcShape).give(maxValue, minValue);
}

inline void GetSinCosTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform,
                                         uint32_t typeSize, uint32_t& maxLivedNodeCount,
                                         uint32_t& extraBuf) {
  if (platform.features().vector_registers > 0)
    tiletune::ascendc::host::give_wide_wave_factors(typeSize, maxLivedNodeCount, extraBuf);
}

// This one answers on any chip.
inline void GetHypotMaxMinTmpSize(const ge::Shape& srcShape, uint32_t /*typeSize*/,
                                  bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::give_zeros(srcShape.GetShapeSize() > 0, maxValue, minValue);
}

inline void GetHypotTmpBufferFactorSize(uint32_t /*typeSize*/, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuf) {
  extraBuf = 0;
  if (tiletune::ascendc::host::platform_has_registers()) maxLiveNodeCount = 0;
}

}  // namespace AscendC

#undef TILETUNE_NO_SIZES
#undef TILETUNE_NO_FACTORS
#undef TILETUNE_WAVE_SIZES
#undef TILETUNE_WAVE_FACTORS
