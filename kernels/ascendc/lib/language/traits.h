// Questions about types that the vendor's headers answer for their own use, and kernels ask too.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace AscendC {

template <class T>
using PrimT = T;

using TrueType = std::true_type;
using FalseType = std::false_type;

template <class T, class... Supported>
constexpr bool SupportType() {
  return (std::is_same_v<T, Supported> || ...);
}

template <class T, int... kSizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == kSizes) || ...);
}

template <class T>
struct SizeOfBits {
  static constexpr uint32_t value = std::is_same_v<T, int4b_t> ? 4 : 8 * sizeof(T);
};

template <bool kFirst, bool kSecond, class Both, class First, class Second, class Neither>
struct ConditionalMulti : std::conditional<kFirst, std::conditional_t<kSecond, Both, First>,
                                           std::conditional_t<kSecond, Second, Neither>> {};

}  // namespace AscendC
