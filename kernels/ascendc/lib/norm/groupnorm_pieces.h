// What GroupNorm's kernel and its host rule must agree on.
#pragma once

#include <cstdint>

namespace tiletune::ascendc::lib::norm {

// The small-shape path sums a group in pieces of this many blocks.
constexpr uint32_t small_mask_blocks(uint64_t group_floats) {
  uint32_t blocks = 8;
  while (group_floats / 8 % blocks != 0) --blocks;
  return blocks;
}

}  // namespace tiletune::ascendc::lib::norm
