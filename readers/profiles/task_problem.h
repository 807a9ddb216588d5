// From a row of a profile to the problem that is just the same work.
#pragma once

#include "kernels/op.h"
#include "readers/workloads/workload.h"

namespace tiletune {

// Whether any op lists this type of the profiler's.
bool is_claimed(std::string_view type);

// From the first op that does just that work. Throws the InputError of the one that came closest.
WorkloadRow problem_of(const Task& task);

// Throws InputError, which says why the op does not do that work.
WorkloadRow problem_of(const Task& task, const Op& op, const ProfilerType& type);

}  // namespace tiletune
