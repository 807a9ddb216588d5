// A scalar's bits as another type. The manual lacks these, but shipped kernels use them for the
// value that pads a copy.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace AscendC {

template <class T, class Bits = uint64_t>
Bits GetScalarBitcodeValue(T scalar) {
  Bits bits{};
  __builtin_memcpy(static_cast<void*>(&bits), &scalar,
                   sizeof scalar < sizeof bits ? sizeof scalar : sizeof bits);
  return bits;
}

template <class T>
half GetScalarBitcodeToHalf(T scalar) {
  return GetScalarBitcodeValue<T, half>(scalar);
}

}  // namespace AscendC
