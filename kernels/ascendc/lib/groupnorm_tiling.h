// What the host hands to AscendC::GroupNorm. C++11 with no libraries, and in a namespace of ours,
// since exports hold a copy that must stand beside the toolkit's own struct. Such a copy can meet
// this file in the emulator, which `#pragma once` would not notice.
#ifndef TILETUNE_GROUPNORM_TILING_H
#define TILETUNE_GROUPNORM_TILING_H

#include <cstdint>

namespace tiletune {
namespace vendor {

// The names are the vendor's. Sizes and positions count floats.
struct GroupNormTiling {
  uint32_t n, c, hw, g, d, hwAlignSize, dhwAlignSize, inputXSize, meanVarSize, numberOfTmpBuf;
  uint32_t meanTmpTensorPos, meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize;
  uint32_t tmpBufSize, oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos;
  uint32_t loopRound, inputRoundSize, inputTailSize, inputTailPos;
  uint32_t meanVarRoundSize, meanVarTailSize, meanVarTailPos, bshCurLength, bsCurLength;
  float factor;
  bool smallShape;
};
static_assert(sizeof(GroupNormTiling) == 120, "the vendor's kernel reads these bytes");

// The small-shape path sums a group in pieces of this many blocks.
constexpr uint32_t small_mask_blocks(uint64_t group_floats, uint32_t blocks = 8) {
  return group_floats / 8 % blocks == 0 ? blocks : small_mask_blocks(group_floats, blocks - 1);
}

}  // namespace vendor
}  // namespace tiletune

#endif
