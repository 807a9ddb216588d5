// Complex numbers, which the chips with registers have. A kernel may name them, and each call that
// takes their type is refused.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace AscendC {

template <class T>
struct Complex {
  using EleType = T;
  static constexpr const char* kUnemulatedName = "complex numbers";

  constexpr Complex(T real_part = 0, T imaginary_part = 0)
      : real(real_part), imag(imaginary_part) {}
  template <class Other, class = std::enable_if_t<std::is_arithmetic_v<Other>>>
  constexpr Complex(Other real_part) : Complex(T(real_part), 0) {}

  constexpr bool operator==(const Complex& other) const {
    return real == other.real && imag == other.imag;
  }

  T real;
  T imag;
};

}  // namespace AscendC

extern "C++" {
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
}

// By their sizes alone they would pass for integers.
namespace tiletune::ascendc {

template <>
inline DType dtype_of<complex32>() {
  core().refuse(emu::Refusal::kUnemulated, complex32::kUnemulatedName, {});
}
template <>
inline DType dtype_of<complex64>() {
  core().refuse(emu::Refusal::kUnemulated, complex64::kUnemulatedName, {});
}

}  // namespace tiletune::ascendc
