// AscendC::Power: dst = src0 ^ src1, of which one may be a scalar.
#pragma once

#include "kernels/ascendc/lib/math/power_floats.h"
#include "kernels/ascendc/lib/math/power_integers.h"

namespace AscendC {

enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
  PowerAlgo algo = PowerAlgo::INTRINSIC;
};
inline constexpr PowerConfig defaultPowerConfig{};

}  // namespace AscendC

namespace tiletune::ascendc::lib {

inline constexpr Interface kPower{"Power",
                                  {DType::kF16, DType::kF32, DType::kI32},
                                  {DType::kF16, DType::kF32, DType::kI32},
                                  {},
                                  {DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8,
                                   DType::kI16, DType::kU16, DType::kI32, DType::kU32},
                                  "bf16 only with DOUBLE_FLOAT_TECH"};

template <class T>
void raise_to_power(const LocalTensor<T>& dst, const PowerOperand<T>& base,
                    const PowerOperand<T>& exponent, const LocalTensor<uint8_t>& temp,
                    uint32_t count, PowerAlgo algorithm, Site site) {
  const auto call = enter<kPower, T>(site);
  const bool is_fine = algorithm == PowerAlgo::DOUBLE_FLOAT_TECH;
  require(!is_fine || (uses_registers() && kFloatTypes.has(dtype_of<T>())),
          "DOUBLE_FLOAT_TECH is for floats, on a chip with vector registers");
  require(is_fine || dtype_of<T>() != DType::kBf16, "bf16 needs DOUBLE_FLOAT_TECH");
  // With that, the vendor's keeps three floats for each element of a round.
  if (uses_registers())
    return in_registers({Function::kPower,
                         {dst, base.argument(), exponent.argument()},
                         count,
                         1,
                         count,
                         temp,
                         is_fine ? 12U * (count < 8 ? count : 8) : 0});
  if constexpr (std::is_same_v<T, int32_t>) {
    IntegerPower<T>(base, exponent, temp).run(dst, count);
  } else if constexpr (kHalfAndFloat.has(dtype_of<T>())) {
    FloatPower<T>(base, exponent, temp).run(dst, count);
  }
}

}  // namespace tiletune::ascendc::lib

// Without a count, it is the size of the source `sized`.
#define TILETUNE_POWER_FORMS(Name, Base, Exponent, sized)                                          \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>   \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                     \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,                           \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    tiletune::ascendc::lib::raise_to_power<T>(dst, src0, src1, sharedTmpBuffer, count,             \
                                              config.algo, site);                                  \
  }                                                                                                \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>   \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                     \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                                           \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src0, src1, sharedTmpBuffer, sized.GetSize(), site);       \
  }                                                                                                \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>   \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1, uint32_t count,     \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count, \
                                   site);                                                          \
  }                                                                                                \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>   \
  void Name(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,                     \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, config>(dst, src0, src1, sized.GetSize(), site);                        \
  }

namespace AscendC {

TILETUNE_POWER_FORMS(Power, LocalTensor<T>, LocalTensor<T>, src0)
TILETUNE_POWER_FORMS(Power, LocalTensor<T>, T, src0)
TILETUNE_POWER_FORMS(Power, T, LocalTensor<T>, src1)

}  // namespace AscendC

#undef TILETUNE_POWER_FORMS
