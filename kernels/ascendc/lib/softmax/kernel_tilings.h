// The tiling functions that a kernel may call. The SoftMax family uses them itself when its tiling
// struct is empty, or is for another shape.
#pragma once

#include "kernels/ascendc/lib/softmax/parameters.h"
#include "kernels/ascendc/lib/softmax/split.h"

namespace AscendC {

struct LastAxisShapeND {
  uint32_t m, k;
};

// The space of these three is in floats.

inline bool SoftMaxTilingFunc(uint32_t workLocalSize, const SoftMaxShapeInfo& ndinfo,
                              SoftMaxTiling& softmaxTiling, uint32_t dataTypeSize1,
                              uint32_t dataTypeSize2, bool isBasicBlock = false,
                              bool isDataFormatNZ = false) {
  using namespace tiletune::ascendc::lib::softmax;
  const Extents e{ndinfo.srcM, ndinfo.srcK, dataTypeSize1, dataTypeSize2};
  Split split =
      Split::within(e, isDataFormatNZ ? 16 + e.pitch : lean_floats(e), int64_t{4} * workLocalSize);
  if (isBasicBlock && !isDataFormatNZ) split = split.as_basic_blocks();
  if (split.rows() < ndinfo.oriSrcM) split = split.in_multiples();
  softmaxTiling = split.tiling(ndinfo.oriSrcM);
  return true;
}

inline bool SoftMaxFlashTilingFunc(uint32_t workLocalSize, const LastAxisShapeND& ndinfo,
                                   SoftMaxTiling& softmaxTiling, uint32_t elementNumPerBlk,
                                   bool isUpdate = false, bool isBasicBlock = false) {
  using namespace tiletune::ascendc::lib::softmax;
  const Extents e{ndinfo.m, ndinfo.k, 32 / elementNumPerBlk};
  const int64_t floats = flash_floats(e, true) - (isUpdate ? 0 : 2 * e.block_values());
  const Split split = Split::within(e, floats, int64_t{4} * workLocalSize);
  softmaxTiling = (isBasicBlock ? split.evened() : split).tiling();
  return true;
}

inline bool SoftMaxGradTilingFunc(uint32_t workLocalSize, const LastAxisShapeND& ndinfo,
                                  SoftMaxTiling& softmaxTiling, uint32_t elementNumPerBlk,
                                  bool isFront = false, bool isBasicBlock = false,
                                  bool isDataFormatNZ = false) {
  using namespace tiletune::ascendc::lib::softmax;
  const Extents e{ndinfo.m, ndinfo.k, 32 / elementNumPerBlk};
  const Split split =
      Split::within(e, grad_floats(e, isFront && !isDataFormatNZ), int64_t{4} * workLocalSize)
          .in_multiples();
  softmaxTiling = (isBasicBlock && isFront ? split.as_basic_blocks() : split).tiling();
  return true;
}

// Its space is in bytes.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shapeInfo, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
    uint32_t localWorkSpaceSize, bool /*isUpdate*/ = false, bool isBasicBlock = false,
    bool isDataFormatNZ = false, bool isFlashOutputBrc = false) {
  using namespace tiletune::ascendc::lib::softmax;
  const Extents e{shapeInfo.srcM, shapeInfo.srcK, dataTypeSize1, dataTypeSize2};
  if (isDataFormatNZ)
    return Split::within(e, 48 + e.pitch, localWorkSpaceSize).in_multiples().tiling();
  return flash_v2_split(e, {isBasicBlock, isFlashOutputBrc}, lean_floats(e), localWorkSpaceSize)
      .tiling();
}

}  // namespace AscendC
