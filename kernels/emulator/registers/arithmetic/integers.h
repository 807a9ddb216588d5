// The values of lane-wise instructions on integers.
#pragma once

#include "kernels/emulator/registers/arithmetic/packed.h"

namespace tiletune::emu::arithmetic {

// `saturates` concerns sums, differences and products of up to 32 bits.
void compute_integers(const LaneInstruction& in, bool saturates, std::byte* to);

}  // namespace tiletune::emu::arithmetic
