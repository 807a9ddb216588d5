// Floats to and from the bytes of a tensor, for any count.
#pragma once

#include <bit>
#include <cstddef>
#include <span>

#include "planner/problem/dtype.h"

namespace tiletune {

// A float cannot hold every such number, so it holds the bits of an i32. Wider ones do not travel.
constexpr bool travels_as_bits(DType type) { return !is_float(type) && size_bytes(type) >= 4; }
// From a number to the float that stands for it, and back.
inline float travelling(DType type, double number) {
  return travels_as_bits(type) ? std::bit_cast<float>(static_cast<std::int32_t>(number))
                               : static_cast<float>(number);
}
inline double arrived(DType type, float element) {
  return travels_as_bits(type) ? std::bit_cast<std::int32_t>(element) : double{element};
}

// `type` is not f64, and no f8.
void encode_elements(DType type, std::span<const float> from, std::byte* to);
void decode_elements(DType type, const std::byte* from, std::span<float> to);
// To the nearest f16 or bf16. Other types leave it as it is.
float rounded_to(DType type, float value);

}  // namespace tiletune
