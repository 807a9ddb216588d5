// What the tilings of kernels that compute in vector registers share. C++11 with no libraries.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace tiling {

// An aligned load takes no mask, so the four of an unrolled loop may read this far past a tile.
constexpr uint64_t kOverreadBytes = 1024;
// Chunks of a long row whose statistics are kept until a merge.
constexpr uint64_t kFusedList = 32;

// A kernel has its loops for powers of two. 0, which stands for no fusion, stays.
TILETUNE_SHARED inline uint32_t unroll_within(uint32_t wish, uint32_t most) {
  while (most > wish) most /= 2;
  return most;
}

}  // namespace tiling
}  // namespace tiletune
