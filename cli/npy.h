// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "planner/problem.h"

namespace tiletune::cli {

struct NpyArray {
  Shape shape;
  std::vector<float> values;  // in plain order, whatever the file's
};

// Takes floats and integers of either byte order. Throws InputError, naming `origin`. If i32 is
// wanted, the values are floats with the same bits.
NpyArray parse_npy(std::string_view bytes, std::string_view origin, DType wanted = DType::kF32);

// bf16 travels as f32.
std::string npy_bytes(const Shape& shape, DType type, std::span<const float> values);

}  // namespace tiletune::cli
