// One element of any type, to and from a number that holds them all exactly. The plain, slow
// route: rare casts and atomics take it, bulk arithmetic takes lane_kernels.h.
#pragma once

#include <cstddef>

#include "kernels/emulator/isa.h"

namespace tiletune::emu {

// 64 significant bits on x86-64, 113 on aarch64.
using Number = long double;

Number load_number(DType type, const std::byte* from);

struct Narrowing {
  Rounding rounding = Rounding::kRint;
  bool saturate = false;  // 16-bit floats: inf becomes the largest value, NaN becomes 0
};

// Integers clamp, and NaN gives them 0.
void store_number(DType type, Number value, Narrowing how, std::byte* to);

Number round_to_integral(Number value, Rounding rounding);

}  // namespace tiletune::emu
