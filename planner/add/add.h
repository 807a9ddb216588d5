// Add, of a scalar or with NumPy's broadcasting.
#pragma once

#include "planner/add/add_tiling.h"
#include "planner/op_planner.h"

namespace tiletune::add {

const OpPlanner& planner();

Dims dims_of(const Problem& problem);
Shape output_shape(const Problem& problem);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

}  // namespace tiletune::add
