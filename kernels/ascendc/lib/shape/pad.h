// AscendC::Pad and UnPad, between packed rows and rows of whole blocks.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace AscendC {

struct PadParams {
  constexpr PadParams() = default;
  constexpr PadParams(uint16_t left, uint16_t right, int32_t value)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0, rightPad = 0;  // columns
  int32_t padValue = 0;
};

struct UnPadParams {
  constexpr UnPadParams() = default;
  constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0, rightPad = 0;  // the first is ignored
};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr TypeSet kPaddable{DType::kF16, DType::kF32, DType::kI16,
                                   DType::kU16, DType::kI32, DType::kU32};
inline constexpr Interface kPad{"Pad", kPaddable, kPaddable,
                                {},    kPaddable, "Rows grow to the next multiple of 32 B at most"};
inline constexpr Interface kUnPad{"UnPad", kPaddable, kPaddable,
                                  {},      kPaddable, "It drops less than 32 B, on the right"};

namespace tiles {

// Copies `count` elements from x[start] to y[skew], where y starts a block. The lanes before get
// the first element. The tiling says how many columns a round takes.
template <class T, class Tiling>
void shift_row(const LocalTensor<T>& y, uint32_t skew, const LocalTensor<T>& x, uint32_t start,
               uint32_t count, const LocalTensor<uint8_t>& temp, const Tiling& tiling) {
  require(tiling.widthTiling > 0 && 2 * tiling.tmpBuffer2Offset * sizeof(T) <= temp.GetSize(),
          "the tiling must be for at least 1024 B, and for no more than the temp buffer");
  const LocalTensor<int32_t> offsets = as<int32_t>(temp);
  for (uint32_t column = 0; column < skew + count; column += tiling.widthTiling) {
    const uint32_t lanes = least(tiling.widthTiling, skew + count - column);
    CreateVecIndex(offsets, static_cast<int32_t>(column) - static_cast<int32_t>(skew), lanes);
    barrier();
    Maxs(offsets, offsets, 0, lanes);
    barrier();
    Muls(offsets, offsets, int32_t{sizeof(T)}, lanes);
    barrier();
    Gather(y[column], x[whole(start, kBlockOf<T>)], as<uint32_t>(offsets),
           start % kBlockOf<T> * sizeof(T), lanes);
    barrier();
  }
}

template <class T>
void pad(const LocalTensor<T>& y, const LocalTensor<T>& x, PadParams params, T value,
         const LocalTensor<uint8_t>& temp, const PadTiling& tiling) {
  const Extent e{tiling.srcHeight, tiling.srcWidth};
  const Rows<T> to{y, padded(e.columns, kBlockOf<T>)};
  if (e.rows * e.columns == 0) return;
  const uint32_t last_block = to.pitch - kBlockOf<T>;
  const uint32_t end = to.pitch == e.columns ? tiling.srcOriWidth : params.leftPad + e.columns;
  require(end >= last_block && end + params.rightPad <= to.pitch,
          "the padding must end within the last 32 B of a row");
  if (uses_registers()) {
    const uint32_t left = to.pitch == e.columns ? 0 : params.leftPad;
    FunctionCall call{Function::kPad,
                      {y, x, value, left, uint32_t{params.rightPad}},
                      end - left,
                      e.rows,
                      e.columns};
    call.result_pitch = to.pitch;
    return in_registers(call);
  }
  if (to.pitch == e.columns) {
    copy_run(y, x, e.rows * e.columns);
    barrier();
  } else {
    for (uint32_t row = 0; row < e.rows; ++row)
      shift_row(to.at(row, 0), params.leftPad, x, row * e.columns, e.columns, temp, tiling);
    fill_lanes(to, e.rows, 0, params.leftPad, value);
  }
  fill_lanes(to.from(0, last_block), e.rows, end - last_block, end - last_block + params.rightPad,
             value);
  barrier();
  ResetMask();
}

template <class T>
void unpad(const LocalTensor<T>& y, const LocalTensor<T>& x, uint32_t dropped,
           const LocalTensor<uint8_t>& temp, const UnPadTiling& tiling) {
  const uint32_t pitch = tiling.srcWidth, columns = pitch - dropped;
  require(pitch > 0 && pitch % kBlockOf<T> == 0, "the source's rows must be multiples of 32 B");
  require(dropped < kBlockOf<T>, "rightPad must be less than 32 B");
  if (chip().gather_mask_rows) {
    uint64_t kept = 0;
    GatherMask(y, x, uint8_t{7}, true, columns,
               GatherMaskParams(1, tiling.srcHeight, pitch / kBlockOf<T>, 0), kept);
    barrier();
  } else {
    // Each row spoils the end of the one before, which therefore comes later.
    for (uint32_t row = tiling.srcHeight; row-- > 0;) {
      const uint32_t skew = row * columns % kBlockOf<T>;
      shift_row(y[row * columns - skew], skew, x, row * pitch, columns, temp, tiling);
    }
  }
  ResetMask();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T>
void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, PadParams& padParams,
         const LocalTensor<uint8_t>& sharedTmpBuffer, PadTiling& tiling,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kPad, T>(site);
  tiles::pad(dstTensor, srcTensor, padParams, static_cast<T>(padParams.padValue), sharedTmpBuffer,
             tiling);
}

template <class T>
void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, PadParams& padParams,
         PadTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  Pad(dstTensor, srcTensor, padParams, tiletune::ascendc::lib::stack_buffer(), tiling, site);
}

template <class T>
void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
           UnPadParams& unPadParams, LocalTensor<uint8_t>& sharedTmpBuffer, UnPadTiling& tiling,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kUnPad, T>(site);
  tiles::unpad(dstTensor, srcTensor, unPadParams.rightPad, sharedTmpBuffer, tiling);
}

template <class T>
void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
           UnPadParams& unPadParams, UnPadTiling& tiling,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  LocalTensor<uint8_t> rest = tiletune::ascendc::lib::stack_buffer();
  UnPad(dstTensor, srcTensor, unPadParams, rest, tiling, site);
}

}  // namespace AscendC
