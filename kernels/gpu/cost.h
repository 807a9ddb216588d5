// A GPU candidate's time, from the addresses that some of its threads touch. docs/gpu.md has the
// model; its structure and its constants are assumptions.
#pragma once

#include "kernels/emulator/chip.h"
#include "kernels/gpu/copy.h"

namespace tiletune::gpu {

emu::RunResult estimate(const Copy& copy, const Tiling& tiling, const Device& device);

}  // namespace tiletune::gpu
