// Test data for a fused op, and its definition applied to that.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"
#include "kernels/patterns/fused/definition.h"
#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

// Beyond this, most of the test data is level over kLevelElements, which is quick to make and to
// define, and only some of the results are judged.
inline constexpr std::int64_t kFullyJudgedElements = std::int64_t{1} << 22;
inline constexpr std::int64_t kLevelElements = 4096;

Generator make_generator(const Plan& plan, DataKind kind);

// Of the plan it takes the recipe, the attributes and the shapes, but not the program or the Dims.
std::unique_ptr<Reference> make_reference(std::shared_ptr<const Plan> plan, Definition definition,
                                          InputReader read);

}  // namespace tiletune::fused
