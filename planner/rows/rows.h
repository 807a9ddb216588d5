// LayerNorm, RMSNorm and Softmax: a statistic of each row, and then the row scaled by it.
#pragma once

#include "planner/op_planner.h"
#include "planner/rows/rows_tiling.h"

namespace tiletune::rows {

const OpPlanner& planner(Kind kind);

Kind kind_of(const Problem& problem);
Dims dims_of(const Problem& problem);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

}  // namespace tiletune::rows
