// Copies of any length, on every generation.
//
// v200 moves only whole blocks. Its loads may fetch a little more than was asked, but never from
// beyond the tensor, and its stores touch no byte but their own.
#pragma once

#include "kernels/ops/common/generations.asc.h"
#include "planner/npu/common_tiling.h"

namespace tiletune::asc {

using namespace AscendC;
using namespace tiling;

// Id 5 is order()'s, and 6 and 7 are left to the runtime.
constexpr int32_t kRingEvents = 4;
constexpr int32_t kSideEvent = 4;  // for one transfer outside the rings

template <class T>
constexpr uint32_t kPerBlock = kBlockBytes / sizeof(T);

// It knows how many elements are left, which GetSize does not: that ignores every offset.
template <class T>
struct Bounded : GlobalTensor<T> {
  __aicore__ Bounded operator[](uint64_t offset) const {
    return {GlobalTensor<T>::operator[](offset), left > offset ? left - offset : 0};
  }

  uint64_t left = 0;
};

template <class T>
__aicore__ inline Bounded<T> bind(GM_ADDR address, uint64_t elements) {
  Bounded<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address), elements);
  tensor.left = elements;
  return tensor;
}

template <class T>
__aicore__ inline LocalTensor<T> in_ub(Area area) {
  return LocalTensor<T>(TPosition::VECCALC, area.at, area.bytes / sizeof(T));
}

// The rest of the last block is filled, but with nothing in particular.
template <class T>
__aicore__ inline void load(const LocalTensor<T>& to, const Bounded<T>& from, uint32_t count) {
  if (pads_copies()) {
    return DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0),
                       DataCopyPadExtParams<T>());
  }
  const uint32_t padded = AlignUp(count, kPerBlock<T>);
  if (padded <= from.left) return DataCopy(to, from, padded);
  const uint32_t whole = padded - kPerBlock<T>;
  if (whole != 0) DataCopy(to, from, whole);
  order<HardEvent::V_S>();
  for (uint32_t i = whole; i < padded; ++i) to.SetValue(i, from.GetValue(i < count ? i : whole));
  order<HardEvent::S_V>();
}

// The scalar unit writes back whole cache lines, so no other core may write near `to`.
template <class T>
__aicore__ inline void store_by_scalars(Bounded<T> to, const LocalTensor<T>& from, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; i < count; ++i) to.SetValue(i, from.GetValue(i));
  DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE>(to);
}

// On v200 it may destroy the first block of `from`, and less than a block is for one core only.
template <class T>
__aicore__ inline void store(const Bounded<T>& to, const LocalTensor<T>& from, uint32_t count) {
  if (pads_copies()) return DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
  constexpr uint32_t kBlock = kPerBlock<T>;
  if (count < kBlock) return store_by_scalars(to, from, count);
  DataCopy(to, from, count / kBlock * kBlock);
  if (count % kBlock == 0) return;
  // The last block's worth goes once more, so that it ends where the data ends.
  order<HardEvent::MTE3_S>();
  for (uint32_t i = 0; i < kBlock; ++i) from.SetValue(i, from.GetValue(count - kBlock + i));
  order<HardEvent::S_MTE3>();
  DataCopy(to[count - kBlock], from, kBlock);
}

// How much of what is left to take next, so that v200 is never left with less than a block.
// `most` is all that there is, or at least two blocks.
template <class T>
__aicore__ inline uint32_t next_piece(uint64_t left, uint32_t most) {
  if (left <= most) return left;
  return pads_copies() || left - most >= kPerBlock<T> ? most : most - kPerBlock<T>;
}

// Rows that are padded to whole blocks in UB: with zeros, except on v200.
struct Rows {
  static constexpr uint32_t kMostAtOnce = 4095;

  uint32_t count;
  uint32_t length;
  uint32_t pitch;
  uint64_t gap = 0;  // between two rows in global memory

  // After each row's last block. Copies leave them alone.
  template <class T>
  __aicore__ uint32_t spare_blocks() const {
    return (pitch - length) / kPerBlock<T>;
  }
  __aicore__ uint32_t bursts_from(uint32_t row) const {
    return pads_copies() ? smaller(count - row, kMostAtOnce) : 1;
  }
};

template <class T>
__aicore__ inline void load(const LocalTensor<T>& to, const Bounded<T>& from, Rows rows) {
  if (rows.length == rows.pitch && rows.gap == 0) return load(to, from, rows.count * rows.length);
  for (uint32_t row = 0; row < rows.count; row += rows.bursts_from(row)) {
    const Bounded<T> source = from[row * (rows.length + rows.gap)];
    if (pads_copies()) {
      DataCopyPad(
          to[row * rows.pitch], source,
          DataCopyExtParams(rows.bursts_from(row), rows.length * sizeof(T), rows.gap * sizeof(T),
                            rows.spare_blocks<T>(), 0),
          DataCopyPadExtParams<T>(true, 0, (rows.pitch - rows.length) % kPerBlock<T>, T(0)));
    } else {
      load(to[row * rows.pitch], source, rows.length);
    }
  }
}

template <class T>
__aicore__ inline void store(const Bounded<T>& to, const LocalTensor<T>& from, Rows rows) {
  if (rows.length == rows.pitch && rows.gap == 0) return store(to, from, rows.count * rows.length);
  for (uint32_t row = 0; row < rows.count; row += rows.bursts_from(row)) {
    const Bounded<T> target = to[row * (rows.length + rows.gap)];
    if (pads_copies()) {
      DataCopyPad(target, from[row * rows.pitch],
                  DataCopyExtParams(rows.bursts_from(row), rows.length * sizeof(T),
                                    rows.spare_blocks<T>(), rows.gap * sizeof(T), 0));
    } else {
      store(target, from[row * rows.pitch], rows.length);
    }
  }
}

// An input of which so many of every kBypassPeriod tiles are loaded past L2. They are spread out,
// so that their misses hide behind the others' work.
template <class T>
class Source {
 public:
  __aicore__ Source(const Bounded<T>& tensor, uint32_t bypassed)
      : usual_(tensor), past_l2_(tensor), bypassed_(bypassed) {
    if (has_l2_hints()) past_l2_.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }
  __aicore__ const Bounded<T>& for_tile(uint32_t tile) const {
    return tile * bypassed_ % kBypassPeriod < bypassed_ ? past_l2_ : usual_;
  }

 private:
  Bounded<T> usual_;
  Bounded<T> past_l2_;
  uint32_t bypassed_;
};

// In call scope, only what lies between these two is timed.
__aicore__ inline void begin_call() {
  PipeBarrier<PIPE_ALL>();
  MetricsProfStart();
}
__aicore__ inline void end_call() {
  MetricsProfStop();
  PipeBarrier<PIPE_ALL>();
}

// v200 counts arrivals in a block for each core, of the workspace and of UB.
__aicore__ inline void sync_cores(GM_ADDR flags, Area in_core) {
  if (has_hardware_sync_all()) return SyncAll();
  TPipe lends_events;
  SyncAll(bind<int32_t>(flags, in_core.bytes / sizeof(int32_t)), in_ub<int32_t>(in_core));
}

}  // namespace tiletune::asc
