// GroupNorm: y = (x − μ) / √(σ² + ε) · γ + β, with μ and σ² over each group of adjacent channels.
// docs/groupnorm.md describes its schedules and the vendor's rule.
#pragma once

#include "kernels/ascendc/host/groupnorm.h"
#include "kernels/ops/groupnorm/groupnorm_tiling.h"
#include "planner/op_planner.h"

namespace tiletune::groupnorm {

const OpPlanner& planner();

Dims dims_of(const Problem& problem);

using StockRule = vendor::GroupNormRule;
StockRule rule_for(const Dims& dims, bool reuse_source);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

}  // namespace tiletune::groupnorm
