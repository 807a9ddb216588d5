// GroupNorm by its definition, in f64.
#pragma once

#include "kernels/judge/reference.h"

namespace tiletune::groupnorm {

// The order of the kernels' arguments.
enum TensorId : std::size_t { kX, kGammaTensor, kBetaTensor, kY, kMean, kSpread, kPartialSums };

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs);

}  // namespace tiletune::groupnorm
