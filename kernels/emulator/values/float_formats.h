// The two 16-bit float formats, one value at a time. Kernels include this, hence C++17.
#pragma once

#include <cstdint>

namespace tiletune::emu {

template <int kFractionBits>
struct Float16Format {
  static constexpr int kBias = (1 << (14 - kFractionBits)) - 1;
  static constexpr std::uint32_t kSign = 0x8000;
  static constexpr std::uint32_t kInfinity = 0x7fffU >> kFractionBits << kFractionBits;

  /// Nearest value, ties to even, in one step. Overflow gives infinity; NaN stays NaN.
  static constexpr std::uint16_t encode(double value) {
    constexpr std::uint64_t kOne = 1;
    const auto bits = __builtin_bit_cast(std::uint64_t, value);
    const auto sign = static_cast<std::uint32_t>(bits >> 48) & kSign;
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + kBias;
    if (__builtin_isnan(value)) {
      return static_cast<std::uint16_t>(sign | kInfinity | 1U << (kFractionBits - 1));
    }
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return static_cast<std::uint16_t>(sign);
    const std::uint64_t significand = (bits & ((kOne << 52) - 1)) | kOne << 52;
    const std::uint64_t rounded =
        (significand + (kOne << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    // The leading one, and any carry out of it, add themselves to the exponent.
    const std::uint64_t magnitude =
        (static_cast<std::uint64_t>(exponent < 1 ? 0 : exponent - 1) << kFractionBits) + rounded;
    return static_cast<std::uint16_t>(sign | (magnitude < kInfinity ? magnitude : kInfinity));
  }

  /// Exact.
  static constexpr float decode(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & ~kSign;
    std::uint32_t wide = magnitude << (23 - kFractionBits);
    if (magnitude >= kInfinity) {
      wide |= 0x7f800000U;
    } else {
      // Multiplying moves the bias and normalises a subnormal in one go.
      constexpr auto kRebias = __builtin_bit_cast(float, std::uint32_t{254 - kBias} << 23);
      wide = __builtin_bit_cast(std::uint32_t, __builtin_bit_cast(float, wide) * kRebias);
    }
    return __builtin_bit_cast(float, wide | (bits & kSign) << 16);
  }
};

using HalfFormat = Float16Format<10>;
using Bfloat16Format = Float16Format<7>;

}  // namespace tiletune::emu
