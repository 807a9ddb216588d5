// A copy on a GPU. It is timed by a trace of some threads, and verified lane by lane.
#pragma once

#include "kernels/subject.h"

namespace tiletune::gpu {

std::unique_ptr<Subject> make_subject(const Planner& planner, CopyMaker copy, Problem problem,
                                      SharedDevice device);

}  // namespace tiletune::gpu
