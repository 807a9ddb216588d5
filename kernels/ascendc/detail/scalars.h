// Helpers that issue no instruction.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc::api {

constexpr int16_t GetDataBlockSizeInBytes() { return emu::kBlockBytes; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

inline float Cast(bfloat16_t value) { return value; }
inline bfloat16_t Cast(float value) { return value; }

template <bool kFirst, class A, class B>
struct Conditional : std::conditional<kFirst, A, B> {};

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

namespace Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same,
    std::is_same_v;
}  // namespace Std

}  // namespace tiletune::ascendc::api
