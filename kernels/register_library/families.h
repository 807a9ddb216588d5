// The vector functions of the library, by family. Each takes the calls of its part of `Function`.
#pragma once

#include "kernels/register_library/lanes.h"

namespace tiletune::register_library {

void run_formula(const FunctionCall& call);
void run_elementwise(const FunctionCall& call);
void run_softmax(const FunctionCall& call);
void run_norm(const FunctionCall& call);
void run_reduction(const FunctionCall& call);
void run_move(const FunctionCall& call);
void run_philox(const FunctionCall& call);
void run_scaling(const FunctionCall& call);

// Faults unless the temp buffer has so many bytes.
void require_temp(const FunctionCall& call, std::uint64_t bytes);

}  // namespace tiletune::register_library
