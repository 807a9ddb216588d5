// What kernels must know of the chip that they are compiled for, and the order between two pipes.
#pragma once

#include "kernel_operator.h"

// Has tiletune time an exported kernel exactly as the built-in one: by its calls alone.
#define TILETUNE_FOLDED_ARITHMETIC

// Whether code that names registers compiles. has_registers() says whether it may run.
#if __NPU_ARCH__ == 3510 || defined(TILETUNE_EVERY_GENERATION)
#define TILETUNE_REGISTERS
#endif

namespace tiletune::asc {

using namespace AscendC;

__aicore__ inline bool has_hardware_sync_all() {
  return __CCE_AICORE__ == 220 || __CCE_AICORE__ == 310;
}
__aicore__ inline bool has_brcb() { return __CCE_AICORE__ != 300; }
__aicore__ inline bool has_counter_mode() { return __CCE_AICORE__ != 300; }
// Whether BlockReduceSum and the like write the results of blocks that have no lane on.
__aicore__ inline bool fills_empty_blocks() {
  return __CCE_AICORE__ == 300 || __CCE_AICORE__ == 310;
}
// In Div, Sqrt, Exp and Ln.
__aicore__ inline bool flushes_subnormals() { return __CCE_AICORE__ == 310; }
__aicore__ inline bool has_l2_hints() { return __CCE_AICORE__ != 300; }
__aicore__ inline bool has_registers() { return __CCE_AICORE__ == 310; }
__aicore__ inline bool pads_copies() { return __CCE_AICORE__ != 200; }

constexpr int32_t kOrderEvent = 5;

// Later work of the second pipe waits for all earlier work of the first.
template <HardEvent kEvent>
__aicore__ inline void order() {
  SetFlag<kEvent>(kOrderEvent);
  WaitFlag<kEvent>(kOrderEvent);
}

// Our kernels have no TPipe, which takes a microsecond to open, so they do its chores themselves.
// They must then keep clear of every call that asks the TPipe for an event: the high-level library,
// CreateVecIndex, ReduceSum, ReduceMax and v200's SyncAll. Around those, an empty one is opened.
__aicore__ inline void begin_kernel() { InitSocState(); }
__aicore__ inline void end_kernel() {
  ResetMask();
  PipeBarrier<PIPE_ALL>();
}

}  // namespace tiletune::asc
