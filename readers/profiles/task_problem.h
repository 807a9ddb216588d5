// From a row of a profile to the problem that is just the same work.
#pragma once

#include "kernels/op.h"
#include "readers/workloads/workload.h"

namespace tiletune {

// Throws InputError, which says why the op does not do that work.
WorkloadRow problem_of(const Task& task, const Op& op, const ProfilerType& type);

}  // namespace tiletune
