// A tiling key for which the kernel has no branch.
//
// The vendor's build makes one kernel for each key that a TILING_KEY_IS names, and none for a bare
// else. Its runtime looks the kernel up by the key, and fails the call if there is none.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

// Empty too where the kernel's text does not settle which keys it names.
std::optional<emu::Fault> unknown_key(const framework::Answer& answer, const Project& project);

}  // namespace tiletune::project
