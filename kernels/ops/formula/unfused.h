// A formula as a framework runs it: one kernel for each call, with its result in global memory.
#pragma once

#include "kernels/op.h"
#include "kernels/ops/formula/calculation.h"

namespace tiletune::formula {

// Each launch is a problem of the same op, with its own stock tiling. Empty if there is only one.
std::optional<Baseline> unfused(const Op& op, const Calculation& calculation,
                                const Problem& problem, const Device& device);

}  // namespace tiletune::formula
