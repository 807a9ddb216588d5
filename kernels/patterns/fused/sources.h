#pragma once

#include "kernels/npu/sources.h"
#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

// An operator that has the plan's types and program. It serves any shapes, axes and numbers.
KernelSources sources_of(const OpInfo& info, const Plan& plan, const Problem& problem);

}  // namespace tiletune::fused
