// The bytes that an access touches, as evenly spaced runs. Every operand and every transfer is a
// handful of these, so checks cost the same whatever the tensor's length.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"

namespace tiletune::emu {

struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;  // of the last run
  std::int64_t run_bytes = 0;
  std::int64_t pitch_bytes = 0;  // 0: one unbroken run

  static constexpr Span dense(std::int64_t begin, std::int64_t bytes) {
    return {begin, begin + bytes, bytes, 0};
  }

  static constexpr Span strided(std::int64_t begin, std::int64_t run_bytes,
                                std::int64_t pitch_bytes, std::int64_t runs) {
    const std::int64_t extent = (runs - 1) * pitch_bytes + run_bytes;
    if (runs == 1 || pitch_bytes <= run_bytes) return dense(begin, extent);
    return {begin, begin + extent, run_bytes, pitch_bytes};
  }

  [[nodiscard]] constexpr Range hull() const { return {begin, end}; }

  template <class Visitor>
  void for_each_run(Visitor visit) const {
    const std::int64_t step = pitch_bytes == 0 ? run_bytes : pitch_bytes;
    for (std::int64_t at = begin; at < end; at += step) visit(Range{at, at + run_bytes});
  }

  // The first run that ends after `address`, which must lie before `end`.
  [[nodiscard]] constexpr Range run_after(std::int64_t address) const {
    const std::int64_t past_first = address - begin - run_bytes;
    const std::int64_t at =
        past_first < 0 ? begin : begin + (past_first / pitch_bytes + 1) * pitch_bytes;
    return {at, at + run_bytes};
  }

  // Exact: interleaved runs do not overlap.
  [[nodiscard]] constexpr bool overlaps(const Span& other) const {
    if (!hull().overlaps(other.hull())) return false;
    if (pitch_bytes == other.pitch_bytes) {
      if (pitch_bytes == 0) return true;
      const Span& earlier = begin < other.begin ? *this : other;
      const Span& later = begin < other.begin ? other : *this;
      // The hulls overlap, so `earlier` has the run in whose period `later` starts. If that is a
      // gap, it has the next run too.
      const std::int64_t offset = (later.begin - earlier.begin) % pitch_bytes;
      return offset < earlier.run_bytes || offset + later.run_bytes > pitch_bytes;
    }
    const std::int64_t stop = std::min(end, other.end);
    for (std::int64_t at = std::max(begin, other.begin); at < stop;) {
      const Range mine = run_after(at);
      const Range theirs = other.run_after(at);
      if (mine.overlaps(theirs)) return true;
      at = std::max(mine.begin, theirs.begin);
    }
    return false;
  }

  friend constexpr auto operator<=>(const Span&, const Span&) = default;
};

}  // namespace tiletune::emu
