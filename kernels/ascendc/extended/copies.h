// Loads of several dimensions, loop mode, and DataCopyPad's compact mode.
#pragma once

#include "kernels/ascendc/detail/copies.h"
#include "kernels/emulator/extended_isa.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  constexpr LoopModeParams() = default;
  constexpr LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src1, uint64_t dst1,
                           uint64_t src2, uint64_t dst2)
      : loop1Size(size1),
        loop2Size(size2),
        loop1SrcStride(src1),
        loop1DstStride(dst1),
        loop2SrcStride(src2),
        loop2DstStride(dst2) {}

  uint32_t loop1Size = 0, loop2Size = 0;
  uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;  // of every dimension, if set
  bool ascOptimize = false;
};
constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <uint8_t kRank>
struct NdDmaLoopInfo {
  static_assert(kRank >= 1 && kRank <= tiletune::emu::NestedLoad::kMostAxes,
                "a load has 1 to 5 dimensions");

  uint64_t loopSrcStride[kRank] = {};
  uint32_t loopDstStride[kRank] = {}, loopSize[kRank] = {};
  uint8_t loopLpSize[kRank] = {}, loopRpSize[kRank] = {};
};

template <class T, uint8_t kRank>
struct NdDmaParams {
  NdDmaLoopInfo<kRank> loopInfo;
  T constantValue;
};

// The older names.
using MultiCopyConfig = NdDmaConfig;
constexpr NdDmaConfig kDefaultMultiCopyConfig{};
template <uint8_t kRank>
using MultiCopyLoopInfo = NdDmaLoopInfo<kRank>;
template <class T, uint8_t kRank>
using MultiCopyParams = NdDmaParams<T, kRank>;

}  // namespace AscendC

namespace tiletune::ascendc {

inline constexpr Interface kNdDma{"DataCopy with NdDmaParams, NdDmaDci",
                                  {},
                                  {},
                                  {},
                                  kEveryType,
                                  "Also MultiCopyParams. Its cache is never stale here"};
inline constexpr Interface kLoopMode{"SetLoopModePara, ResetLoopModePara", {}, {}, {}, kEveryType};
inline constexpr Interface kCompactCopy{"DataCopyPad with PaddingMode", {}, {}, {}, kEveryType};

inline emu::Pipe pipe_of(AscendC::DataCopyMVType direction) {
  return direction == AscendC::DataCopyMVType::OUT_TO_UB ? emu::Pipe::kLoad : emu::Pipe::kStore;
}

inline bool is_compact(AscendC::PaddingMode mode, Site site) {
  offered(kCompactCopy, site);
  return mode == AscendC::PaddingMode::Compact;
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <class T, PaddingMode kMode>
void DataCopyPad(Local<T> dst, Global<T> src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& pad, Site site = emu::caller()) {
  load_exactly(dst, src, params, pad, site, is_compact(kMode, site));
}

template <class T, PaddingMode kMode>
void DataCopyPad(Local<T> dst, Global<T> src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, Site site = emu::caller()) {
  load_exactly(dst, src, params, pad, site, is_compact(kMode, site));
}

template <class T, PaddingMode kMode>
void DataCopyPad(Global<T> dst, Local<T> src, const DataCopyExtParams& params,
                 Site site = emu::caller()) {
  store_exactly(dst, src, params, site, is_compact(kMode, site));
}

template <class T, PaddingMode kMode>
void DataCopyPad(Global<T> dst, Local<T> src, const DataCopyParams& params,
                 Site site = emu::caller()) {
  store_exactly(dst, src, params, site, is_compact(kMode, site));
}

template <class T, uint8_t kRank, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(Local<T> dst, Global<T> src, const NdDmaParams<T, kRank>& params,
              Site site = emu::caller()) {
  emu::NestedLoad load{offered(kNdDma, dtype_of<T>(), site),
                       dst.view(),
                       src.address(),
                       {},
                       kConfig.isNearestValueMode,
                       bits_of(params.constantValue),
                       src.bypasses_l2(),
                       site};
  const NdDmaLoopInfo<kRank>& loops = params.loopInfo;
  const auto padding = [](uint16_t of_all, uint8_t of_one) -> int64_t {
    return of_all == NdDmaConfig::unsetPad ? of_one : of_all;
  };
  for (int i = 0; i < kRank; ++i) {
    load.axes[i] = {loops.loopSize[i], static_cast<int64_t>(loops.loopSrcStride[i]),
                    loops.loopDstStride[i], padding(kConfig.loopLpSize, loops.loopLpSize[i]),
                    padding(kConfig.loopRpSize, loops.loopRpSize[i])};
  }
  core().execute(load);
}

inline void NdDmaDci(Site site = emu::caller()) {
  offered(kNdDma, site);
  core().count_arithmetic(1, 0);
}

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction,
                            Site site = emu::caller()) {
  offered(kLoopMode, site);
  const auto loop = [](uint32_t turns, uint64_t src_bytes, uint64_t dst_bytes) {
    return emu::CopyLoops::Loop{turns, static_cast<int64_t>(src_bytes),
                                static_cast<int64_t>(dst_bytes)};
  };
  core().set_copy_loops(pipe_of(direction),
                        {loop(loops.loop1Size, loops.loop1SrcStride, loops.loop1DstStride),
                         loop(loops.loop2Size, loops.loop2SrcStride, loops.loop2DstStride)},
                        site);
}

inline void ResetLoopModePara(DataCopyMVType direction, Site site = emu::caller()) {
  SetLoopModePara({1, 1, 0, 0, 0, 0}, direction, site);
}

}  // namespace tiletune::ascendc::api
