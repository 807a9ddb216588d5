// Synchronisation, atomics and what a core knows of itself.
#pragma once

#include "kernels/ascendc/detail/copies.h"
#include "kernels/ascendc/detail/pipe.h"

enum KernelMetaType {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX
};

namespace tiletune::ascendc {

inline constexpr TypeSet kAllAtomicTypes{DType::kF16, DType::kBf16, DType::kF32,
                                         DType::kI8,  DType::kI16,  DType::kI32};
inline constexpr Interface kSetAtomicAdd{"SetAtomicAdd, SetAtomicType",
                                         {DType::kF16, DType::kF32, DType::kI16},
                                         kAllAtomicTypes,
                                         {DType::kF16, DType::kF32, DType::kI16, DType::kI32},
                                         kAllAtomicTypes};
inline constexpr Interface kSetAtomicMax{
    "SetAtomicMax, SetAtomicMin", {}, kAllAtomicTypes, {}, kAllAtomicTypes};
inline constexpr Interface kSyncAll{"SyncAll", kEveryType, kEveryType,
                                    {},        kEveryType, "On v200 only with a zeroed workspace"};
inline constexpr Interface kIbSet{
    "IBSet, IBWait", kEveryType, kEveryType, {}, kEveryType, "The flags must start as zeros"};
inline constexpr Interface kL2CacheHint{
    "GlobalTensor::SetL2CacheHint", kEveryType, kEveryType, {}, kEveryType};

// Outside a function, it comes before any core runs and has no effect.
inline bool declare_kernel_type(KernelMetaType type, bool is_keyed) {
  if (emu::running_core.machine != nullptr)
    core().declare({type == KERNEL_TYPE_MIX_AIC_1_2 ? 2 : 1, is_keyed});
  return true;
}

// Each event has a row of flags, with a block of 32 B for each core.
inline emu::Signal signal_of(Global<int32_t> flags, Local<int32_t> in_core, int64_t signaller,
                             int64_t event, bool is_aiv_only, Site site) {
  offered(kIbSet, site);
  const int64_t row = is_aiv_only ? block_num : 2 * block_num;
  return {flags.address(static_cast<uint64_t>((event * row + signaller) * 8)), in_core.view()};
}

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
void IBSet(Global<int32_t> flags, Local<int32_t> inCore, int32_t signaller, int32_t id,
           Site site = emu::caller()) {
  core().signal_core(signal_of(flags, inCore, signaller, id, isAIVOnly, site), site);
}

template <bool isAIVOnly = true>
void IBWait(Global<int32_t> flags, Local<int32_t> inCore, int32_t signaller, int32_t id,
            Site site = emu::caller()) {
  core().await_core(signal_of(flags, inCore, signaller, id, isAIVOnly, site), site);
}

template <class T>
void SetAtomicType(Site site = emu::caller()) {
  core().set_atomic_type(dtype_of<T>(), site);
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

// The scalar unit reaches UB without its cache.
template <class T, CacheLine kLines, DcciDst kTarget>
void DataCacheCleanAndInvalid(Local<T> /*tensor*/) {}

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
  core().reset_extended_modes();
}

// As on the chip, the launch says where the user's part lies, whatever the argument is.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  uint8_t* users = emu::running_core.user_workspace;
  return users != nullptr ? users : workspace;
}
inline uint8_t* GetSysWorkSpacePtr() {
  uint8_t* users = emu::running_core.user_workspace;
  return users != nullptr ? users - chip().system_workspace_bytes : nullptr;
}
inline void SetSysWorkspace(uint8_t* /*workspace*/) {}
inline void SetSysWorkspaceForce(uint8_t* /*workspace*/) {}

inline int64_t GetSubBlockIdx() { return emu::running_core.sub_block; }
inline int64_t GetSubBlockNum() { return emu::running_core.cores_per_block; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetBlockIdx() { return block_idx * GetSubBlockNum() + GetSubBlockIdx(); }
inline int64_t GetBlockNum() { return block_num; }
inline int64_t GetSystemCycle() { return core().system_ticks(); }
inline void MetricsProfStart(Site site = emu::caller()) { core().start_profile(site); }
inline void MetricsProfStop(Site site = emu::caller()) { core().stop_profile(site); }
inline void Trap(Site site = emu::caller()) {
  core().refuse(emu::Refusal::kAssertion, "Trap", site);
}

}  // namespace tiletune::ascendc::api
