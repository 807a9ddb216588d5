// Entering a loop of a vector function takes time, and nothing in its instructions shows where.
#pragma once

#include "kernels/ascendc/reg/types.h"

// Stands before each loop of a built-in vector function. A user's kernel has its loops marked for
// it.
#define TILETUNE_LOOP() ::tiletune::ascendc::mark_loop(1)

namespace tiletune::ascendc {

[[gnu::no_sanitize_thread]] inline void mark_loop_on_core(int unroll) {
  if (emu::RegisterUnit* unit = emu::running_core.vector_function) unit->enter_loop(unroll);
}

// Also called wherever kernels/user/source/loops.h puts it, which may be in a constexpr function.
constexpr void mark_loop(int unroll) {
  if (!__builtin_is_constant_evaluated()) mark_loop_on_core(unroll);
}

}  // namespace tiletune::ascendc
