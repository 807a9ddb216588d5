// The host side of BatchNorm.
#pragma once

#include "kernels/ascendc/host/norm/rows.h"

namespace tiletune::ascendc::host {

// B rows of S * H features. A round takes some features of all rows, and keeps them three times.
struct Batch {
  int64_t rows, features;
  bool is_narrow;
  bool basic_block;

  static Batch of(const Query& q, bool basic_block) {
    return {q.dims[0], q.elements() / q.dims[0], q.is_narrow(), basic_block};
  }
  static Batch of(const ge::Shape& padded, const ge::Shape& original, uint32_t type_bytes,
                  bool basic_block) {
    return {original.GetDim(0), padded.GetDim(1) * padded.GetDim(2), type_bytes == 2, basic_block};
  }

  [[nodiscard]] int64_t block_elements() const { return is_narrow ? 16 : 8; }
  [[nodiscard]] int64_t grain() const { return basic_block ? 64 : block_elements(); }

  // The vendor's size query does not ask for whole blocks, but its tiling does.
  [[nodiscard]] TempNeed sizes() const {
    if (basic_block && (features % 64 != 0 || rows % 8 != 0))
      return refused(
          "basic_block needs a batch in multiples of 8, and the other axes together in multiples "
          "of 64");
    const int64_t moments = 8 * up(features, 8);
    return {12 * rows * grain() + moments, 12 * up(rows * features, 8) + moments};
  }
  [[nodiscard]] TempNeed need() const {
    if (features % block_elements() == 0) return sizes();
    return refused("its last two axes together must be a multiple of 32 B");
  }
};

inline TempNeed batchnorm_need(const Query& q, bool basic_block) {
  return Batch::of(q, basic_block).need();
}

// All zeros if the vendor refuses.
inline AscendC::tiling::BatchNormTiling batchnorm_tiling(const Batch& batch, int64_t budget_bytes) {
  const TempNeed need = batch.need();
  if (need.refusal != nullptr || budget_bytes < need.min_bytes || batch.rows <= 0 ||
      batch.features <= 0)
    return {};
  const int64_t moments = batch.is_narrow ? 2 * batch.features : 0;
  const int64_t fitting = floats_beside(moments, budget_bytes) / 3 / batch.rows;
  const int64_t width = std::min(batch.features, fitting / batch.grain() * batch.grain());
  AscendC::tiling::BatchNormTiling t;
  t.originalBLength = field(batch.rows);
  t.meanVarSize = t.varianceTmpTensorPos = field(batch.features);
  t.tmpBufSize = field(budget_bytes / 4);
  t.shCurLength = field(width);
  t.oneTmpSize = t.bshCurLength = field(batch.rows * width);
  t.firstTmpStartPos = field(moments);
  t.secondTmpStartPos = t.firstTmpStartPos + t.oneTmpSize;
  t.thirdTmpStartPos = t.secondTmpStartPos + t.oneTmpSize;
  t.loopRound = field(batch.features / width);
  t.meanVarTailSize = field(batch.features % width);
  t.inputTailSize = t.originalBLength * t.meanVarTailSize;
  t.inputTailPos = t.meanVarTailPos = t.meanVarSize - t.meanVarTailSize;
  t.firstDimValueBack = 1.0F / static_cast<float>(batch.rows);
  t.castHalfRepStride = 4;
  t.shCurLengthBlockNum = t.shCurLength / 8;
  t.castHalfOutRepStride = t.meanVarSize / 16;
  return t;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape,
                                      const TensorShape& originSrcShape, const uint32_t typeSize,
                                      const bool /*isReuseSource*/, uint32_t& maxValue,
                                      uint32_t& minValue, const bool isBasicBlock = false) {
  using namespace tiletune::ascendc::host;
  return Batch::of(srcShape, originSrcShape, typeSize, isBasicBlock)
      .sizes()
      .give(maxValue, minValue);
}

inline bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                                     const uint32_t stackBufferByteSize, const uint32_t typeSize,
                                     const bool /*isReuseSource*/, tiling::BatchNormTiling& tilling,
                                     const bool isBasicBlock = false) {
  using namespace tiletune::ascendc::host;
  tilling = {};
  if (srcShape.GetDimNum() != 3 || originSrcShape.GetDimNum() != 3) return false;
  tilling = batchnorm_tiling(Batch::of(srcShape, originSrcShape, typeSize, isBasicBlock),
                             stackBufferByteSize);
  return tilling.oneTmpSize != 0;
}

}  // namespace AscendC
