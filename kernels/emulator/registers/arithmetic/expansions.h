// How many instructions of which kinds a lane-wise call is. The counts are those of the vendor's
// headers (cann/asc-devkit, impl/basic_api/reg_compute/dav_3510), but for the division of 16-bit
// and 32-bit integers, which its compiler expands; that one is assumed.
#pragma once

#include "kernels/emulator/registers/arithmetic/issue.h"

namespace tiletune::emu::arithmetic {

void expand(const LaneInstruction& in, Issue& issue);

}  // namespace tiletune::emu::arithmetic
