// Test data for which a kernel's results are numbers, since NaN agrees with NaN however it came.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

// Seeds the inputs, with floats from the first of a few ranges that leaves all results finite, or
// else from the one that comes nearest. It runs the kernel.
user::Spec with_finite_results(const user::Spec& spec, const Project& project,
                               const Candidate& candidate);

}  // namespace tiletune::project
