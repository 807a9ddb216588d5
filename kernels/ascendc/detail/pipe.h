// TPipe, which hands out UB and event ids, and the ways to do without one.
#pragma once

#include "kernels/ascendc/detail/copies.h"
#include "kernels/ascendc/detail/queues.h"

namespace tiletune::ascendc {

constexpr emu::Event event_of(AscendC::HardEvent event) {
  const int digits = static_cast<int>(event);
  return {static_cast<emu::Pipe>(digits >> 4), static_cast<emu::Pipe>(digits & 15)};
}

inline constexpr Interface kSpmBuffer{"TPipe::InitSpmBuffer, WriteSpmBuffer, ReadSpmBuffer",
                                      kEveryType,
                                      kEveryType,
                                      {},
                                      kEveryType,
                                      "Only with a workspace in global memory"};

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

using TEventID = int8_t;

class TPipe {
 public:
  TPipe(Site site = emu::caller()) : opened_at_(site) { Init(site); }
  // A copy counts as one more TPipe as soon as it is given buffers.
  TPipe(const TPipe& other) = default;
  TPipe& operator=(const TPipe& other) {
    if (this != &other && emu::running_core.pipe == this) take_over(opened_at_);
    return *this;
  }
  ~TPipe() { Destroy(opened_at_); }

  void Init(Site site = emu::caller()) {
    if (emu::running_core.pipe == this) return Reset(site);
    take_over(site);
  }

  template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kMask>
  bool InitBuffer(TQueBind<kFrom, kTo, kDepth, kMask>& queue, uint8_t buffers, uint32_t bytes,
                  Site site = emu::caller()) {
    displace_another(site);
    queue.id_ = core().init_queue(queue.shape(buffers, bytes, site), site);
    return true;
  }
  template <TPosition kPosition>
  bool InitBuffer(TBuf<kPosition>& buffer, uint32_t bytes, Site site = emu::caller()) {
    check_position(kPosition, site);
    displace_another(site);
    buffer.id_ = core().init_queue({{}, 0, 1, bytes}, site);
    return true;
  }
  // Each place is a Std::tuple of an address and a length.
  template <class Queue, template <class...> class Tuple, class Address, class Length,
            class... More>
  bool InitBuffer(Queue& queue, const Tuple<Address, Length>& first, const More&... more) {
    int index = 0;
    const auto place = [&](const auto& where) {
      const auto& [address, bytes] = where;
      queue.place(index++, address, bytes, opened_at_);
    };
    queue.InitStartBufHandle(nullptr, 1 + sizeof...(More), 1, opened_at_);
    place(first);
    (place(more), ...);
    return true;
  }

  // The pools are in lib/system/buffer_pool.h.
  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, Site site = emu::caller()) {
    displace_another(site);
    pool.tiletune_pool.open(core().reserve(bytes, site), site);
    return true;
  }
  template <class Pool, class Other, class = decltype(Other::poolPos)>
  bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared, Site site = emu::caller()) {
    pool.tiletune_pool.open(shared.tiletune_pool.share(bytes, site), site);
    return true;
  }

  template <TPosition kPosition, class T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size) const {
    return {kPosition, static_cast<uint32_t>(offset * sizeof(T)), static_cast<uint32_t>(size)};
  }

  // Offsets count elements, as in the vendor's code; its manual says bytes.
  template <class T>
  void InitSpmBuffer(Global<T> workspace, int32_t /*bytes*/, Site site = emu::caller()) {
    offered(kSpmBuffer, site);
    spill_area_ = reinterpret_cast<uint8_t*>(workspace.GetPhyAddr(0));
  }
  static void InitSpmBuffer(int32_t /*bytes*/, Site site = emu::caller()) {
    core().refuse(emu::Refusal::kUnsupported, "SPM buffer in L1; give it a workspace", site);
  }
  template <class T, class Amount = DataCopyParams>
  void WriteSpmBuffer(Local<T> from, const Amount& amount, int32_t offset = 0,
                      Site site = emu::caller()) {
    core().barrier(emu::Pipe::kScalar, site);
    DataCopy(spill_area<T>()[offset], from, amount, site);
    core().barrier(emu::Pipe::kScalar, site);
  }
  template <class T, class Amount = DataCopyParams>
  void ReadSpmBuffer(Local<T> to, const Amount& amount, int32_t offset = 0,
                     Site site = emu::caller()) {
    core().barrier(emu::Pipe::kScalar, site);
    DataCopy(to, spill_area<T>()[offset], amount, site);
    core().barrier(emu::Pipe::kScalar, site);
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
  void Destroy(Site site = emu::caller()) { close(true, site); }
  void DestroyWithoutPipeAll(Site site = emu::caller()) { close(false, site); }

 private:
  void take_over(Site site) {
    core().open_pipe(site);
    emu::running_core.pipe = this;
    is_destroyed_ = false;
  }
  // Several may be made at once, and then used and destroyed in turn.
  void displace_another(Site site) {
    const void* running = emu::running_core.pipe;
    if (running != this && (running != nullptr || !is_destroyed_)) take_over(site);
  }
  void close(bool drains, Site site) {
    is_destroyed_ = true;
    if (emu::running_core.pipe != this) return;
    emu::running_core.pipe = nullptr;
    core().close_pipe(drains, site);
  }
  template <class T>
  GlobalTensor<T> spill_area() const {
    GlobalTensor<T> area;
    area.SetGlobalBuffer(reinterpret_cast<T*>(spill_area_));
    return area;
  }

  Site opened_at_;
  bool is_destroyed_ = false;
  uint8_t* spill_area_ = nullptr;
};

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t size, Site site = emu::caller()) {
    check_position(kMemory == Hardware::UB ? kPosition : TPosition::A1, site);
    const emu::UbView view = core().place_without_pipe(next_, size * int64_t{sizeof(T)}, site);
    next_ = view.end;
    return LocalTensor<T>(view, kPosition);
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
