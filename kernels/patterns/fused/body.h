// A program as the body of the fused kernel. tiletune makes each step's call as it meets the step,
// and an export has the same calls written out.
#pragma once

#include <span>

#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

// For one core. The workspace follows the tensors.
void run_program(const Plan& plan, std::span<std::uint8_t* const> arguments, const Tiling& tiling);

// The steps that are due, for a kernel that walks in its own way.
class InFloats;
void call_steps(const Plan& plan, InFloats& machine);
void call_function(const VectorFunction& function, InFloats& machine);

// Defines the struct `name` in the namespace of the kernel.
std::string body_source(const Plan& plan, std::string_view name);

}  // namespace tiletune::fused
