// Synchronisation, atomics and what a core knows of itself.
#pragma once

#include "kernels/ascendc/detail/copies.h"
#include "kernels/ascendc/detail/pipe.h"

namespace tiletune::ascendc {

inline emu::Pipe pipe_of(pipe_t pipe, Site site) {
  if (pipe == PIPE_V) return emu::Pipe::kVector;
  if (pipe == PIPE_MTE2) return emu::Pipe::kLoad;
  if (pipe == PIPE_MTE3) return emu::Pipe::kStore;
  if (pipe != PIPE_S && pipe != PIPE_ALL)
    core().refuse(emu::Refusal::kUnsupported, "pipes of the cube unit", site);
  return emu::Pipe::kScalar;
}

}  // namespace tiletune::ascendc

// The old spellings.
inline void pipe_barrier(pipe_t pipe, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  if (pipe == PIPE_V || pipe == PIPE_MTE2 || pipe == PIPE_MTE3 || pipe == PIPE_ALL)
    core().barrier(pipe_of(pipe, site), site);
}
inline void set_flag(pipe_t from, pipe_t to, int32_t id,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  core().set_flag({pipe_of(from, site), pipe_of(to, site)}, id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id,
                      tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  core().wait_flag({pipe_of(from, site), pipe_of(to, site)}, id, site);
}

namespace tiletune::ascendc::api {

template <pipe_t kPipe>
void PipeBarrier(Site site = emu::caller()) {
  static_assert(kPipe != PIPE_S, "the scalar pipe has no barrier");
  pipe_barrier(kPipe, site);
}

// Scalar accesses already complete in order here.
template <MemDsbT kMemory>
void DataSyncBarrier() {}

template <HardEvent kEvent>
void SetFlag(int32_t id, Site site = emu::caller()) {
  core().set_flag(event_of(kEvent), id, site);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, Site site = emu::caller()) {
  core().wait_flag(event_of(kEvent), id, site);
}

template <bool isAIVOnly = true>
void SyncAll(Site site = emu::caller()) {
  core().sync_all(site);
}

template <bool isAIVOnly = true>
void SyncAll(Global<int32_t> flags, Local<int32_t> inCore, int32_t usedCores = 0,
             Site site = emu::caller()) {
  core().sync_through_memory(flags.address(), inCore.view(), usedCores, site);
}

template <bool isAIVOnly = true>
void IBSet(Global<int32_t> /*flags*/, Local<int32_t> /*inCore*/, int32_t signaller, int32_t id,
           Site site = emu::caller()) {
  core().signal_core({signaller, id}, site);
}

template <bool isAIVOnly = true>
void IBWait(Global<int32_t> /*flags*/, Local<int32_t> /*inCore*/, int32_t signaller, int32_t id,
            Site site = emu::caller()) {
  core().await_core({signaller, id}, site);
}

template <class T>
void SetAtomicAdd(Site site = emu::caller()) {
  core().set_atomic(emu::Atomic::kAdd, dtype_of<T>(), site);
}

template <class T>
void SetAtomicMax(Site site = emu::caller()) {
  core().set_atomic(emu::Atomic::kMax, dtype_of<T>(), site);
}

template <class T>
void SetAtomicMin(Site site = emu::caller()) {
  core().set_atomic(emu::Atomic::kMin, dtype_of<T>(), site);
}

inline void SetAtomicNone(Site site = emu::caller()) {
  core().set_atomic(emu::Atomic::kNone, DType::kF32, site);
}
inline void DisableDmaAtomic(Site site = emu::caller()) { SetAtomicNone(site); }

template <class T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(Global<T> tensor) {
  core().flush_scalar_cache(tensor.address(), kLines == CacheLine::ENTIRE_DATA_CACHE);
}

template <class T>
T ReadGmByPassDCache(T* address, Site site = emu::caller()) {
  return from_bits<T>(core().read_global(reinterpret_cast<uintptr_t>(address), sizeof(T),
                                         emu::ScalarPath::kPastCache, site));
}

template <class T>
void WriteGmByPassDCache(T* address, T value, Site site = emu::caller()) {
  core().write_global(reinterpret_cast<uintptr_t>(address), sizeof(T), bits_of(value),
                      emu::ScalarPath::kPastCache, site);
}

inline void InitSocState(Site site = emu::caller()) {
  SetMaskNorm(site);
  ResetMask(site);
  SetAtomicNone(site);
}

// The vendor's libraries keep the start of the workspace.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  return workspace + chip().system_workspace_bytes;
}
inline void SetSysWorkspace(uint8_t* /*workspace*/) {}

inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
inline int64_t GetBlockIdx() { return block_idx; }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSystemCycle() { return core().system_ticks(); }
inline void MetricsProfStart(Site site = emu::caller()) { core().start_profile(site); }
inline void MetricsProfStop(Site site = emu::caller()) { core().stop_profile(site); }
inline void Trap(Site site = emu::caller()) {
  core().refuse(emu::Refusal::kAssertion, "Trap", site);
}

}  // namespace tiletune::ascendc::api
