#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace tiletune {

// For a >= 0 and b > 0.
constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return a / b + (a % b != 0 ? 1 : 0);
}
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }
constexpr std::int64_t round_down(std::int64_t a, std::int64_t b) { return a / b * b; }

// For knobs and tiling fields, whose range has been checked.
constexpr std::uint32_t u32(std::int64_t number) { return static_cast<std::uint32_t>(number); }
constexpr std::int64_t i64(std::uint64_t number) { return static_cast<std::int64_t>(number); }

constexpr std::optional<std::int64_t> checked_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return std::nullopt;
  return product;
}

// The half-open range [begin, end).
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] constexpr std::int64_t size() const { return end - begin; }
  [[nodiscard]] constexpr bool overlaps(Range other) const {
    return begin < other.end && other.begin < end;
  }
  friend constexpr auto operator<=>(Range, Range) = default;
};

}  // namespace tiletune
