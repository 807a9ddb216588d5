// The extents that are worth a run along one line.
#pragma once

#include <set>

#include "tuner/check/line.h"

namespace tiletune::check {

// Beyond it a sweep only looks for overflows. It fills the UB of every core several times.
inline constexpr std::int64_t kMostSweptElements = 1 << 24;

enum class Density { kSparse, kDense };

struct Landmarks {
  std::int64_t cores;
  std::vector<std::int64_t> buffer_elements;  // of the kernel, at the start
};

// A few elements, sizes around the powers of two and the core count, some seeded ones, and both
// sides of each place where the host code changes its ways.
std::set<std::int64_t> extents_to_try(Line& line, Density density, const Landmarks& landmarks);

// From `least` to `most`, each order of magnitude as likely as another.
std::int64_t seeded_extent(std::uint64_t draw, std::int64_t least, std::int64_t most);

}  // namespace tiletune::check
