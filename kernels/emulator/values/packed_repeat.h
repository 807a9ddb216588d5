// One repeat of an operand with its strides undone, so that arithmetic sees plain arrays.
#pragma once

#include <array>
#include <cstring>

#include "kernels/emulator/memory/unified_buffer.h"
#include "kernels/emulator/vector/lanes.h"

namespace tiletune::emu {

// Lanes that are off keep what they held.
inline void pack(UnifiedBuffer& ub, const Strided& from, const Lanes& lanes, std::int64_t repeat,
                 std::byte* to) {
  const std::byte* base = ub.at(from.repeat_address(repeat));
  from.for_each_piece(lanes.of(repeat), [&](auto packed, auto offset, auto bytes) {
    std::memcpy(to + packed, base + offset, bytes);
  });
}

inline void unpack(UnifiedBuffer& ub, const Strided& to, const Lanes& lanes, std::int64_t repeat,
                   const std::byte* from) {
  std::byte* base = ub.at(to.repeat_address(repeat));
  to.for_each_piece(lanes.of(repeat), [&](auto packed, auto offset, auto bytes) {
    std::memcpy(base + offset, from + packed, bytes);
  });
}

struct alignas(kBlockBytes) PackedRepeat : std::array<std::byte, kRepeatBytes> {};

}  // namespace tiletune::emu
