// Helpers that issue no instruction.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

inline half rounded_to_odd(float value) {
  const half nearest = value;
  const uint64_t bits = bits_of(nearest);
  if (nearest == value || __builtin_isnan(value) || bits % 2 == 1) return nearest;
  return from_bits<half>(__builtin_fabsf(nearest) < __builtin_fabsf(value) ? bits + 1 : bits - 1);
}

// It saturates, and NaN gives 0.
inline int32_t rounded_to_whole(float value, AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  const float whole = mode == RoundMode::CAST_FLOOR   ? __builtin_floorf(value)
                      : mode == RoundMode::CAST_CEIL  ? __builtin_ceilf(value)
                      : mode == RoundMode::CAST_ROUND ? __builtin_roundf(value)
                      : mode == RoundMode::CAST_TRUNC ? __builtin_truncf(value)
                                                      : __builtin_rintf(value);
  if (__builtin_isnan(whole)) return 0;
  return whole >= 0x1p31F ? INT32_MAX : whole < -0x1p31F ? INT32_MIN : static_cast<int32_t>(whole);
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

constexpr int16_t GetDataBlockSizeInBytes() { return emu::kBlockBytes; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

inline float Cast(bfloat16_t value) { return value; }
inline bfloat16_t Cast(float value) { return value; }

template <class From, class To, RoundMode kMode>
To Cast(From value) {
  static_assert(
      std::is_same_v<From, float> &&
          (std::is_same_v<To, half> ? kMode == RoundMode::CAST_ODD : std::is_same_v<To, int32_t>),
      "a scalar Cast takes a float to a half with CAST_ODD, or to an int32_t");
  core().count_arithmetic(1, 0);
  if constexpr (std::is_same_v<To, half>) {
    return rounded_to_odd(value);
  } else {
    return rounded_to_whole(value, kMode);
  }
}

template <class From, class To, RoundMode kMode>
To ScalarCast(From value) {
  return Cast<From, To, kMode>(value);
}

template <bool kFirst, class A, class B>
struct Conditional : std::conditional<kFirst, A, B> {};

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

}  // namespace tiletune::ascendc::api
