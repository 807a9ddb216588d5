// AscendC::DropOut, by a mask of bytes or of bits.
#pragma once

#include "kernels/ascendc/lib/shape/byte_masks.h"

namespace AscendC {

struct DropOutShapeInfo {
  DropOutShapeInfo() {}  // as the vendor's, it cannot be initialised from a list
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// The values of dropOutMode, beside 0 for a guess from the shape.
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kDropOut{
    "DropOut", kHalfAndFloat, kHalfAndFloat,
    {},        kFloatTypes,   "It may pack a mask of bits whose rows have gaps"};

namespace tiles {

inline uint32_t dropout_mode_of(const DropOutShapeInfo& info) {
  if (info.srcLastAxis < info.maskLastAxis) return DROPOUT_MODE_BYTE_MISALIGN;
  if (info.srcLastAxis == info.maskLastAxis) return DROPOUT_MODE_BYTE_ALIGN;
  return info.srcLastAxis == 8 * info.maskLastAxis ? DROPOUT_MODE_BIT_ALIGN
                                                   : DROPOUT_MODE_BIT_MISALIGN;
}

template <class T>
void drop_by_bits(const LocalTensor<T>& y, const LocalTensor<T>& x, const Rows<uint8_t>& mask,
                  Extent e) {
  bool is_packed = e.rows == 1 || 8 * mask.pitch == e.columns;
  require(is_packed || (mask.pitch % ONE_BLK_SIZE == 0 && e.columns % kBlockOf<T> == 0),
          "the rows of the source and of a mask with gaps must be multiples of 32 B");
  if (!is_packed && chip().gather_mask_rows && e.columns % 16 == 0) {
    const LocalTensor<uint16_t> words = as<uint16_t>(mask.first);
    uint64_t kept = 0;
    GatherMask(words, words, uint8_t{7}, true, e.columns / 16,
               GatherMaskParams(1, e.rows, mask.row_stride(), 0), kept);
    barrier();
    is_packed = true;
  }
  if (is_packed) e = {1, e.rows * e.columns};
  for (uint32_t row = 0; row < e.rows; ++row)
    Select(y[row * e.columns], mask.at(row, 0), x[row * e.columns], T(0),
           SELMODE::VSEL_TENSOR_SCALAR_MODE, e.columns);
  barrier();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
             const LocalTensor<uint8_t>& maskLocal, const LocalTensor<uint8_t>& sharedTmpBuffer,
             const float keepProb, const DropOutShapeInfo& info,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kDropOut, T>(site);
  require(keepProb > 0, "keepProb must be positive");
  const uint32_t mode = dropOutMode != 0 ? dropOutMode : tiles::dropout_mode_of(info);
  const tiles::Extent e{info.firstAxis, info.srcLastAxis};
  const uint32_t count = e.rows * e.columns;
  const uint32_t pitch = mode == DROPOUT_MODE_BYTE_ALIGN ? e.columns : info.maskLastAxis;
  if (uses_registers()) {
    const T factor = T(1 / keepProb);
    if (mode <= DROPOUT_MODE_BYTE_ALIGN)
      return in_registers({Function::kSelectBytes,
                           {dstLocal, T(0), srcLocal, maskLocal, pitch, factor},
                           e.columns,
                           e.rows});
    const tiles::Extent runs = mode == DROPOUT_MODE_BIT_ALIGN ? tiles::Extent{1, count} : e;
    return in_registers({Function::kSelectBits,
                         {dstLocal, srcLocal, maskLocal, pitch, factor},
                         runs.columns,
                         runs.rows});
  }
  if (mode <= DROPOUT_MODE_BYTE_ALIGN) {
    tiles::MaskedChoice<T, uint8_t>{dstLocal,           srcLocal,    T(0),
                                    {maskLocal, pitch}, CMPMODE::NE, sizeof(T) == 2}
        .run(e, sharedTmpBuffer, count < 64 ? 512 : 8 * count);
  } else {
    tiles::drop_by_bits(dstLocal, srcLocal, {maskLocal, pitch},
                        mode == DROPOUT_MODE_BIT_ALIGN ? tiles::Extent{1, count} : e);
  }
  Muls(dstLocal, dstLocal, T(1 / keepProb), count);
  barrier();
  ResetMask();
}

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal,
             const LocalTensor<uint8_t>& maskLocal, const float keepProb,
             const DropOutShapeInfo& info, tiletune::emu::Site site = tiletune::emu::caller()) {
  DropOut<T, isInitBitMode, dropOutMode>(
      dstLocal, srcLocal, maskLocal, tiletune::ascendc::lib::stack_buffer(), keepProb, info, site);
}

}  // namespace AscendC
