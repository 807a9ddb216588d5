// The vendor's high-level library is plain Ascend C on top of the basic interface. Each function
// is declared in `namespace AscendC`, with its insides in tiletune::ascendc::lib and its host rule
// in ../host/. This header has what all of them share.
#pragma once

#include "kernels/ascendc/lib/in_registers.h"

namespace tiletune::ascendc::lib {

using namespace AscendC;
using Floats = LocalTensor<float>;

// Lasts for a call of the library. Faults and times within it go to the kernel's line.
class Entered {
 public:
  Entered(const Interface& function, DType type, Site site)
      : is_outermost_(emu::running_core.library_call.name == nullptr) {
    if (!is_outermost_) return;
    offered(function, type, site);
    emu::running_core.library_call = {function.name, site};
    ++emu::running_core.library_calls;
  }
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;
  ~Entered() {
    if (is_outermost_) emu::running_core.library_call = {};
  }

 private:
  bool is_outermost_;
};

// The first line of every function: `const auto call = enter<kSin, T>(site);`
template <const Interface& kFunction, class T>
[[nodiscard]] Entered enter(Site site) {
  return {kFunction, dtype_of<T>(), site};
}

// A rule of the vendor's manual, as in require(count > 0, "the count must be positive").
inline void require(bool holds, const char* rule, Site site = emu::caller()) {
  if (!holds) core().refuse(emu::Refusal::kRange, rule, site);
}

inline void barrier(Site site = emu::caller()) { PipeBarrier<PIPE_V>(site); }

// Later work of the second pipe waits for all earlier work of the first, on an id that the caller
// has not reserved.
template <HardEvent kEvent>
void order(Site site = emu::caller()) {
  const TEventID id = TPipe::FetchEventID(kEvent, site);
  SetFlag<kEvent>(id, site);
  WaitFlag<kEvent>(id, site);
}

template <class T>
void widen(const Floats& to, const LocalTensor<T>& from, uint32_t count,
           Site site = emu::caller()) {
  Cast(to, from, RoundMode::CAST_NONE, count, site);
}

// Both modes round ties to even, but v200 has only the first and bf16 only the second.
template <class T>
void narrow(const LocalTensor<T>& to, const Floats& from, uint32_t count,
            Site site = emu::caller()) {
  Cast(to, from, std::is_same_v<T, half> ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count,
       site);
}

// For the forms without sharedTmpBuffer: the UB that the TPipe has not given out.
inline LocalTensor<uint8_t> stack_buffer() {
  LocalTensor<uint8_t> rest;
  PopStackBuffer<uint8_t, TPosition::LCM>(rest);
  return rest;
}

}  // namespace tiletune::ascendc::lib
