// TPipe and the buffers that it hands out. Their state lives in the emulated core.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

constexpr emu::Event event_of(AscendC::HardEvent event) {
  const int digits = static_cast<int>(event);
  return {static_cast<emu::Pipe>(digits >> 4), static_cast<emu::Pipe>(digits & 15)};
}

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

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

using TEventID = int8_t;

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(Site site = emu::caller()) {
    return LocalTensor<T>(core().allocate(id_, site));
  }
  template <class T>
  bool EnQue(Local<T> tensor, Site site = emu::caller()) {
    core().enqueue(id_, tensor.view(), site);
    return true;
  }
  template <class T>
  LocalTensor<T> DeQue(Site site = emu::caller()) {
    return LocalTensor<T>(core().dequeue(id_, site));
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
  template <class T>
  void FreeTensor(Local<T> tensor, Site site = emu::caller()) {
    core().release(id_, tensor.view(), site);
  }
  void FreeAllEvent(Site site = emu::caller()) { core().release_events(id_, site); }

 private:
  friend class TPipe;
  emu::QueueId id_ = emu::QueueId::kUnset;
};

template <TPosition kPosition, int32_t kDepth, auto kMask = 0>
class TQue
    : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                      kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth, kMask> {};

template <TPosition kPosition = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get(Site site = emu::caller()) {
    return LocalTensor<T>(core().plain_buffer(id_, site));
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
    return LocalTensor<T>(view);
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
  void FreeTensor(Local<T> /*tensor*/) {}

 private:
  friend class TPipe;
  emu::QueueId id_ = emu::QueueId::kUnset;
};

class TPipe {
 public:
  TPipe(Site site = emu::caller()) : opened_at_(site) {
    core().open_pipe(site);
    emu::running_core.pipe = this;
  }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;
  ~TPipe() { Destroy(opened_at_); }

  template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask>
  bool InitBuffer(TQueBind<kFrom, kTo, kDepth, kMask>& queue, uint8_t buffers, uint32_t bytes,
                  Site site = emu::caller()) {
    check_position(kFrom, site);
    check_position(kTo, site);
    const int32_t depth = kDepth > 0 ? kDepth : buffers;
    queue.id_ = core().init_queue({handover_of(kFrom, kTo), depth, buffers, bytes}, site);
    return true;
  }
  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t bytes, Site site = emu::caller()) {
    check_position(kPosition, site);
    buffer.id_ = core().init_queue({{}, 0, 1, bytes}, site);
    return true;
  }

  static TEventID FetchEventID(HardEvent event, Site site = emu::caller()) {
    return static_cast<TEventID>(core().free_event_id(event_of(event), false, site));
  }
  template <HardEvent kEvent>
  static TEventID FetchEventID(Site site = emu::caller()) {
    return FetchEventID(kEvent, site);
  }
  template <HardEvent kEvent>
  static TEventID AllocEventID(Site site = emu::caller()) {
    return static_cast<TEventID>(core().free_event_id(event_of(kEvent), true, site));
  }
  template <HardEvent kEvent>
  static void ReleaseEventID(TEventID id, Site site = emu::caller()) {
    core().release_event_id(event_of(kEvent), id, site);
  }

  static void Reset(Site site = emu::caller()) { core().reset_pipe(site); }
  void Destroy(Site site = emu::caller()) {
    if (emu::running_core.pipe != this) return;
    emu::running_core.pipe = nullptr;
    core().close_pipe(site);
  }

 private:
  Site opened_at_;
};

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t size, Site site = emu::caller()) {
    check_position(kPosition, site);
    const emu::UbView view = core().place_without_pipe(next_, size * int64_t{sizeof(T)}, site);
    next_ = view.end;
    return LocalTensor<T>(view);
  }
  template <TPosition kPosition, class T, uint32_t kSize>
  LocalTensor<T> Alloc(Site site = emu::caller()) {
    return Alloc<kPosition, T>(kSize, site);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t size, Site site = emu::caller()) {
    return Alloc<TPosition::VECCALC, T>(size, site);
  }
  template <class T, uint32_t kSize>
  LocalTensor<T> Alloc(Site site = emu::caller()) {
    return Alloc<T>(kSize, site);
  }

  uint32_t GetCurAddr() const { return static_cast<uint32_t>(next_); }

 private:
  int64_t next_ = 0;
};

template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor = LocalTensor<T>(core().stack_buffer());
  return true;
}

}  // namespace tiletune::ascendc::api

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(tiletune::emu::running_core.pipe);
}
