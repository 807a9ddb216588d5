// AscendC::Power: dst = src0 ^ src1, of which one may be a scalar.
#pragma once

#include "kernels/ascendc/lib/math/power_floats.h"
#include "kernels/ascendc/lib/math/power_integers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kPower{"Power",
                                  {DType::kF16, DType::kF32, DType::kI32},
                                  {DType::kF16, DType::kF32, DType::kI32},
                                  {},
                                  {DType::kF16, DType::kF32, DType::kI32}};

template <class T>
void raise_to_power(const LocalTensor<T>& dst, const PowerOperand<T>& base,
                    const PowerOperand<T>& exponent, const LocalTensor<uint8_t>& temp,
                    uint32_t count, Site site) {
  const auto call = enter<kPower, T>(site);
  if constexpr (std::is_same_v<T, int32_t>) {
    IntegerPower<T>(base, exponent, temp).run(dst, count);
  } else if constexpr (kHalfAndFloat.has(dtype_of<T>())) {
    FloatPower<T>(base, exponent, temp).run(dst, count);
  }
}

}  // namespace tiletune::ascendc::lib

// Without a count, it is the size of the source `sized`.
#define TILETUNE_POWER_FORMS(Name, Base, Exponent, sized)                                      \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                 \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,                       \
            tiletune::emu::Site site = tiletune::emu::caller()) {                              \
    tiletune::ascendc::lib::raise_to_power<T>(dst, src0, src1, sharedTmpBuffer, count, site);  \
  }                                                                                            \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                 \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                                       \
            tiletune::emu::Site site = tiletune::emu::caller()) {                              \
    Name<T>(dst, src0, src1, sharedTmpBuffer, sized.GetSize(), site);                          \
  }                                                                                            \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1, uint32_t count, \
            tiletune::emu::Site site = tiletune::emu::caller()) {                              \
    Name<T>(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count, site);             \
  }                                                                                            \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                 \
            tiletune::emu::Site site = tiletune::emu::caller()) {                              \
    Name<T>(dst, src0, src1, sized.GetSize(), site);                                           \
  }

namespace AscendC {

TILETUNE_POWER_FORMS(Power, LocalTensor<T>, LocalTensor<T>, src0)
TILETUNE_POWER_FORMS(Power, LocalTensor<T>, T, src0)
TILETUNE_POWER_FORMS(Power, T, LocalTensor<T>, src1)

}  // namespace AscendC

#undef TILETUNE_POWER_FORMS
