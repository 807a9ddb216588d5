// A mask has one bit for each byte, and lane kernels want one for each lane.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/emulator/registers/register.h"

namespace tiletune::emu::arithmetic {

using Bits = std::array<std::uint64_t, MaskRegister::kWords>;
inline constexpr int kWordBits = MaskRegister::kWordBits;

constexpr bool has_bit(const Bits& bits, int index) {
  return (bits[index / kWordBits] >> index % kWordBits & 1) != 0;
}
constexpr void set_bit(Bits& bits, int index, bool on = true) {
  bits[index / kWordBits] |= std::uint64_t{on} << index % kWordBits;
}

constexpr Bits lowest_bits(int count) {
  Bits bits{};
  for (std::uint64_t& word : bits) {
    if (count > 0) word = count >= kWordBits ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
    count -= kWordBits;
  }
  return bits;
}

// In one word of a mask, the bits that count for lanes of this width.
constexpr std::uint64_t lane_starts(int lane_bytes) {
  return lane_bytes == 1   ? ~std::uint64_t{0}
         : lane_bytes == 2 ? 0x5555555555555555
         : lane_bytes == 4 ? 0x1111111111111111
                           : 0x0101010101010101;
}

inline Bits bits_in(const MaskRegister& mask) { return std::to_array(mask.words); }

inline bool is_all_on(const MaskRegister& mask, int lane_bytes) {
  const auto& [a, b, c, d] = mask.words;
  return (~(a & b & c & d) & lane_starts(lane_bytes)) == 0;
}

// Every `step`th bit, from the `first`, which is less than the step.
Bits thinned(Bits bits, int step, int first = 0);
// The reverse: each of the lowest bits, and then `step` - 1 zeros.
Bits spaced(Bits bits, int step);

// Sets a mask that follows data. `bound` has the bits that may be set, and is all that a timing run
// knows of it.
void set_data_mask(MaskRegister& mask, const Bits& bits, const Bits& bound, Version version);
// The bits that may be set, which both depths of run agree on.
inline Bits bound_of(const MaskRegister& mask) {
  return mask.follows_data ? lowest_bits(mask.reach_bytes) : bits_in(mask);
}

}  // namespace tiletune::emu::arithmetic
