// Buffers that pass between a transfer pipe and the vector pipe, on plain flags. A TQue costs the
// scalar unit 15 cycles a call and cannot keep a tensor from one pass to the next.
#pragma once

#include "kernel_operator.h"

namespace tiletune::asc {

using namespace AscendC;

// Ids 6 and 7 are left to the runtime.
constexpr int32_t kRingEvents = 4;
constexpr int32_t kSideEvent = 4;  // for one transfer outside the rings
constexpr int32_t kOrderEvent = 5;

// Later work of the second pipe waits for all earlier work of the first.
template <HardEvent kEvent>
__aicore__ inline void order() {
  SetFlag<kEvent>(kOrderEvent);
  WaitFlag<kEvent>(kOrderEvent);
}

template <class T>
__aicore__ inline void load(const LocalTensor<T>& to, const GlobalTensor<T>& from, uint32_t count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0),
              DataCopyPadExtParams<T>());
}

template <class T>
__aicore__ inline void store(const GlobalTensor<T>& to, const LocalTensor<T>& from,
                             uint32_t count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}

// Rows that are packed in global memory and padded with zeros to whole blocks in UB.
struct Rows {
  static constexpr uint32_t kMostAtOnce = 4095;

  uint32_t count;
  uint32_t length;
  uint32_t pitch;
};

template <class T>
__aicore__ inline void load(const LocalTensor<T>& to, const GlobalTensor<T>& from, Rows rows) {
  if (rows.length == rows.pitch) return load(to, from, rows.count * rows.length);
  const DataCopyPadExtParams<T> zeros(true, 0, rows.pitch - rows.length, T(0));
  for (uint32_t row = 0; row < rows.count; row += Rows::kMostAtOnce) {
    const uint32_t count =
        rows.count - row < Rows::kMostAtOnce ? rows.count - row : Rows::kMostAtOnce;
    DataCopyPad(to[row * rows.pitch], from[uint64_t{row} * rows.length],
                DataCopyExtParams(count, rows.length * sizeof(T), 0, 0, 0), zeros);
  }
}

template <class T>
__aicore__ inline void store(const GlobalTensor<T>& to, const LocalTensor<T>& from, Rows rows) {
  if (rows.length == rows.pitch) return store(to, from, rows.count * rows.length);
  for (uint32_t row = 0; row < rows.count; row += Rows::kMostAtOnce) {
    const uint32_t count =
        rows.count - row < Rows::kMostAtOnce ? rows.count - row : Rows::kMostAtOnce;
    DataCopyPad(to[uint64_t{row} * rows.length], from[row * rows.pitch],
                DataCopyExtParams(count, rows.length * sizeof(T), 0, 0, 0));
  }
}

// Equal slots of one area, used in turn.
template <class T>
class Slots {
 public:
  __aicore__ Slots(const LocalTensor<T>& area, uint32_t count)
      : area_(area), count_(count), size_(area.GetSize() / count) {}

  __aicore__ uint32_t count() const { return count_; }
  __aicore__ LocalTensor<T> operator[](uint32_t turn) const {
    LocalTensor<T> slot = area_[turn % count_ * size_];
    slot.SetSize(size_);
    return slot;
  }

 private:
  LocalTensor<T> area_;
  uint32_t count_;
  uint32_t size_;
};

// Slots are loaded, taken and released in the same order.
template <class T>
class LoadRing {
 public:
  __aicore__ explicit LoadRing(const Slots<T>& slots) : slots_(slots) {}

  __aicore__ bool has_room() const {
    return loaded_ - released_ < slots_.count() && loaded_ - taken_ < kRingEvents;
  }
  __aicore__ LocalTensor<T> begin_load() {
    if (loaded_ >= slots_.count()) order<HardEvent::V_MTE2>();
    return slots_[loaded_];
  }
  __aicore__ void end_load() { SetFlag<HardEvent::MTE2_V>(loaded_++ % kRingEvents); }

  __aicore__ LocalTensor<T> take() {
    WaitFlag<HardEvent::MTE2_V>(taken_ % kRingEvents);
    return slots_[taken_++];
  }
  __aicore__ LocalTensor<T> oldest() const { return slots_[released_]; }
  // Call it once the last instruction that reads the oldest slot has been issued.
  __aicore__ void release() { ++released_; }

 private:
  Slots<T> slots_;
  uint32_t loaded_ = 0;
  uint32_t taken_ = 0;
  uint32_t released_ = 0;
};

// At most kRingEvents slots.
template <class T>
class StoreRing {
 public:
  __aicore__ explicit StoreRing(const Slots<T>& slots) : slots_(slots) {}

  __aicore__ uint32_t turn() const { return stored_; }
  __aicore__ LocalTensor<T> acquire() {
    if (stored_ >= slots_.count()) WaitFlag<HardEvent::MTE3_V>(stored_ % slots_.count());
    return slots_[stored_];
  }
  // After the slot's store has been issued.
  __aicore__ void commit() { SetFlag<HardEvent::MTE3_V>(stored_++ % slots_.count()); }
  // No flag may stay raised at the kernel's end.
  __aicore__ void finish() {
    for (uint32_t id = 0; id < slots_.count() && id < stored_; ++id)
      WaitFlag<HardEvent::MTE3_V>(id);
  }

 private:
  Slots<T> slots_;
  uint32_t stored_ = 0;
};

}  // namespace tiletune::asc
