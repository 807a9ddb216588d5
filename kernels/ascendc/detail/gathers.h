// Calls that gather whole blocks, scatter lanes, or mirror the lanes of each block.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace AscendC {

struct GatherRepeatParams : tiletune::ascendc::LegacyRepeatFields {
  constexpr GatherRepeatParams() = default;
  constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep)
      : dstRepStride(dstRep), dstBlkStride(dstBlk) {}

  uint16_t dstRepStride = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;  // ignored
};

}  // namespace AscendC

namespace tiletune::ascendc {

inline constexpr Interface kGatherb{
    "Gatherb",
    {},
    {DType::kU16, DType::kU32},
    {DType::kI8, DType::kU8, DType::kI16, DType::kU16, DType::kF16, DType::kBf16, DType::kI32,
     DType::kU32, DType::kF32, DType::kI64},
    kAnyButDouble};
inline constexpr Interface kScatter{"Scatter",
                                    {DType::kU16, DType::kF16, DType::kU32, DType::kF32},
                                    {},
                                    kMovable,
                                    kAnyButDouble,
                                    "No two offsets are the same."};
inline constexpr Interface kBilinearInterpolation{
    "BilinearInterpolation", {DType::kF16}, {DType::kF16}, {}, {DType::kF16}};
inline constexpr Interface kVectorPadding{
    "VectorPadding",
    {DType::kI16, DType::kU16, DType::kF16, DType::kI32, DType::kU32, DType::kF32}};

template <class T>
void scatter(Local<T> dst, const emu::Operand& src, Local<uint32_t> offsets, uint32_t base_bytes,
             emu::MaskArgument mask, int32_t repeats, Site site) {
  core().execute(emu::Scattering{offered(kScatter, dtype_of<T>(), site), dst.view(), src,
                                 offsets.view(), base_bytes, mask, repeats, site});
}

template <class T>
void mirror_blocks(const Sweep& sweep, Local<T> dst, Local<T> src, uint8_t mode, bool right_side,
                   Site site) {
  core().execute(emu::BlockMirroring{offered(kVectorPadding, dtype_of<T>(), site),
                                     sweep.operand(0, dst), sweep.operand(1, src), mode, right_side,
                                     sweep.mask, sweep.repeats, site});
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <class T>
void Gatherb(Local<T> dst, Local<T> src, Local<uint32_t> offsets, uint8_t repeats,
             const GatherRepeatParams& params, Site site = emu::caller()) {
  offered(kGatherb, dtype_of<T>(), site);
  core().execute(emu::BlockGathering{{dst.view(), params.dstBlkStride, params.dstRepStride},
                                     src.view(),
                                     offsets.view(),
                                     repeats,
                                     site});
}

template <class T>
void Scatter(Local<T> dst, Local<T> src, Local<uint32_t> offsets, uint32_t dstBase, uint32_t count,
             Site site = emu::caller()) {
  scatter(dst, {src.view()}, offsets, dstBase, counted<T>(count).mask, 1, site);
}

template <class T>
void Scatter(Local<T> dst, Local<T> src, Local<uint32_t> offsets, uint32_t dstBase, Mask mask,
             uint8_t repeats, uint8_t srcRepStride, Site site = emu::caller()) {
  scatter(dst, {src.view(), 1, srcRepStride}, offsets, dstBase, mask.argument(), repeats, site);
}

template <class T>
void BilinearInterpolation(Local<T> dst, Local<T> src, Local<uint32_t> offsets, Local<T> weights,
                           Mask mask, uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride,
                           uint16_t vROffset, uint8_t vRepeat, Local<uint8_t> sharedTmpBuffer,
                           Site site = emu::caller()) {
  offered(kBilinearInterpolation, dtype_of<T>(), site);
  if (hRepeat == 0 || vRepeat == 0 || vROffset < 128 || vROffset % ONE_BLK_HALF_NUM != 0) {
    core().refuse(emu::Refusal::kRange,
                  "BilinearInterpolation needs positive repeat counts, and a vROffset that is a "
                  "multiple of 16 from 128 up",
                  site);
  }
  core().execute(emu::Interpolation{{dst.view(), dstBlkStride, vROffset / 16},
                                    src.view(),
                                    offsets.view(),
                                    weights.view(),
                                    sharedTmpBuffer.view(),
                                    repeatMode,
                                    mask.argument(),
                                    hRepeat,
                                    vRepeat,
                                    site});
}

template <class T>
void VectorPadding(Local<T> dst, Local<T> src, uint8_t padMode, bool padSide, uint32_t count,
                   Site site = emu::caller()) {
  mirror_blocks(counted<T>(count), dst, src, padMode, padSide, site);
}

template <class T, bool isSetMask = true>
void VectorPadding(Local<T> dst, Local<T> src, uint8_t padMode, bool padSide, Mask mask,
                   uint8_t repeats, const UnaryRepeatParams& params, Site site = emu::caller()) {
  mirror_blocks(repeated(mask.argument(isSetMask), repeats, params), dst, src, padMode, padSide,
                site);
}

}  // namespace tiletune::ascendc::api
