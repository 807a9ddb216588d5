// DataCopy with DataCopyEnhancedParams, which count only on the paths of the cube unit.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

enum class pad_t : uint8_t { PAD_NONE };

namespace AscendC {

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t scaleValue, uint8_t storeMode,
                         bool relu, pad_t pad, uint64_t padBits)
      : blockMode(mode),
        deqScale(scale),
        deqValue(scaleValue),
        sidStoreMode(storeMode),
        isRelu(relu),
        padMode(pad),
        padValue(padBits) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0, deqTensorAddr = 0;
};

}  // namespace AscendC

// Beside the other forms, so that only a mention of the parameters brings this header in.
namespace tiletune::ascendc::api {

template <class To, class From>
void DataCopy(const To& dst, const From& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& /*unused*/, Site site = emu::caller()) {
  DataCopy(dst, src, params, site);
}

}  // namespace tiletune::ascendc::api
