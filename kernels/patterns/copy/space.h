// The tilings of a copy, and stock among them.
#pragma once

#include "kernels/patterns/copy/boxes_tiling.h"
#include "planner/op_planner.h"

namespace tiletune::copying {

Parameter method_knob();
Parameter width_knob();

// It refers to the problem and the device.
std::unique_ptr<Space> make_space(const Dims& d, const Problem& problem, const Device& device);

// What a competent user would write: the method that the usual rule picks, in the usual loops.
Baseline even_splits(const Dims& d, const Problem& problem, const Device& device);

}  // namespace tiletune::copying
