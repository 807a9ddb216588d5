// Rows of a profile in which a compiler has fused element-wise ops, and has named the kernel after
// them: FusionOp_Mul_Neg, Fused_Add_Relu_fusion, autofuse_pointwise_0_Abs_Add,
// triton_poi_fused_add_mul_0, or an AutomaticBufferFusionOp called AddAdd_1Muls.
//
// No row says how its ops are wired. Each is taken to work on the result of the one before, and on
// the next inputs.
#pragma once

#include "planner/problem/task.h"
#include "readers/workloads/workload.h"

namespace tiletune {

// A problem of `formula`, or empty if the row is no such kernel. Throws InputError if it is one,
// but its chain cannot be read.
std::optional<WorkloadRow> problem_of_chain(const Task& task);

}  // namespace tiletune
