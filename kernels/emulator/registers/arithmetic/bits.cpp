#include "kernels/emulator/registers/arithmetic/bits.h"

#include <algorithm>

namespace tiletune::emu::arithmetic {
namespace {

// Runs of 1, 2, 4 and more bits, with gaps as long.
constexpr std::array<std::uint64_t, 6> kRuns{0x5555555555555555, 0x3333333333333333,
                                             0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                             0x0000ffff0000ffff, 0x00000000ffffffff};

std::uint64_t even_bits(std::uint64_t word) {
  word &= kRuns[0];
  for (int i = 1; i < 6; ++i) word = (word | word >> (1 << (i - 1))) & kRuns[i];
  return word;
}

std::uint64_t to_even_bits(std::uint64_t word) {
  word &= kRuns[5];
  for (int i = 4; i >= 0; --i) word = (word | word << (1 << i)) & kRuns[i];
  return word;
}

}  // namespace

Bits thinned(Bits bits, int step, int first) {
  for (std::uint64_t& word : bits) word >>= first;
  for (; step > 1; step /= 2) {
    bits = {even_bits(bits[0]) | even_bits(bits[1]) << 32,
            even_bits(bits[2]) | even_bits(bits[3]) << 32, 0, 0};
  }
  return bits;
}

Bits spaced(Bits bits, int step) {
  for (; step > 1; step /= 2) {
    bits = {to_even_bits(bits[0]), to_even_bits(bits[0] >> 32), to_even_bits(bits[1]),
            to_even_bits(bits[1] >> 32)};
  }
  return bits;
}

void set_data_mask(MaskRegister& mask, const Bits& bits, const Bits& bound, Version version) {
  std::ranges::copy(bound, mask.words);
  mask.settle();
  std::ranges::copy(bits, mask.words);
  mask.follows_data = true;
  mask.version = version;
}

}  // namespace tiletune::emu::arithmetic
