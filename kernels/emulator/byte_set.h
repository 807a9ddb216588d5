// A set of UB's bytes. It keeps a bit for each byte only in pages that are partly in the set, so
// long ranges cost no more than short ones.
#pragma once

#include <array>
#include <cstdint>

#include "planner/arithmetic.h"

namespace tiletune::emu {

class ByteSet {
 public:
  void clear();
  void assign(Range bytes, bool member);
  [[nodiscard]] bool contains(Range bytes);

 private:
  static constexpr std::int64_t kPageBytes = 4096;
  static constexpr std::size_t kPages = 65;  // the largest UB, and the byte after it
  enum class Page : std::uint8_t { kEmpty, kFull, kMixed };

  void assign_within_page(Range bytes, bool member);

  std::array<Page, kPages> pages_{};
  std::array<std::uint64_t, kPages * kPageBytes / 64> words_{};  // valid in mixed pages
};

}  // namespace tiletune::emu
