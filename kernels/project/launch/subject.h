// One call of a project, as a thing to check or to tune. Its baseline is the project's own tiling.
#pragma once

#include "kernels/project/project.h"

namespace tiletune::project {

enum class Aim {
  kCheck,  // results are judged only by expected arrays
  kTune,   // without those, they must agree with the baseline's
};

// Runs the TilingFunc, and compiles no kernel yet. Throws InputError, or HostFailed.
std::unique_ptr<Subject> make_subject(std::shared_ptr<const Project> project, Call call, Aim aim,
                                      L2State l2 = L2State::kCold, user::Effort effort = {});

}  // namespace tiletune::project
