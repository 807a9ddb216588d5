// The registers of a vector function. They are values inside the kernel's own RegTensor and MaskReg
// objects. A timing run touches no byte of a vector, but it does compute masks. Kernels include
// this, hence C++17 and no standard library.
#pragma once

#include <cstdint>

#include "kernels/emulator/terms.h"

namespace tiletune::emu {

inline constexpr int kVectorBytes = kRepeatBytes;

// Which instruction of which vector function wrote a register.
struct Version {
  std::uint32_t function = 0;     // from 1
  std::uint32_t instruction = 0;  // within the function

  [[nodiscard]] constexpr bool is_written() const { return function != 0; }
};

struct VectorRegister {
  VectorRegister() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear the bytes

  alignas(8) unsigned char bytes[kVectorBytes];
  Version version;
  mutable std::uint32_t name = 0;  // given at its first load or store, to tell it from others
};

// One bit for each byte of a vector. A lane is on if the bit of its first byte is.
struct MaskRegister {
  static constexpr int kWordBits = 64;
  static constexpr int kWords = kVectorBytes / kWordBits;

  std::uint64_t words[kWords] = {};
  Version version;
  // No bit from here on is set, whatever the data. Both depths of run agree on it.
  std::int16_t reach_bytes = 0;
  // Then a timing run knows only the reach, and `words` holds the bits that may be set.
  bool follows_data = false;
  mutable std::uint32_t name = 0;  // as that of a vector

  [[nodiscard]] constexpr bool has(int byte) const {
    return ((words[byte / kWordBits] >> (byte % kWordBits)) & 1) != 0;
  }
  constexpr void set(int byte) {
    words[byte / kWordBits] |= std::uint64_t{1} << (byte % kWordBits);
  }

  // For a mask that does not follow data, once its bits are final.
  constexpr void settle() {
    follows_data = false;
    reach_bytes = 0;
    for (int word = 0; word < kWords; ++word) {
      if (words[word] != 0)
        reach_bytes =
            static_cast<std::int16_t>((word + 1) * kWordBits - __builtin_clzll(words[word]));
    }
  }
};

// What an unaligned access keeps of a block for the next one.
struct UnalignedRegister {
  // For loads: an address in the block that it holds.
  std::int64_t address = 0;
  Version version;
  // For stores: the function that keeps their state, and their number there.
  std::uint32_t stream_function = 0;
  std::uint32_t stream = 0;
};

struct AddressRegister {
  std::int64_t offset_bytes = 0;
};

}  // namespace tiletune::emu
