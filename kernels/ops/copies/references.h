// Concat and reshape by their definitions.
#pragma once

#include "kernels/gpu/copy.h"

namespace tiletune::gpu {

std::unique_ptr<Copy> concat_copy(const Problem& problem);
std::unique_ptr<Copy> reshape_copy(const Problem& problem);

}  // namespace tiletune::gpu
