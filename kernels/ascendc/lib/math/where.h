// AscendC::Where and Clamp, each of whose two operands may be a tensor or a scalar. Both are in
// registers only.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kWhere{"Where", {}, {}, {}, kNumberTypes, "Also of bool"};
inline constexpr Interface kClamp{"Clamp", {}, {}, {}, kNumberTypes};

template <class T, class... Operands>
inline constexpr bool kAreOfType = ((std::is_same_v<Operands, T> ||
                                     std::is_same_v<Operands, LocalTensor<T>>)&&...);

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, class U, class S, class V>
void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition,
           uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(kAreOfType<T, U, S> && std::is_same_v<V, bool>,
                "the sources must have the type of dst, and the condition must be bool");
  const auto call = enter<kWhere, T>(site);
  in_registers({Function::kWhere, {dst, src0, src1, condition}, count});
}

struct ClampConfig {
  bool isReuseSource;
};
inline constexpr ClampConfig DEFAULT_CLAMP_CONFIG{false};

template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class U, class S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& least, const S& most,
           uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(kAreOfType<T, U, S>, "the limits must have the type of dst");
  const auto call = enter<kClamp, T>(site);
  in_registers({Function::kClamp, {dst, src, least, most}, count});
}

}  // namespace AscendC
