// A set of UB's bytes. It keeps a bit for each byte only in pages that are partly in the set, so
// long ranges cost no more than short ones.
#pragma once

#include <array>
#include <cstdint>

#include "base/arithmetic.h"

namespace tiletune::emu {

class ByteSet {
 public:
  static constexpr std::int64_t kBytes = 256 << 10;  // of the largest UB

  void clear() { full_ = mixed_ = 0; }
  void assign(Range bytes, bool member);
  [[nodiscard]] bool contains(Range bytes);

 private:
  static constexpr std::int64_t kPageBytes = kBytes / 64;

  void assign_within_page(Range bytes, bool member);

  // A bit for each page. One that is in neither is empty.
  std::uint64_t full_ = 0;
  std::uint64_t mixed_ = 0;
  std::array<std::uint64_t, kBytes / 64> words_{};  // valid in mixed pages
};

}  // namespace tiletune::emu
