// AscendC::AscendQuant: round(x * scale + offset) to i8, computed in f16.
#pragma once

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
    "AscendQuant", kHalfAndFloat, kHalfAndFloat, {}, "To i8, for a tensor or for each channel"};

namespace tiles {

// A scale or an offset: a value for each column, or one for all.
template <class T>
struct ColumnTerm {
  ColumnTerm(const LocalTensor<T>& values) : each(values), varies(true) {}
  ColumnTerm(float value) : all(value) {}

  // The f16 values of a tile's columns. Those of f32 are converted in `spare`.
  [[nodiscard]] LocalTensor<half> halves(Tile tile, const LocalTensor<half>& spare,
                                         bool is_new) const {
    if constexpr (sizeof(T) == 2) {
      return as<half>(each)[tile.column];
    } else {
      if (varies && is_new) narrow(spare, each[tile.column], tile.columns);
      return spare;
    }
  }

  LocalTensor<T> each;
  half all = 0;
  bool varies = false;
};

template <class T>
void quantize(const LocalTensor<int8_t>& y, const LocalTensor<T>& x, Extent e,
              const ColumnTerm<T>& scale, const ColumnTerm<T>& offset,
              const LocalTensor<half>& temp) {
  constexpr uint32_t kGrain = kBlockOf<int8_t>;
  require_temp(temp.GetSize() >= kRepeatOf<half> * 2);
  const uint32_t count = e.rows * e.columns;
  const uint32_t converted = sizeof(T) == 2 ? 0 : (scale.varies ? 1 : 0) + (offset.varies ? 1 : 0);
  const uint32_t useful = least(temp.GetSize(), count < 256 ? 256 : count);
  // Only a round that another follows must end at a block of the result.
  const uint32_t usable =
      converted == 0 && count <= useful ? padded(count, kGrain) : whole(useful, kGrain);
  const uint32_t width = least(padded(e.columns, kGrain), whole(usable / (converted + 1), kGrain));
  const uint32_t room = width < e.columns ? width : usable - converted * width;
  const Rows<half> work{temp, width};
  in_tiles(e, e.columns, room, [&](Tile tile) {
    const bool is_new = tile.row == 0 || width < e.columns;
    const Rows<half> scales{scale.halves(tile, temp[room], is_new)};
    const Rows<half> offsets{offset.halves(tile, temp[room + width], is_new)};
    const uint32_t first = tile.row * e.columns + tile.column;
    Rows<half> from{as<half>(x[first]), width};
    if constexpr (sizeof(T) == 4) {
      narrow(temp, x[first], tile.rows * tile.columns);
      barrier();
      from = work;
    }
    on_rows(scale.varies ? Op::kMul : Op::kMuls, tile, work, from, scale.varies ? scales : from,
            bits_of(scale.all));
    barrier();
    on_rows(offset.varies ? Op::kAdd : Op::kAdds, tile, work, work, offset.varies ? offsets : work,
            bits_of(offset.all));
    barrier();
    Cast(y[first], temp, RoundMode::CAST_NONE, tile.rows * tile.columns);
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
