// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <vector>

#include "planner/problem/problem.h"

namespace tiletune {

struct NpyArray {
  Shape shape;
  std::vector<std::byte> bytes;  // in plain order, whatever the file's
};

// Takes floats and integers of either byte order, and converts them to `wanted`. For a type that
// NumPy lacks, integers or raw bytes of its size are its bits. Throws InputError, naming `origin`,
// also for a value that `wanted` does not hold.
NpyArray parse_npy(std::string_view bytes, std::string_view origin, DType wanted);

// The same from a file, which must hold the named tensor's shape.
std::vector<std::byte> read_npy(const std::string& path, std::string_view tensor, DType type,
                                const Shape& shape);

// What a file holds. Throws InputError.
struct NpyKind {
  Shape shape;
  std::string type;  // as NumPy writes it, without the byte order: "f4", "b1"
};
NpyKind kind_of_npy(const std::string& path);

// Types that NumPy lacks travel as f32.
std::string npy_bytes(const NpyArray& array, DType type, bool holds_bools = false);

}  // namespace tiletune
