// The contents of a core's UB in a value run, with two bits of history for each byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/emulator/memory/byte_set.h"
#include "kernels/emulator/memory/span.h"

namespace tiletune::emu {

// A NaN in every float format, so that undefined data cannot pass for a result.
inline constexpr std::byte kPoison{0xff};

class UnifiedBuffer {
 public:
  // Everything becomes undefined, and holds `garbage`. Unless `place` is empty, the bytes lie
  // there.
  void reset(std::int64_t bytes, std::byte garbage, std::span<std::byte> place = {});

  [[nodiscard]] std::byte* at(std::int64_t address) { return base_ + address; }

  // Returns false if some byte was never written.
  bool note_read(const Span& span);
  // Returns false if this wipes out the whole of an earlier result that nothing has read.
  bool note_write(const Span& span);
  // Padding: defined, but nobody has to read it.
  void note_filler(Range bytes);
  void poison(Range bytes);

 private:
  std::vector<std::byte> storage_;
  std::byte* base_ = nullptr;  // on a cache line, as blocks are on the chip
  std::byte garbage_ = kPoison;
  ByteSet defined_;
  ByteSet unread_;
};

}  // namespace tiletune::emu
