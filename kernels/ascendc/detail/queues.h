// TQue and TBuf. Their state lives in the emulated core.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

// The pipe that fills a queue and the one that empties it.
constexpr emu::Event handover_of(AscendC::TPosition from, AscendC::TPosition to) {
  using AscendC::TPosition;
  const bool loads = from == TPosition::GM || from == TPosition::VECIN;
  const bool stores = to == TPosition::GM || to == TPosition::VECOUT;
  return {loads ? emu::Pipe::kLoad : emu::Pipe::kVector,
          stores ? emu::Pipe::kStore : emu::Pipe::kVector};
}

inline void check_position(AscendC::TPosition position, Site site) {
  if (position > AscendC::TPosition::GM && position < AscendC::TPosition::VECIN)
    core().refuse(emu::Refusal::kUnsupported, "buffers of the cube unit (A1 to CO2)", site);
}

namespace api {
class TPipe;
}

// What TQue and TBuf share.
class Buffers {
 public:
  // For a pool of the kernel's own.
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t index, AscendC::TBufHandle /*first*/,
                     uint32_t byteAddress, uint32_t bytes, Site site = emu::caller()) {
    pool->tiletune_pool.add(id_, site);
    place(static_cast<int>(index), byteAddress, bytes, site);
  }

 protected:
  friend class api::TPipe;

  void place(int index, int64_t address, int64_t bytes, Site site) const {
    core().place_buffer(id_, index, {address, address + bytes}, site);
  }

  emu::QueueId id_ = emu::QueueId::kUnset;
};

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask = 0>
class TQueBind : public Buffers {
  // NOLINTNEXTLINE(bugprone-branch-clone): the two may be one position
  static constexpr TPosition kPosition = kTo == TPosition::GM ? kFrom : kTo;

 public:
  template <class T>
  LocalTensor<T> AllocTensor(Site site = emu::caller()) {
    return LocalTensor<T>(core().allocate(id_, site), kPosition);
  }
  template <class T>
  bool EnQue(Local<T> tensor, Site site = emu::caller()) {
    core().enqueue(id_, tensor.view(), handover_of(kFrom, kTo), site);
    return true;
  }
  template <class T>
  LocalTensor<T> DeQue(Site site = emu::caller()) {
    return LocalTensor<T>(core().dequeue(id_, handover_of(kFrom, kTo), site), kPosition);
  }
  template <class T>
  void FreeTensor(LocalTensor<T>& tensor, Site site = emu::caller()) {
    core().release(id_, tensor.view(), site);
  }
#ifndef TILETUNE_DIALECT_CHECK  // which warns that the vendor lacks this form
  template <class T>
  void FreeTensor(Local<T> tensor, Site site = emu::caller()) {
    core().release(id_, tensor.view(), site);
  }
#endif
  void FreeAllEvent(Site site = emu::caller()) { core().release_events(id_, site); }

  // For a buffer that is handed over more than once on its way.
  template <TPosition kGiver, TPosition kTaker, class T>
  bool EnQue(Local<T> tensor, Site site = emu::caller()) {
    core().enqueue(id_, tensor.view(), handover_of(kGiver, kTaker), site);
    return true;
  }
  template <TPosition kGiver, TPosition kTaker, class T>
  LocalTensor<T> DeQue(Site site = emu::caller()) {
    return LocalTensor<T>(core().dequeue(id_, handover_of(kGiver, kTaker), site), kPosition);
  }

  // The forms for a queue of depth 0.
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, Site site = emu::caller()) {
    tensor = AllocTensor<T>(site);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, Site site = emu::caller()) {
    tensor = DeQue<T>(site);
  }

  bool EnQue(TBufHandle buffer, Site site = emu::caller()) {
    core().enqueue(id_, view_of(buffer), handover_of(kFrom, kTo), site);
    return true;
  }
  TBufHandle DeQue(Site site = emu::caller()) {
    return handle_of(core().dequeue(id_, handover_of(kFrom, kTo), site));
  }
  void FreeBuffer(TBufHandle buffer, Site site = emu::caller()) {
    core().release(id_, view_of(buffer), site);
  }

  int32_t GetTensorCountInQue(Site site = emu::caller()) {
    return core().state_of(id_, site).enqueued;
  }
  bool HasTensorInQue(Site site = emu::caller()) { return GetTensorCountInQue(site) != 0; }
  bool VacantInQue(Site site = emu::caller()) { return core().state_of(id_, site).vacancies != 0; }
  bool HasIdleBuffer(Site site = emu::caller()) {
    return core().state_of(id_, site).free_buffers != 0;
  }

  void InitStartBufHandle(TBufHandle /*first*/, uint8_t buffers, uint32_t bytes,
                          Site site = emu::caller()) {
    id_ = core().init_unplaced_queue(shape(buffers, bytes, site), site);
  }

 private:
  friend class TPipe;

  static emu::QueueShape shape(uint8_t buffers, uint32_t bytes, Site site) {
    check_position(kFrom, site);
    check_position(kTo, site);
    return {handover_of(kFrom, kTo), kDepth > 0 ? kDepth : buffers, buffers, bytes};
  }
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue
    : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                      kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth, kMask> {};

template <TPosition kPosition = TPosition::LCM>
class TBuf : public Buffers {
 public:
  template <class T>
  LocalTensor<T> Get(Site site = emu::caller()) {
    return LocalTensor<T>(core().plain_buffer(id_, site), kPosition);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t size, Site site = emu::caller()) {
    return GetWithOffset<T>(size, 0, site);
  }
  // A size beyond the buffer does not make the buffer larger.
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t byteOffset, Site site = emu::caller()) {
    emu::UbView view = core().plain_buffer(id_, site);
    view.address += byteOffset;
    const int64_t end = view.address + size * int64_t{sizeof(T)};
    if (end < view.end) view.end = end;
    return LocalTensor<T>(view, kPosition);
  }
  template <class T>
  LocalTensor<T> AllocTensor(Site site = emu::caller()) {
    return Get<T>(site);
  }
  template <class T>
  LocalTensor<T> DeQue(Site site = emu::caller()) {
    return Get<T>(site);
  }
  template <class T>
  bool EnQue(Local<T> /*tensor*/) {
    return true;
  }
  template <class T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) {}

  void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*buffers*/, uint32_t bytes,
                          Site site = emu::caller()) {
    check_position(kPosition, site);
    id_ = core().init_unplaced_queue({{}, 0, 1, bytes}, site);
  }
};

}  // namespace tiletune::ascendc::api
