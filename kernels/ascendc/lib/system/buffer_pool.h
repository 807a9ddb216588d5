// Pools of UB, whose bytes several sets of queues can use in turn.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kTBufPool{"TBufPool, EXTERN_IMPL_BUFPOOL",
                                     kEveryType,
                                     kEveryType,
                                     {},
                                     kEveryType,
                                     "After Reset, call InitBufPool before the next InitBuffer"};

template <uint32_t kMostBuffers>
class BufferPool {
 public:
  void open(emu::UbView bytes, Site site) {
    offered(kTBufPool, site);
    begin_ = next = static_cast<uint32_t>(bytes.address);
    bytes_ = bytes.end - bytes.address;
  }

  emu::UbView share(uint32_t bytes, Site site) const {
    require(bytes <= bytes_, "a pool may be no longer than the one whose bytes it shares", site);
    return {begin_, begin_ + whole_blocks_of(bytes)};
  }

  emu::UbView take(uint32_t bytes, Site site) {
    const emu::UbView taken{next, next + whole_blocks_of(bytes)};
    require(taken.end <= begin_ + bytes_, "the pool has too few bytes left; give InitBufPool more",
            site);
    next = static_cast<uint32_t>(taken.end);
    return taken;
  }

  // Once for each buffer.
  void add(emu::QueueId queue, Site site) {
    require(known_ < kMostBuffers, "the pool has more buffers than its bufIDSize allows", site);
    queues_[known_++] = queue;
  }

  // The chip's pool forgets its place too, so the next buffer would lie at the start of UB.
  void reset(Site site) {
    for (uint32_t i = 0; i < known_; ++i) core().settle_queue(queues_[i], site);
    begin_ = next = known_ = buffers = 0;
  }

  // A pool of the kernel's own keeps these two itself.
  uint32_t next = 0;
  uint8_t buffers = 0;

 private:
  static int64_t whole_blocks_of(int64_t bytes) {
    return (bytes + emu::kBlockBytes - 1) / emu::kBlockBytes * emu::kBlockBytes;
  }

  int64_t begin_ = 0;
  int64_t bytes_ = 0;
  uint32_t known_ = 0;
  emu::QueueId queues_[kMostBuffers] = {};
};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <TPosition kPosition, uint32_t kMostBuffers = 4>
class TBufPool {
  using Site = tiletune::emu::Site;

 public:
  static constexpr TPosition poolPos = kPosition;

  ~TBufPool() { Reset(); }

  template <class Queue>
  bool InitBuffer(Queue& queue, uint8_t buffers, uint32_t bytes,
                  Site site = tiletune::emu::caller()) {
    queue.InitStartBufHandle(nullptr, buffers, bytes, site);
    for (uint32_t i = 0; i < buffers; ++i) {
      const tiletune::emu::UbView taken = tiletune_pool.take(bytes, site);
      queue.InitBufHandle(this, i, nullptr, static_cast<uint32_t>(taken.address),
                          static_cast<uint32_t>(taken.end - taken.address), site);
    }
    return true;
  }
  template <TPosition kBufferPosition>
  bool InitBuffer(TBuf<kBufferPosition>& buffer, uint32_t bytes,
                  Site site = tiletune::emu::caller()) {
    return InitBuffer(buffer, 1, bytes, site);
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes, Site site = tiletune::emu::caller()) {
    pool.tiletune_pool.open(tiletune_pool.take(bytes, site), site);
    return true;
  }
  template <class Pool, class Other, class = decltype(Other::poolPos)>
  bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared, Site site = tiletune::emu::caller()) {
    pool.tiletune_pool.open(shared.tiletune_pool.share(bytes, site), site);
    return true;
  }

  void Reset(Site site = tiletune::emu::caller()) { tiletune_pool.reset(site); }

  tiletune::ascendc::lib::BufferPool<kMostBuffers> tiletune_pool;
};

#define EXTERN_IMPL_BUFPOOL(Pool, position, most_buffers)                             \
 public:                                                                              \
  static constexpr AscendC::TPosition poolPos = position;                             \
  __aicore__ ~Pool() { Reset(); }                                                     \
  __aicore__ void Init() { tiletune_pool = {}; }                                      \
  __aicore__ void Reset() { tiletune_pool.reset({__FILE__, __LINE__}); }              \
  __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t /*index*/) { return nullptr; }  \
  __aicore__ void SetCurAddr(uint32_t address) { tiletune_pool.next = address; }      \
  __aicore__ uint32_t GetCurAddr() { return tiletune_pool.next; }                     \
  __aicore__ void SetCurBufSize(uint8_t buffers) { tiletune_pool.buffers = buffers; } \
  __aicore__ uint8_t GetCurBufSize() { return tiletune_pool.buffers; }                \
  tiletune::ascendc::lib::BufferPool<most_buffers> tiletune_pool

}  // namespace AscendC
