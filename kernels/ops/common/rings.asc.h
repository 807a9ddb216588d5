// Buffers that pass between a transfer pipe and the vector pipe, on plain flags. A TQue costs the
// scalar unit 15 cycles a call and cannot keep a tensor from one pass to the next.
#pragma once

#include "kernels/ops/common/transfers.asc.h"

namespace tiletune::asc {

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
