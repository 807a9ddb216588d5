// How long a vector function takes, and why.
#pragma once

#include "kernels/emulator/registers/instruction.h"
#include "kernels/emulator/timing/steps.h"

namespace tiletune::emu {

// Without its start and its end, which the core's clock adds.
step::Vector time_function(const RegisterCode& written, const Device& device);

}  // namespace tiletune::emu
