// NumericLimits.
#pragma once

#include <limits>

#include "kernels/ascendc/detail/elementwise.h"

namespace tiletune::ascendc {

template <class T>
struct LimitsOf : std::numeric_limits<T> {};

// A float of 16 bits, by the bits of its infinity.
template <class T, uint16_t kInfinity>
struct LimitsOf16 {
  static constexpr uint16_t kExponentUnit = kInfinity & -kInfinity;
  static constexpr T with(int bits) { return __builtin_bit_cast(T, static_cast<uint16_t>(bits)); }

  static constexpr T max() { return with(kInfinity - 1); }
  static constexpr T lowest() { return with(0x8000 | (kInfinity - 1)); }
  static constexpr T min() { return with(kExponentUnit); }
  static constexpr T infinity() { return with(kInfinity); }
  static constexpr T quiet_NaN() { return with(kInfinity | kExponentUnit / 2); }
  static constexpr T signaling_NaN() { return with(kInfinity | kExponentUnit / 4); }
  static constexpr T denorm_min() { return with(1); }
};
template <>
struct LimitsOf<half> : LimitsOf16<half, 0x7c00> {};
template <>
struct LimitsOf<bfloat16_t> : LimitsOf16<bfloat16_t, 0x7f80> {};

}  // namespace tiletune::ascendc

#define TILETUNE_LIMIT(Name, value)                                           \
  static constexpr T Name() { return value; }                                 \
  static void Name(Local<T> dst, uint32_t count, Site site = emu::caller()) { \
    Duplicate(dst, Name(), count, site);                                      \
  }

namespace tiletune::ascendc::api {

template <class T>
struct NumericLimits {
  TILETUNE_LIMIT(Max, LimitsOf<T>::max())
  TILETUNE_LIMIT(Lowest, LimitsOf<T>::lowest())
  TILETUNE_LIMIT(Min, LimitsOf<T>::min())
  TILETUNE_LIMIT(Infinity, LimitsOf<T>::infinity())
  TILETUNE_LIMIT(NegativeInfinity, -LimitsOf<T>::infinity())
  TILETUNE_LIMIT(QuietNaN, LimitsOf<T>::quiet_NaN())
  TILETUNE_LIMIT(SignalingNaN, LimitsOf<T>::signaling_NaN())
  TILETUNE_LIMIT(DeNormMin, LimitsOf<T>::denorm_min())
};

}  // namespace tiletune::ascendc::api

#undef TILETUNE_LIMIT
