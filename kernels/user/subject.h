// A user's own kernel, compiled for the host and run on the emulator in workers.
#pragma once

#include "kernels/subject.h"
#include "kernels/user/source/sources.h"
#include "planner/user/spec.h"

namespace tiletune::user {

// Compiles and runs nothing yet. Builds are kept in `cache`.
std::unique_ptr<Subject> make_subject(Spec spec, std::unique_ptr<Sources> sources,
                                      const Device& device, L2State l2,
                                      const std::optional<std::filesystem::path>& cache);

}  // namespace tiletune::user
