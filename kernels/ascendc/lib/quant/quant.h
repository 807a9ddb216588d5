// AscendC::AscendQuant: round(x * scale + offset) to i8, computed in f16.
#pragma once

#include "kernels/ascendc/lib/quant/scaling.h"
#include "kernels/ascendc/lib/tiles.h"

namespace AscendC {

// Counts that are known when the kernel is compiled. They replace the call's, if all are given.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t tempBytes)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(tempBytes) {}

  uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kAscendQuant{
    "AscendQuant", kHalfAndFloat,
    kHalfAndFloat, {},
    kFloatTypes,   "To i8. It overwrites tensors of f32 scales and offsets, except on v350"};

namespace tiles {

// A scale or an offset: a value for each column, or one for all.
template <class T>
struct ColumnTerm {
  ColumnTerm(const LocalTensor<T>& values) : each(values), varies(true) {}
  ColumnTerm(float value) : all(value) {}

  [[nodiscard]] Argument argument() const { return varies ? Argument(each) : all; }

  // In place, as the vendor's call does it: the values of f32 are gone afterwards.
  void make_halves(uint32_t columns) const {
    if constexpr (sizeof(T) == 4) {
      if (varies) narrow(as<half>(each), each, columns);
    }
  }

  void apply(Op by_tensor, Op by_scalar, Tile tile, const LocalTensor<half>& to,
             const LocalTensor<half>& from) const {
    on_rows<half, half>(varies ? by_tensor : by_scalar, tile, {to}, {from},
                        {varies ? as<half>(each)[tile.column] : from}, bits_of(all));
    barrier();
  }

  LocalTensor<T> each;
  half all = 0;
  bool varies = false;
};

// A round takes no more than one row.
template <class T>
void quantize(const LocalTensor<int8_t>& y, const LocalTensor<T>& x, Extent e,
              const ColumnTerm<T>& scale, const ColumnTerm<T>& offset,
              const LocalTensor<half>& work) {
  if (uses_registers()) {
    const Scaling scaling{scale.argument(), offset.argument(),
                          scale.varies ? kPerChannel : kPerTensor, DType::kF16};
    return in_registers(scaling.call_of(Function::kQuantize, y, x, e.rows, e.columns));
  }
  require_temp(work.GetSize() >= 2 * kRepeatOf<half>);
  scale.make_halves(e.columns);
  offset.make_halves(e.columns);
  // Only a round that another follows must end at a block of the result.
  const uint32_t room =
      e.columns <= work.GetSize() ? e.columns : whole(work.GetSize(), kBlockOf<int8_t>);
  in_tiles(e, e.columns, room, [&](Tile tile) {
    const uint32_t first = tile.row * e.columns + tile.column;
    if constexpr (sizeof(T) == 4) {
      narrow(work, x[first], tile.columns);
      barrier();
    }
    scale.apply(Op::kMul, Op::kMuls, tile, work, sizeof(T) == 4 ? work : as<half>(x[first]));
    offset.apply(Op::kAdd, Op::kAdds, tile, work, work);
    Cast(y[first], work, RoundMode::CAST_NONE, tile.columns);
    barrier();
  });
  ResetMask();
}

// `channels` counts only if the scale varies.
template <class T>
void quantize(const AscendQuantConfig& config, const LocalTensor<int8_t>& y,
              const LocalTensor<T>& x, const LocalTensor<uint8_t>& temp, const ColumnTerm<T>& scale,
              const ColumnTerm<T>& offset, uint32_t channels, uint32_t count, Site site) {
  const auto call = enter<kAscendQuant, T>(site);
  LocalTensor<half> work = as<half>(temp);
  if (config.calcCount != 0 && config.workLocalSize != 0 &&
      (!scale.varies || config.scaleCount != 0)) {
    require(config.workLocalSize <= temp.GetSize(),
            "workLocalSize must not exceed the temp buffer");
    work.SetSize(config.workLocalSize / sizeof(half));
    count = config.calcCount;
    channels = config.scaleCount;
  }
  if (!scale.varies) return quantize(y, x, {1, count}, scale, offset, work);
  require(channels > 0 && channels % 32 == 0,
          "scaleCount must be a multiple of 32, and equal to any offsetCount");
  require(count % channels == 0, "calCount must be a multiple of scaleCount");
  quantize(y, x, {count / channels, channels}, scale, offset, work);
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

// A form with a temp buffer and one without. The arguments are those of tiles::quantize that follow
// the buffer.
#define TILETUNE_LIST(...) __VA_ARGS__
#define TILETUNE_QUANT(Name, parameters, ...)                                                     \
  template <class T, bool isReuseSource = false,                                                  \
            const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>                           \
  void Name(const LocalTensor<int8_t>& dstTensor, const LocalTensor<T>& srcTensor,                \
            const LocalTensor<uint8_t>& sharedTmpBuffer, TILETUNE_LIST parameters,                \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    tiletune::ascendc::lib::tiles::quantize<T>(config, dstTensor, srcTensor, sharedTmpBuffer,     \
                                               __VA_ARGS__, site);                                \
  }                                                                                               \
  template <class T, bool isReuseSource = false,                                                  \
            const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>                           \
  void Name(const LocalTensor<int8_t>& dstTensor, const LocalTensor<T>& srcTensor,                \
            TILETUNE_LIST parameters, tiletune::emu::Site site = tiletune::emu::caller()) {       \
    tiletune::ascendc::lib::tiles::quantize<T>(                                                   \
        config, dstTensor, srcTensor, tiletune::ascendc::lib::stack_buffer(), __VA_ARGS__, site); \
  }

namespace AscendC {

// clang-format off
TILETUNE_QUANT(AscendQuant, (const float scale, const float offset, const uint32_t calCount),
               scale, offset, 0, calCount)
TILETUNE_QUANT(AscendQuant, (const float scale, const float offset),
               scale, offset, 0, srcTensor.GetSize())
TILETUNE_QUANT(AscendQuant, (const LocalTensor<T>& scaleTensor, const T offset,
                             const uint32_t scaleCount, const uint32_t calCount),
               scaleTensor, static_cast<float>(offset), scaleCount, calCount)
TILETUNE_QUANT(AscendQuant, (const LocalTensor<T>& scaleTensor, const T offset),
               scaleTensor, static_cast<float>(offset), scaleTensor.GetSize(), srcTensor.GetSize())
// Counts that differ are refused, as 0 is.
TILETUNE_QUANT(AscendQuant, (const LocalTensor<T>& scaleTensor, const LocalTensor<T>& offsetTensor,
                             const uint32_t scaleCount, const uint32_t offsetCount,
                             const uint32_t calCount),
               scaleTensor, offsetTensor, scaleCount == offsetCount ? scaleCount : 0, calCount)
TILETUNE_QUANT(AscendQuant, (const LocalTensor<T>& scaleTensor, const LocalTensor<T>& offsetTensor),
               scaleTensor, offsetTensor, scaleTensor.GetSize(), srcTensor.GetSize())
// clang-format on

}  // namespace AscendC

#undef TILETUNE_QUANT
#undef TILETUNE_LIST
