// A set of element types. Kernels see this header, so it is C++17.
#pragma once

#include <initializer_list>

#include "planner/problem/dtype.h"

namespace tiletune {

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DType> types) {
    for (const DType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  [[nodiscard]] constexpr bool has(DType type) const {
    return (bits_ >> static_cast<unsigned>(type) & 1) != 0;
  }
  [[nodiscard]] constexpr bool is_empty() const { return bits_ == 0; }

 private:
  unsigned bits_ = 0;
};

inline constexpr TypeSet kHalfAndFloat{DType::kF16, DType::kF32};
inline constexpr TypeSet kAny16Or32{DType::kF16, DType::kBf16, DType::kF32, DType::kI16,
                                    DType::kU16, DType::kI32,  DType::kU32};

}  // namespace tiletune
