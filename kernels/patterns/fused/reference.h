// Test data for a fused op, and its definition applied to that.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"
#include "kernels/patterns/fused/definition.h"
#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

Generator make_generator(const Plan& plan, DataKind kind);

// Of the plan it takes the recipe, the attributes and the shapes, but not the program or the Dims.
std::unique_ptr<Reference> make_reference(std::shared_ptr<const Plan> plan, Definition definition,
                                          InputReader read);

}  // namespace tiletune::fused
