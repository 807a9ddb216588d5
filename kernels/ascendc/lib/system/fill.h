// InitOutput fills global memory with one value, through the UB that the TPipe has not given out.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kInitOutput{"InitOutput", {}, kAny16Or32, {}, kAny16Or32};

// The stores are still under way when it returns, but later vector work waits for them.
template <class T>
void fill_global(GlobalTensor<T> to, uint64_t size, T value) {
  constexpr uint64_t kPerBlock = emu::kBlockBytes / sizeof(T);
  if (size == 0) return;
  const LocalTensor<T> pattern = stack_buffer().ReinterpretCast<T>();
  const uint64_t piece =
      min(min(pattern.GetSize() / kPerBlock, uint64_t{255}), (size + kPerBlock - 1) / kPerBlock) *
      kPerBlock;
  require(piece != 0, "it needs UB that the TPipe has not given out; call it before InitBuffer");
  Duplicate(pattern, value, static_cast<int32_t>(piece));
  order<HardEvent::V_MTE3>();
  for (uint64_t at = 0; at < size; at += piece) {
    const auto count = static_cast<uint32_t>(min(piece, size - at));
    if (count % kPerBlock == 0) {
      DataCopy(to[at], pattern, count);
    } else {
      DataCopyPad(to[at], pattern, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0});
    }
  }
  order<HardEvent::MTE3_V>();
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T>
void InitOutput(GlobalTensor<T> to, uint32_t size, T value = 0,
                tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kInitOutput, T>(site);
  fill_global(to, size, value);
}

}  // namespace AscendC
