// AscendC::AdjustSoftMaxRes fills the rows whose maximum has given bits, as those do that were
// masked whole.
#pragma once

#include "kernels/ascendc/lib/softmax/job.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kAdjustSoftMaxRes{"AdjustSoftMaxRes", kHalfAndFloat,
                                             kHalfAndFloat,      {},
                                             kHalfAndFloat,      "The maxima are f16 or f32 too"};

}  // namespace tiletune::ascendc::lib::softmax

namespace AscendC {

// Returns whether there was such a row. With a stepSizeMode, the maxima are packed.
template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& maxTensor,
                      uint32_t from, const T1 to, const SoftMaxShapeInfo& shape,
                      tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  using Bits = std::conditional_t<sizeof(T2) == 2, uint16_t, uint32_t>;
  const auto call = lib::enter<lib::softmax::kAdjustSoftMaxRes, T1>(site);
  lib::require(tiletune::kHalfAndFloat.has(tiletune::ascendc::dtype_of<T2>()),
               "the maxima must be f16 or f32");
  lib::require(!isDataFormatNZ || stepSizeMode == 0, "NZ takes no stepSizeMode");
  const uint32_t step = stepSizeMode == 0 ? ONE_BLK_SIZE / sizeof(T2) : 1;
  const uint32_t width = isDataFormatNZ ? lib::softmax::kPanelColumns : shape.srcK;
  bool is_found = false;
  lib::order<HardEvent::V_S>();
  lib::matrix::set_count(width);
  for (uint32_t row = 0; row < shape.srcM; ++row) {
    if (maxTensor.template ReinterpretCast<Bits>().GetValue(row * step) != static_cast<Bits>(from))
      continue;
    is_found = true;
    for (uint32_t column = 0; column < shape.srcK; column += width)
      Duplicate<T1, false>(softMaxRes[column * shape.srcM + row * width], to, MASK_PLACEHOLDER, 1,
                           1, 8);
  }
  SetMaskNorm();
  ResetMask();
  return is_found;
}

}  // namespace AscendC
