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
inline constexpr Interface kPad{
    "Pad", kPaddable, kPaddable, {}, "Rows grow to the next multiple of 32 B at most"};
inline constexpr Interface kUnPad{
    "UnPad", kPaddable, kPaddable, {}, "It drops less than 32 B, on the right"};

namespace tiles {

// Copies rows that need not start a block to `skew` lanes after the start of one. The lanes before
// get the row's first element. The tiling says how many columns a round takes.
template <class T>
void shift_rows(Extent e, const Rows<T>& to, const Rows<T>& from, uint32_t skew,
                uint32_t round_columns, const LocalTensor<uint8_t>& temp) {
  require(round_columns > 0, "the tiling is for a temp buffer that is too small");
  const LocalTensor<int32_t> offsets = as<int32_t>(temp);
  for (uint32_t column = 0; column < skew + e.columns; column += round_columns) {
    const uint32_t count = least(round_columns, skew + e.columns - column);
    CreateVecIndex(offsets, static_cast<int32_t>(column) - static_cast<int32_t>(skew), count);
    barrier();
    Maxs(offsets, offsets, 0, count);
    barrier();
    Muls(offsets, offsets, int32_t{sizeof(T)}, count);
    barrier();
    for (uint32_t row = 0; row < e.rows; ++row) {
      const uint32_t start = row * from.pitch, block = whole(start, kBlockOf<T>);
      Gather(to.at(row, column), from.first[block], as<uint32_t>(offsets),
             (start - block) * sizeof(T), count);
    }
    barrier();
  }
}

template <class T>
void pad(const LocalTensor<T>& y, const LocalTensor<T>& x, PadParams params, T value,
         const LocalTensor<uint8_t>& temp, const PadTiling& tiling) {
  const Extent e{tiling.srcHeight, tiling.srcWidth};
  const Rows<T> to{y, padded(e.columns, kBlockOf<T>)};
  if (e.rows * e.columns == 0) return;
  uint32_t right = params.rightPad;
  if (to.pitch == e.columns) {
    require(right <= kBlockOf<T>, "the padding must lie in the last block of a row");
    copy_run(y, x, e.rows * e.columns);
    barrier();
  } else {
    require(params.leftPad + e.columns + right <= to.pitch,
            "a padded row must not pass the next multiple of 32 B");
    require_temp(2 * tiling.tmpBuffer2Offset * sizeof(T) <= temp.GetSize());
    right = to.pitch - params.leftPad - e.columns;
    shift_rows<T>(e, to, {x, e.columns}, params.leftPad, tiling.widthTiling, temp);
    fill_lanes(to, e.rows, 0, params.leftPad, value);
  }
  fill_lanes(to.from(0, to.pitch - kBlockOf<T>), e.rows, kBlockOf<T> - right, kBlockOf<T>, value);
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
    require_temp(2 * tiling.tmpBuffer2Offset * sizeof(T) <= temp.GetSize());
    // Each row spoils the end of the one before, which therefore comes later.
    for (uint32_t row = tiling.srcHeight; row-- > 0;) {
      const uint32_t start = whole(row * columns, kBlockOf<T>);
      shift_rows<T>({1, columns}, {y[start]}, {x[row * pitch]}, row * columns - start,
                    tiling.widthTiling, temp);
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
