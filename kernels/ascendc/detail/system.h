// Synchronisation, atomics and small helpers.
#pragma once

#include "kernels/ascendc/detail/copies.h"
#include "kernels/ascendc/detail/pipe.h"

namespace tiletune::ascendc::api {

template <pipe_t kPipe>
void PipeBarrier(Site site = Site::here()) {
  static_assert(kPipe != PIPE_S, "the scalar pipe has no barrier");
  if (kPipe == PIPE_V) core().barrier(emu::Pipe::kVector, site);
  if (kPipe == PIPE_MTE2) core().barrier(emu::Pipe::kLoad, site);
  if (kPipe == PIPE_MTE3) core().barrier(emu::Pipe::kStore, site);
  if (kPipe == PIPE_ALL) core().barrier(emu::Pipe::kScalar, site);
}

template <HardEvent kEvent>
void SetFlag(int32_t id, Site site = Site::here()) {
  core().set_flag(event_of(kEvent), id, site);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, Site site = Site::here()) {
  core().wait_flag(event_of(kEvent), id, site);
}

template <bool isAIVOnly = true>
void SyncAll(Site site = Site::here()) {
  core().sync_all(site);
}

template <bool isAIVOnly = true>
void SyncAll(Global<int32_t> flags, Local<int32_t> inCore, int32_t /*usedCores*/ = 0,
             Site site = Site::here()) {
  core().sync_through_memory(flags.address(), inCore.view(), site);
}

template <class T>
void SetAtomicAdd(Site site = Site::here()) {
  core().set_atomic(emu::Atomic::kAdd, dtype_of<T>(), site);
}

template <class T>
void SetAtomicMax(Site site = Site::here()) {
  core().set_atomic(emu::Atomic::kMax, dtype_of<T>(), site);
}

template <class T>
void SetAtomicMin(Site site = Site::here()) {
  core().set_atomic(emu::Atomic::kMin, dtype_of<T>(), site);
}

inline void SetAtomicNone(Site site = Site::here()) {
  core().set_atomic(emu::Atomic::kNone, DType::kF32, site);
}
inline void DisableDmaAtomic(Site site = Site::here()) { SetAtomicNone(site); }

template <class T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(Global<T> tensor) {
  core().flush_scalar_cache(tensor.address(), kLines == CacheLine::ENTIRE_DATA_CACHE);
}

// On the chip the vendor's libraries keep the start of the workspace. Here there are none.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace; }

inline int64_t GetBlockIdx() { return block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSystemCycle() { return core().system_ticks(); }
inline void MetricsProfStart(Site site = Site::here()) { core().start_profile(site); }
inline void MetricsProfStop(Site site = Site::here()) { core().stop_profile(site); }
inline void Trap(Site site = Site::here()) { core().fail_assertion("Trap", site); }

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

template <bool kFirst, class A, class B>
struct Conditional : std::conditional<kFirst, A, B> {};

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

}  // namespace tiletune::ascendc::api
