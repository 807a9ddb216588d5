// The temp sizes and tilings of Pad and UnPad.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

// The unit of the temp buffer is two squares of 16 blocks, for 16 elements.
constexpr uint32_t kPadUnitElements = 16, kPadUnitBytes = 1024;

inline TempNeed pad_need(const Query& q) {
  return {kPadUnitBytes, kPadUnitBytes * divide_up(q.elements(), kPadUnitElements)};
}

inline TempNeed unpad_need(const Query& q) {
  return q.chip->gather_mask_rows ? TempNeed{} : pad_need(q);
}

// The fields that both tilings have. Returns whether the temp buffer holds a unit.
template <class Tiling>
bool divide_pad_rows(const ge::Shape& shape, uint32_t temp_bytes, uint32_t type_bytes,
                     Tiling& tiling) {
  tiling.srcHeight = static_cast<uint32_t>(shape.GetDim(0));
  tiling.srcWidth = static_cast<uint32_t>(shape.GetDim(1));
  const uint32_t units = temp_bytes / kPadUnitBytes;
  if (units == 0) return false;
  tiling.tmpBuffer1BlockNum = units;
  tiling.tmpBuffer2Offset = units * (kPadUnitBytes / 2 / type_bytes);
  tiling.widthTiling = tiling.tmpBuffer1RowNum = units * kPadUnitElements;
  tiling.widthFractal = tiling.srcWidth / tiling.widthTiling;
  tiling.widthFractalTail = tiling.srcWidth % tiling.widthTiling;
  return true;
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetPadMaxMinTmpSize(const TensorShape& srcShape, const uint32_t typeSize,
                                uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::pad_need({srcShape.GetDims(), typeSize}).give(maxValue, minValue);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                  const TensorShape& srcShape, const uint32_t typeSize,
                                  uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::unpad_need(
      {srcShape.GetDims(), typeSize, false, ascendcPlatform.features()})
      .give(maxValue, minValue);
}

// Several fields wrap around in 32 bits, as the vendor's do.
inline void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape,
                          const uint32_t stackBufferSize, const uint32_t typeSize,
                          tiling::PadTiling& tiling) {
  if (typeSize != 2 && typeSize != 4) return;
  const bool has_temp =
      tiletune::ascendc::host::divide_pad_rows(srcShape, stackBufferSize, typeSize, tiling);
  const uint32_t block = 32 / typeSize, rows = tiling.srcHeight, columns = tiling.srcWidth;
  tiling.srcOriWidth = static_cast<uint32_t>(oriSrcShape.GetDim(1));
  tiling.blocksPerRow = columns / block;
  tiling.widthWithoutLastBlock = columns - block;
  constexpr uint32_t kRowsAtOnce = 255, kMostRepeats = 254;
  tiling.heightTiling = kRowsAtOnce;
  tiling.heightFractal = rows / kRowsAtOnce;
  tiling.heightFractalTail = rows % kRowsAtOnce;
  tiling.mainLoopOffset = kRowsAtOnce * columns;
  tiling.tailBlockOffset = (rows - tiling.heightFractalTail + 1) * columns - block;
  if (!has_temp) return;
  tiling.widthFractalTailAlingned = (tiling.widthFractalTail + block - 1) / block * block;
  const uint32_t round = tiling.widthTiling, last = rows * columns % round;
  tiling.brcbTiling = round;
  tiling.brcbFractal = rows * columns / round;
  tiling.brcbFractalTail = last;
  tiling.maxRepeatTimes = kMostRepeats;
  tiling.brcbTilingRepeatTimes = round / 8 / kMostRepeats;
  tiling.brcbTilingRepeatTimesTail = round / 8 % kMostRepeats;
  tiling.brcbFractalTailRepeatTimes = last / 8 / kMostRepeats;
  tiling.brcbFractalTailRepeatTimesTail = last / 8 % kMostRepeats;
}

// Here widthFractal counts the last round too, which is never empty.
inline void UnPadTilingFunc(const TensorShape& srcShape, const uint32_t stackBufferSize,
                            const uint32_t typeSize, tiling::UnPadTiling& tiling) {
  if (typeSize != 2 && typeSize != 4) return;
  if (!tiletune::ascendc::host::divide_pad_rows(srcShape, stackBufferSize, typeSize, tiling))
    return;
  if (tiling.widthFractalTail == 0) {
    tiling.widthFractalTail = tiling.widthTiling;
  } else {
    ++tiling.widthFractal;
  }
}

}  // namespace AscendC
