// The results of element-wise instructions, once their operands have been checked.
#pragma once

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

[[gnu::noinline]] [[gnu::noinline]] void compute(CoreState& core, const Elementwise& instruction,
                                                 const Lanes& lanes);

}  // namespace tiletune::emu
