// Signed 4-bit integers. One alone takes a byte, but a tensor packs two into each, the first into
// the low half.
#pragma once

#include "kernels/ascendc/detail/language.h"

namespace AscendC {

struct int4b_t {
  int4b_t() = default;
  constexpr int4b_t(int32_t value) : storage(value & 15) {}
  constexpr int4b_t(uint32_t value) : storage(value & 15) {}
  constexpr operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }

  uint8_t storage;
};

}  // namespace AscendC

namespace tiletune::ascendc {

template <class T>
inline constexpr bool kIsInt4 = std::is_same_v<std::remove_cv_t<T>, AscendC::int4b_t>;

// What so many elements of a tensor take, rounded down.
template <class T>
constexpr std::uint64_t packed_bytes(std::uint64_t elements) {
  return kIsInt4<T> ? elements / 2 : elements * sizeof(T);
}

// Both take the byte that holds element `index`.
constexpr AscendC::int4b_t nibble_of(AscendC::int4b_t byte, std::uint64_t index) {
  return byte.storage >> index % 2 * 4;
}
constexpr AscendC::int4b_t with_nibble(AscendC::int4b_t byte, std::uint64_t index,
                                       AscendC::int4b_t value) {
  byte.storage =
      static_cast<std::uint8_t>(index % 2 == 0 ? (byte.storage & 0xf0) | value.storage
                                               : (byte.storage & 15) | value.storage << 4);
  return byte;
}

}  // namespace tiletune::ascendc
