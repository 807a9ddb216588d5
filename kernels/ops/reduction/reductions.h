// The ops that reduce over any axes.
#pragma once

#include "kernels/ops/reduction/readings.h"
#include "kernels/ops/reduction/variants.h"

namespace tiletune::rowwise {

Parameter keepdims_switch();
// The type that takes its axes as an input, and the D form that has them as an attribute.
std::vector<ProfilerType> reducing_types(const std::vector<std::string>& names);

std::vector<Op> sum_ops();
std::vector<Op> size_ops();
std::vector<Op> extreme_ops();

}  // namespace tiletune::rowwise
