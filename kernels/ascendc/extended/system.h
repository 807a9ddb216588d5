// Mutexes, scalar atomics, and what a core with registers knows of itself.
#pragma once

#include "kernels/ascendc/detail/system.h"
#include "kernels/emulator/extended_isa.h"

namespace tiletune::ascendc {

inline constexpr Interface kMutex{
    "Mutex::Lock, Mutex::Unlock, AllocMutexID, ReleaseMutexID", {}, {}, {}, kEveryType};
inline constexpr Interface kScalarAtomics{
    "AtomicAdd, AtomicMax, AtomicMin",
    {},
    {},
    {},
    {DType::kF32, DType::kI32, DType::kU32, DType::kI64, DType::kU64}};
inline constexpr Interface kScalarExchanges{
    "AtomicExch, AtomicCas", {}, {}, {}, {DType::kU32, DType::kU64}};

template <class T>
T change_atomically(emu::ScalarAtomic::Kind kind, T* address, T value, T expected, Site site) {
  const Interface& call =
      kind >= emu::ScalarAtomic::Kind::kExchange ? kScalarExchanges : kScalarAtomics;
  return from_bits<T>(core().execute(emu::ScalarAtomic{kind, offered(call, dtype_of<T>(), site),
                                                       reinterpret_cast<uintptr_t>(address),
                                                       bits_of(value), bits_of(expected), site}));
}

inline void check_mutex_mode(bool mode, Site site) {
  offered(kMutex, site);
  if (mode) core().refuse(emu::Refusal::kUnemulated, "mode 1 of get_buf and rls_buf", site);
}

}  // namespace tiletune::ascendc

// The compiler's spellings.
inline void get_buf(pipe_t pipe, uint64_t id, bool mode,
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  check_mutex_mode(mode, site);
  core().lock_mutex(pipe_of(pipe, site), static_cast<int>(id), site);
}
inline void rls_buf(pipe_t pipe, uint64_t id, bool mode,
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  check_mutex_mode(mode, site);
  core().unlock_mutex(pipe_of(pipe, site), static_cast<int>(id), site);
}

#define TILETUNE_SCALAR_ATOMIC(Name, kind)                                              \
  template <class T>                                                                    \
  T Name(T* address, T value, Site site = emu::caller()) {                              \
    return change_atomically(emu::ScalarAtomic::Kind::kind, address, value, T{}, site); \
  }

namespace tiletune::ascendc::api {

using MutexID = uint8_t;

struct Mutex {
  template <pipe_t kPipe>
  static void Lock(MutexID id, Site site = emu::caller()) {
    get_buf(kPipe, id, false, site);
  }
  template <pipe_t kPipe>
  static void Unlock(MutexID id, Site site = emu::caller()) {
    rls_buf(kPipe, id, false, site);
  }
};

inline MutexID AllocMutexID(Site site = emu::caller()) {
  offered(kMutex, site);
  return static_cast<MutexID>(core().allocate_mutex(site));
}
inline void ReleaseMutexID(MutexID id, Site site = emu::caller()) {
  core().release_mutex(id, site);
}

TILETUNE_SCALAR_ATOMIC(AtomicAdd, kAdd)
TILETUNE_SCALAR_ATOMIC(AtomicMax, kMax)
TILETUNE_SCALAR_ATOMIC(AtomicMin, kMin)
TILETUNE_SCALAR_ATOMIC(AtomicExch, kExchange)

template <class T>
T AtomicCas(T* address, T expected, T value, Site site = emu::caller()) {
  return change_atomically(emu::ScalarAtomic::Kind::kCompareExchange, address, value, expected,
                           site);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy kStrategy>
void SetSaturationStrategy(Site site = emu::caller()) {
  core().set_control_bit(emu::ControlBit::kOverridesTraits,
                         kStrategy == OverrideStrategy::USE_GLOBAL, site);
}
inline OverrideStrategy GetSaturationStrategy() {
  return static_cast<OverrideStrategy>(core().control_bit(emu::ControlBit::kOverridesTraits));
}

struct SyncAllConfig {
  pipe_t triggerPipe, waitPipe;
};
constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly, const SyncAllConfig& kConfig>
void SyncAll(Site site = emu::caller()) {
  if (kConfig.triggerPipe != PIPE_ALL || kConfig.waitPipe != PIPE_ALL)
    core().refuse(emu::Refusal::kUnemulated, "SyncAll between single pipes", site);
  core().sync_all(site);
}

constexpr uint32_t ONE_BLOCK_SIZE = emu::kBlockBytes;
constexpr uint32_t VECTOR_REG_WIDTH = emu::kRepeatBytes;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

template <int kCount = 1>
void Nop() {
  core().count_arithmetic(kCount, 0);
}

// With h the high word of n x magic, n / divisor is (h + n) >> shift (Granlund and Montgomery).
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor, Site site = emu::caller()) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "the divisor is a uint32_t or a uint64_t");
  __extension__ using Wide = unsigned __int128;
  constexpr int kBits = 8 * sizeof(T);
  if (divisor == 0 || divisor >> (kBits - 1) != 0)
    core().refuse(emu::Refusal::kRange, "the divisor must be positive, and fit a signed integer",
                  site);
  core().count_arithmetic(1, 1);
  shift = 0;
  while (T{1} << shift < divisor) ++shift;
  magic = static_cast<T>((Wide{(T{1} << shift) - divisor} << kBits) / divisor + 1);
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_SCALAR_ATOMIC
