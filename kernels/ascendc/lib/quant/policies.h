// AscendC::Quantize, Dequantize and AntiQuantize, whose policy says which elements of a matrix
// share a scale and an offset. All are in registers only.
#pragma once

#include "kernels/ascendc/lib/quant/scaling.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kQuantize{"Quantize", {},          {},
                                     {},         kFloatTypes, "To i8, in the type of the scales"};
inline constexpr Interface kDequantize{"Dequantize",         {}, {}, {}, {DType::kI32, DType::kF32},
                                       "To f16, bf16 or f32"};
inline constexpr Interface kAntiQuantize{"AntiQuantize",       {}, {}, {}, {DType::kI8},
                                         "To f16, bf16 or f32"};

template <class Config, class Params>
FunctionCall call_by_policy(Function function, const Config& config, Argument y, Argument x,
                            Argument scale, Argument offset, const Params& params) {
  using Policy = decltype(config.policy);
  const bool is_grouped = config.policy == Policy::PER_GROUP;
  require(scale.is_tensor() == (config.policy != Policy::PER_TENSOR),
          "the scale must be a scalar with PER_TENSOR, and otherwise a tensor");
  require(!is_grouped || (params.groupSize > 0 && params.groupSize % 32 == 0 &&
                          (config.kDim == 0 || config.kDim == 1)),
          "groupSize must be a positive multiple of 32, and kDim 0 or 1");
  const Sharing group =
      config.kDim == 0 ? Sharing{params.groupSize, 1} : Sharing{1, params.groupSize};
  const Sharing sharing = is_grouped                             ? group
                          : config.policy == Policy::PER_TOKEN   ? kPerToken
                          : config.policy == Policy::PER_CHANNEL ? kPerChannel
                                                                 : kPerTensor;
  const bool is_in_halves =
      scale.type == DType::kF16 && size_bytes(x.type) == 2 && size_bytes(y.type) == 1;
  const Scaling scaling{scale, config.hasOffset ? offset : Argument(), sharing,
                        is_in_halves ? DType::kF16 : DType::kF32};
  return scaling.call_of(function, y, x, params.m, params.n);
}

}  // namespace tiletune::ascendc::lib

#define TILETUNE_WIDENING_FORMS(Name, function)                                                    \
  template <const Name##Config& config, class DstT, class SrcT, class ScaleT, class OffsetT>       \
  void Name(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale,       \
            const OffsetT& offset, const Name##Params& params,                                     \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    using namespace tiletune::ascendc::lib;                                                        \
    const auto call = enter<k##Name, SrcT>(site);                                                  \
    require(kFloatTypes.has(tiletune::ascendc::dtype_of<DstT>()), "dst must be f16, bf16 or f32"); \
    in_registers(call_by_policy(Function::function, config, dst, src, scale, offset, params));     \
  }                                                                                                \
  template <const Name##Config& config, class DstT, class SrcT, class ScaleT, class OffsetT>       \
  void Name(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale,       \
            const OffsetT& offset, const LocalTensor<uint8_t>& /*sharedTmpBuffer*/,                \
            const Name##Params& params, tiletune::emu::Site site = tiletune::emu::caller()) {      \
    Name<config>(dst, src, scale, offset, params, site);                                           \
  }

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct QuantizeParams {
  uint32_t m, n;
  uint32_t groupSize = 0;
};

enum class DequantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
struct DequantizeParams {
  uint32_t m, n;
  uint32_t groupSize = 0;
};

enum class AntiQuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};
struct AntiQuantizeParams {
  uint32_t m, n;
  uint32_t groupSize = 0;
};

template <const QuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Quantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src, const ScaleT& scale,
              const OffsetT& offset, const QuantizeParams& params,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kQuantize, SrcT>(site);
  require(std::is_same_v<DstT, int8_t>, "of its results, only i8 is emulated");
  FunctionCall scaled =
      call_by_policy(Function::kQuantize, config, dst, src, scale, offset, params);
  scaled.rounding = config.roundMode;
  in_registers(scaled);
}

template <const QuantizeConfig& config, class DstT, class SrcT, class ScaleT, class OffsetT>
void Quantize(const LocalTensor<DstT>& dst, const LocalTensor<SrcT>& src,
              const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const ScaleT& scale,
              const OffsetT& offset, const QuantizeParams& params,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  Quantize<config>(dst, src, scale, offset, params, site);
}

TILETUNE_WIDENING_FORMS(Dequantize, kQuantize)
TILETUNE_WIDENING_FORMS(AntiQuantize, kAntiQuantize)

}  // namespace AscendC

#undef TILETUNE_WIDENING_FORMS
