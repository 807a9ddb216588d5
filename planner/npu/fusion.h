// The knobs `fuse` and `unroll` in a space, and the least time of arithmetic in registers.
#pragma once

#include "planner/search/axes.h"

namespace tiletune {

// The same tilings with fuse=1, and each power of two up to `most` as their `unroll`.
Family fused_family(Family in_memory, std::int64_t usual_unroll, std::int64_t most_unroll);

// 0 unless the knobs ask for fusion.
std::uint32_t unroll_of(const Fields& knobs);

// What each vector goes through.
struct FusedSteps {
  std::vector<RegisterCost> arithmetic{};
  int casts = 0;
  int accesses = 0;  // loads and stores
};

// No vector function is faster.
double fused_cycles(const Device& device, const FusedSteps& steps);

}  // namespace tiletune
