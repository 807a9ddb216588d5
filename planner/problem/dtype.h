// Element types. Kernels see this header, so it is C++17 and includes next to nothing.
#pragma once

#include <cstdint>

namespace tiletune {

enum class DType : std::uint8_t {
  kF16,
  kBf16,
  kF32,
  kI8,
  kU8,
  kI16,
  kU16,
  kI32,
  kU32,
  kI64,
  kU64,
  kBool,  // a byte that is 0 or 1
  kF64,
  kF8E4M3,
  kF8E5M2,
};

// Those that instructions tell apart.
inline constexpr DType kDTypes[]{DType::kF16,    DType::kBf16,  DType::kF32, DType::kI8,
                                 DType::kU8,     DType::kI16,   DType::kU16, DType::kI32,
                                 DType::kU32,    DType::kI64,   DType::kU64, DType::kF64,
                                 DType::kF8E4M3, DType::kF8E5M2};

constexpr int size_bytes(DType type) {
  switch (type) {
    case DType::kI8:
    case DType::kU8:
    case DType::kBool:
    case DType::kF8E4M3:
    case DType::kF8E5M2:
      return 1;
    case DType::kF16:
    case DType::kBf16:
    case DType::kI16:
    case DType::kU16:
      return 2;
    case DType::kF32:
    case DType::kI32:
    case DType::kU32:
      return 4;
    default:
      return 8;
  }
}

constexpr bool is_float(DType type) { return type <= DType::kF32 || type >= DType::kF64; }

const char* name(DType type);

}  // namespace tiletune
