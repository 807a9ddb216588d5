// The results of element-wise calls where a chip with registers has more types or other arithmetic.
#pragma once

#include "kernels/emulator/core/core_state.h"
#include "kernels/emulator/values/lane_kernels.h"

namespace tiletune::emu {

// Returns false, having done nothing, where the older chips' arithmetic gives the same results.
bool compute_extended(const CoreState& core, const Elementwise& instruction,
                      const LaneOperands& operands);

}  // namespace tiletune::emu
