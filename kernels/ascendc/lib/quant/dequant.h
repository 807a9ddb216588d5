// AscendC::AscendDequant: i32 times a scale, computed in f32.
#pragma once

#include "kernels/ascendc/lib/quant/scaling.h"
#include "kernels/ascendc/lib/tiles.h"

namespace AscendC {

enum class DeQuantMode : uint8_t {
  DEQUANT_WITH_SINGLE_ROW,  // one row is cut into rows of calCount, if they are whole blocks
  DEQUANT_WITH_MULTI_ROW
};

struct DequantParams {
  uint32_t m, n, calCount;  // rows, their length, and how much of each is converted
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kAscendDequant{
    "AscendDequant",
    kHalfAndFloat,
    {DType::kF16, DType::kBf16, DType::kF32},
    {},
    {DType::kF16, DType::kBf16, DType::kF32},
    "From i32. The scales are u64 for f16, and otherwise f32 or bf16"};

namespace tiles {

// The low half of a u64 is a float.
template <class S>
Floats scales_as_floats(const LocalTensor<S>& scales, uint32_t count, const Floats& spare) {
  if constexpr (sizeof(S) == 8) {
    uint64_t kept = 0;
    GatherMask(spare, as<float>(scales), uint8_t{1}, true, 2 * count, GatherMaskParams(1, 1, 8, 0),
               kept);
    barrier();
    return spare;
  } else {
    return matrix::as_floats(spare, scales, count);
  }
}

// `scale` is an S or a tensor of them.
template <class T, class S, class Scale>
void dequantize(const LocalTensor<T>& y, const LocalTensor<int32_t>& x, const Scale& scale,
                const LocalTensor<uint8_t>& temp_bytes, DequantParams p, DeQuantMode mode,
                Site site) {
  const auto call = enter<kAscendDequant, T>(site);
  constexpr bool kVaries = !std::is_same_v<S, Scale>;
  static_assert(std::is_same_v<T, half> ? kVaries && std::is_same_v<S, uint64_t>
                                        : std::is_same_v<S, float> || std::is_same_v<S, bfloat16_t>,
                "half takes a tensor of uint64_t scales, and other types float or bfloat16_t");
  require(p.n % kBlockOf<int32_t> == 0, "n must be a multiple of 8");
  require(p.calCount >= 1 && p.calCount <= p.n, "calCount must be from 1 to n");
  if (mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && p.m == 1 && p.calCount % kBlockOf<T> == 0 &&
      p.n % p.calCount == 0)
    p = {p.n / p.calCount, p.calCount, p.calCount};

  if (uses_registers()) {
    const Scaling scaling{scale, {}, kVaries ? kPerChannel : kPerTensor, DType::kF32};
    FunctionCall scaled = scaling.call_of(Function::kQuantize, y, x, p.m, p.calCount);
    scaled.pitch = p.n;
    scaled.result_pitch = padded(p.n, kBlockOf<T>);
    return in_registers(scaled);
  }
  const Floats temp = as<float>(temp_bytes);
  const uint32_t pitch = padded(p.calCount, kBlockOf<float>);
  require_temp(kRepeatOf<float> + 2 * pitch <= temp.GetSize());
  const Rows<float> work{temp[pitch], pitch};
  const Rows<T> results{y, padded(p.n, kBlockOf<T>)};
  Rows<float> scales = work;
  float factor = 0;
  if constexpr (kVaries) {
    scales = {scales_as_floats(scale, p.calCount, temp)};
  } else {
    factor = scale;
  }
  in_tiles({p.m, p.calCount}, pitch, temp.GetSize() - pitch, [&](Tile tile) {
    const Rows<T> to = results.from(tile.row, 0);
    cast_rows(tile, work, Rows<int32_t>{x[tile.row * p.n], p.n});
    barrier();
    on_rows(kVaries ? Op::kMul : Op::kMuls, tile, work, work, scales, bits_of(factor));
    barrier();
    if constexpr (sizeof(T) == 4) {
      copy_rows(tile, to, work);
    } else {
      cast_rows(tile, to, work);
    }
    barrier();
  });
  ResetMask();
}

// The older forms take a count, of rows as long as the scales, the last of which may be cut short.
template <class T, class S>
void dequantize(const LocalTensor<T>& y, const LocalTensor<int32_t>& x, const LocalTensor<S>& scale,
                const LocalTensor<uint8_t>& temp, uint32_t count, DeQuantMode /*mode*/, Site site) {
  const auto call = enter<kAscendDequant, T>(site);
  constexpr DeQuantMode kAsGiven = DeQuantMode::DEQUANT_WITH_MULTI_ROW;
  const uint32_t n = scale.GetSize();
  require(n > 0 && x.GetSize() % n == 0, "the source's size must be a multiple of the scales'");
  const uint32_t rows = count / n;
  dequantize<T, S>(y, x, scale, temp, DequantParams{rows, n, n}, kAsGiven, site);
  if (count % n == 0) return;
  dequantize<T, S>(y[rows * padded(n, kBlockOf<T>)], x[rows * n], scale, temp,
                   DequantParams{1, n, count % n}, kAsGiven, site);
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

// A form with a temp buffer and one without. What follows `shape` are the parameters after it.
#define TILETUNE_DEQUANT(Name, Scale, shape, ...)                                                 \
  template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>    \
  void Name(const LocalTensor<dstT>& dstTensor, const LocalTensor<int32_t>& srcTensor,            \
            Scale deqScale, const LocalTensor<uint8_t>& sharedTmpBuffer, __VA_ARGS__) {           \
    using namespace tiletune::ascendc::lib::tiles;                                                \
    dequantize<dstT, scaleT>(dstTensor, srcTensor, deqScale, sharedTmpBuffer, shape, mode, site); \
  }                                                                                               \
  template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>    \
  void Name(const LocalTensor<dstT>& dstTensor, const LocalTensor<int32_t>& srcTensor,            \
            Scale deqScale, __VA_ARGS__) {                                                        \
    using namespace tiletune::ascendc::lib::tiles;                                                \
    dequantize<dstT, scaleT>(dstTensor, srcTensor, deqScale,                                      \
                             tiletune::ascendc::lib::stack_buffer(), shape, mode, site);          \
  }

namespace AscendC {

TILETUNE_DEQUANT(AscendDequant, const LocalTensor<scaleT>&, params, DequantParams params,
                 tiletune::emu::Site site = tiletune::emu::caller())
TILETUNE_DEQUANT(AscendDequant, const scaleT, params, DequantParams params,
                 tiletune::emu::Site site = tiletune::emu::caller())
TILETUNE_DEQUANT(AscendDequant, const LocalTensor<scaleT>&, calCount, const uint32_t calCount,
                 tiletune::emu::Site site = tiletune::emu::caller())
TILETUNE_DEQUANT(AscendDequant, const LocalTensor<scaleT>&, srcTensor.GetSize(),
                 tiletune::emu::Site site = tiletune::emu::caller())

}  // namespace AscendC

#undef TILETUNE_DEQUANT
