// Calls that move lanes to other positions.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

template <class T>
uint64_t pack_lanes(Local<T> dst, Local<T> src, int32_t pattern, emu::UbView bits,
                    bool counts_lanes, uint32_t lanes, const AscendC::GatherMaskParams& params,
                    Site site) {
  return core().execute(emu::Packing{dtype_of<T>(),
                                     dst.view(),
                                     {src.view(), params.src0BlockStride, params.src0RepeatStride},
                                     pattern,
                                     {bits, 1, params.src1RepeatStride},
                                     counts_lanes,
                                     lanes,
                                     params.repeatTimes,
                                     site});
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <class T>
void Brcb(Local<T> dst, Local<T> src, uint8_t repeats, const BrcbRepeatParams& params,
          Site site = emu::caller()) {
  core().execute(emu::BlockBroadcast{dtype_of<T>(),
                                     {dst.view(), params.dstBlkStride, params.dstRepStride},
                                     src.view(),
                                     repeats,
                                     site});
}

template <class T>
void Gather(Local<T> dst, Local<T> src, Local<uint32_t> offsets, uint32_t srcBase, uint32_t count,
            Site site = emu::caller()) {
  core().execute(emu::Gathering{dtype_of<T>(),
                                {dst.view()},
                                src.view(),
                                offsets.view(),
                                srcBase,
                                counted<T>(count).mask,
                                1,
                                site});
}

template <class T>
void Gather(Local<T> dst, Local<T> src, Local<uint32_t> offsets, uint32_t srcBase, Mask mask,
            uint8_t repeats, uint16_t dstRepStride, Site site = emu::caller()) {
  core().execute(emu::Gathering{dtype_of<T>(),
                                {dst.view(), 1, dstRepStride},
                                src.view(),
                                offsets.view(),
                                srcBase,
                                mask.argument(),
                                repeats,
                                site});
}

// The chip decides which it is, whatever a call says.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode =
    g_coreType == AIV ? GatherMaskMode::VERSION_V2 : GatherMaskMode::VERSION_V1;

template <class T, GatherMaskMode kMode = defaultGatherMaskMode>
void GatherMask(Local<T> dst, Local<T> src, uint8_t pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept, Site site = emu::caller()) {
  kept = pack_lanes(dst, src, pattern, {}, reduceMode, mask, params, site);
}

template <class T, class S, GatherMaskMode kMode = defaultGatherMaskMode>
void GatherMask(Local<T> dst, Local<T> src, Local<S> pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& params, uint64_t& kept, Site site = emu::caller()) {
  if (sizeof(S) != sizeof(T))
    core().refuse(emu::Refusal::kUnsupported, "GatherMask with a pattern of another width", site);
  kept = pack_lanes(dst, src, 0, pattern.view(), reduceMode, mask, params, site);
}

template <class T>
void Transpose(Local<T> dst, Local<T> src, Site site = emu::caller()) {
  core().execute(emu::Transposition{dtype_of<T>(), dst.view(), src.view(), site});
}

}  // namespace tiletune::ascendc::api
