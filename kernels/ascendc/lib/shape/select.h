// The library's AscendC::Select, which used to be SelectWithBytesMask.
#pragma once

#include "kernels/ascendc/lib/shape/byte_masks.h"

namespace AscendC {
struct SelectWithBytesMaskShapeInfo {
  SelectWithBytesMaskShapeInfo() {}  // as the vendor's, it cannot be initialised from a list
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kSelectWithBytesMask{
    "SelectWithBytesMask",
    kHalfAndFloat,
    kHalfAndFloat,
    {},
    kHalfAndFloat,
    "Also Select with a shape. The mask is bool or integers of up to 32 bits"};

template <class T, class U>
void select_by_bytes(const LocalTensor<T>& y, const LocalTensor<T>& x, T other,
                     const LocalTensor<U>& mask, CMPMODE keeps_x, const LocalTensor<uint8_t>& temp,
                     const SelectWithBytesMaskShapeInfo& info, Site site) {
  const auto call = enter<kSelectWithBytesMask, T>(site);
  static_assert(std::is_integral_v<U> && sizeof(U) <= 4, "the mask must be bool or integers");
  if (uses_registers()) {
    const bool is_first = keeps_x == CMPMODE::EQ;
    require(info.srcLastAxis <= info.maskLastAxis,
            "a row of the mask must not be shorter than the source's");
    return in_registers({Function::kSelectBytes,
                         {y, is_first ? Argument(x) : other, is_first ? Argument(other) : x, mask,
                          info.maskLastAxis},
                         info.srcLastAxis,
                         info.firstAxis});
  }
  using Flag = std::conditional_t<sizeof(U) == 1, uint8_t, tiles::Bits<U>>;
  const uint32_t count = info.firstAxis * info.srcLastAxis;
  const uint32_t most_bytes = 2 * tiles::padded(count < 256 ? 256 : count, 32) + 512;
  tiles::MaskedChoice<T, Flag>{y, x, other, {tiles::as<Flag>(mask), info.maskLastAxis}, keeps_x}
      .run({info.firstAxis, info.srcLastAxis}, temp, most_bytes);
  ResetMask();
}

}  // namespace tiletune::ascendc::lib

#define TILETUNE_SELECT(Name)                                                                    \
  template <class T, class U, bool isReuseMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1,                       \
            const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,             \
            const SelectWithBytesMaskShapeInfo& info,                                            \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                \
    tiletune::ascendc::lib::select_by_bytes(dst, src0, src1, mask, CMPMODE::EQ, sharedTmpBuffer, \
                                            info, site);                                         \
  }                                                                                              \
  template <class T, class U, bool isReuseMask = true>                                           \
  void Name(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1,                       \
            const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,             \
            const SelectWithBytesMaskShapeInfo& info,                                            \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                \
    tiletune::ascendc::lib::select_by_bytes(dst, src1, src0, mask, CMPMODE::NE, sharedTmpBuffer, \
                                            info, site);                                         \
  }

namespace AscendC {
TILETUNE_SELECT(SelectWithBytesMask)
}  // namespace AscendC

// Beside the basic Select, which one in AscendC itself would hide. A kernel gets this header for
// naming the shape's struct, so the basic call alone does not bring it.
namespace tiletune::ascendc::api {
TILETUNE_SELECT(Select)
}  // namespace tiletune::ascendc::api

#undef TILETUNE_SELECT
