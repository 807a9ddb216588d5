// The test data and the right answers of top_k and of the gating of experts.
#pragma once

#include <memory>

#include "kernels/judge/reference.h"

namespace tiletune::top_k {

// Hard rows are full of equal elements, or rise, or fall. None has a NaN, since the vendor does not
// say where a sort puts one.
Generator make_generator(const Problem& problem, DataKind kind);

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs);

}  // namespace tiletune::top_k
