// AscendC::Fma, src0 * src1 + src2, and Hypot, the root of the sum of two squares. Both are in
// registers only.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kFma{"Fma", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kHypot{"Hypot", {}, {}, {}, kFloatTypes};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

struct FmaConfig {
  bool isReuseSource;
};
inline constexpr FmaConfig DEFAULT_FMA_CONFIG{false};

template <const FmaConfig& config = DEFAULT_FMA_CONFIG, class T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         const LocalTensor<T>& src2, uint32_t count,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kFma, T>(site);
  in_registers({Function::kFma, {dst, src0, src1, src2}, count});
}

template <const FmaConfig& config = DEFAULT_FMA_CONFIG, class T>
void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         const LocalTensor<T>& src2, const LocalTensor<uint8_t>& /*sharedTmpBuffer*/,
         uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  Fma(dst, src0, src1, src2, count, site);
}

template <class T, bool isReuseSource = false>
void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kHypot, T>(site);
  in_registers({Function::kHypot, {dst, src0, src1}, count});
}
TILETUNE_FORMS_OF_TWO_SOURCES(Hypot)

}  // namespace AscendC
