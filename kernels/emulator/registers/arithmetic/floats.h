// The values of lane-wise instructions on floats.
#pragma once

#include "kernels/emulator/registers/arithmetic/packed.h"

namespace tiletune::emu::arithmetic {

// `saturates` only concerns f16. `to` is aligned for floats.
void compute_floats(const LaneInstruction& in, bool saturates, std::byte* to);

// In place, as the plain instruction does it.
void exponentiate(float* values, int count);

}  // namespace tiletune::emu::arithmetic
