// Floats to and from the bytes of a tensor, for any count.
#pragma once

#include <cstddef>
#include <span>

#include "planner/problem/dtype.h"

namespace tiletune {

// `type` has at most 32 bits. An i32 keeps its bits, and a narrower integer its value.
void encode_elements(DType type, std::span<const float> from, std::byte* to);
void decode_elements(DType type, const std::byte* from, std::span<float> to);
// To the nearest f16 or bf16. Other types leave it as it is.
float rounded_to(DType type, float value);

}  // namespace tiletune
