// A problem of a fused op, with all that follows from it but the tiling.
#pragma once

#include <memory>

#include "planner/device/feature_set.h"
#include "planner/patterns/fused/fusion.h"
#include "planner/patterns/fused/recipe.h"
#include "planner/search/candidate.h"

namespace tiletune::fused {

struct Plan {
  Recipe recipe;
  operators::FusedCall call;
  std::vector<TensorType> tensors;  // the inputs, and then the outputs
  Shape whole;                      // the space that the kernel walks
  std::vector<std::int64_t> axes;   // those of it that are reduced
  Program program;
  Dims dims;
  std::vector<Fusion> fusions;  // from kWholePasses on
};

// Fills in the inputs that the user left out, and the axes. Both throw InputError.
void complete_with(const Recipe& recipe, Problem& problem);
std::shared_ptr<const Plan> plan_of(Recipe recipe, const Problem& problem);
// With the fusions that the chip's registers allow.
std::shared_ptr<const Plan> plan_on(const Features& chip, std::shared_ptr<const Plan> plan);

// What a candidate holds.
struct PlannedTiling : Tiling {
  std::shared_ptr<const Plan> plan;
};
inline const PlannedTiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const PlannedTiling&>(candidate.tiling);
}

}  // namespace tiletune::fused
