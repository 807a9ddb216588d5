// AscendC::Fill, which used to be InitGlobalMemory.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kFill{
    "Fill",       {DType::kF16, DType::kF32, DType::kI16, DType::kU16, DType::kI32, DType::kU32},
    kAny16Or32,   {},
    kNumberTypes, "Also InitGlobalMemory. It stores from the UB that the TPipe has not given out"};

namespace tiles {

// Without DataCopyPad, the last store reaches back to be a whole block.
template <class T>
void store_copies(GlobalTensor<T> to, uint64_t size, const LocalTensor<T>& from, uint32_t room) {
  for (uint64_t at = 0; at < size; at += room) {
    const uint32_t count = size - at < room ? static_cast<uint32_t>(size - at) : room;
    if (chip().padded_copies) {
      DataCopyPad(to[at], from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
    } else if (count >= kBlockOf<T>) {
      DataCopy(to[at], from, whole(count, kBlockOf<T>));
    }
  }
  if (chip().padded_copies || size % kBlockOf<T> == 0) return;
  PipeBarrier<PIPE_MTE3>();
  DataCopy(to[size - kBlockOf<T>], from, kBlockOf<T>);
}

template <class T>
void fill_global(GlobalTensor<T>& to, uint64_t size, T value) {
  if (size == 0) return;
  if (size < kBlockOf<T> && !chip().padded_copies) {
    for (uint32_t at = 0; at < size; ++at) to.SetValue(at, value);
    return;
  }
  const LocalTensor<T> copies = as<T>(stack_buffer());
  const uint32_t most =
      least(whole(copies.GetSize(), kBlockOf<T>), MAX_REPEAT_TIMES * kRepeatOf<T>);
  require(most > 0, "it needs UB that InitBuffer has not given out, so call it before InitBuffer");
  const uint32_t room = size < most ? static_cast<uint32_t>(size) : most;
  order<HardEvent::MTE3_V>();  // calls may follow each other unordered, and share these bytes
  Duplicate(copies, value, chip().padded_copies ? room : whole(room, kBlockOf<T>));
  order<HardEvent::V_MTE3>();
  store_copies(to, size, copies, most);
  PipeBarrier<PIPE_MTE3>();
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T>
void Fill(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kFill, T>(site);
  tiles::fill_global(gmWorkspaceAddr, size, value);
}

template <class T>
void InitGlobalMemory(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value,
                      tiletune::emu::Site site = tiletune::emu::caller()) {
  Fill(gmWorkspaceAddr, size, value, site);
}

}  // namespace AscendC
