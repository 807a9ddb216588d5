// Rounds results at random, to show how far a kernel's own roundings can move its outputs.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

// Flips the last bit of half the floats that the instruction has just rounded.
void jitter(CoreState& core, const Elementwise& instruction, const Lanes& lanes);

}  // namespace tiletune::emu
