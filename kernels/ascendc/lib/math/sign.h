// AscendC::Sign, as x / |x| in the input's own type.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kSign{"Sign",
                                 kHalfAndFloat,
                                 kHalfAndFloat,
                                 {},
                                 {DType::kF16, DType::kF32, DType::kI64},
                                 "In place only on v350"};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kSign, T>(site);
  if (lib::uses_registers()) return lib::in_registers({lib::Function::kSign, {dst, src}, count});
  lib::math::require_apart(dst, src);
  const auto least_positive = static_cast<T>(sizeof(T) == 2 ? 0x1p-24F : 0x1p-149F);
  lib::in_passes<T>(sharedTmpBuffer, count, kSignCopies, false, [&](const lib::Pass& pass) {
    const LocalTensor<T> bounded = pass.slot<T>(0), size = pass.slot<T>(1);
    Mins(bounded, src[pass.first], static_cast<T>(1), pass.count);
    lib::barrier();
    Maxs(bounded, bounded, static_cast<T>(-1), pass.count);
    lib::barrier();
    Adds(bounded, bounded, static_cast<T>(0), pass.count);  // -0 becomes 0
    lib::barrier();
    Abs(size, bounded, pass.count);
    lib::barrier();
    Maxs(size, size, least_positive, pass.count);
    lib::barrier();
    Div(dst[pass.first], bounded, size, pass.count);
    lib::barrier();
  });
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Sign)

}  // namespace AscendC
