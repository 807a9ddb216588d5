#pragma once

#include "kernels/op.h"

namespace tiletune::groupnorm {

// The order of the kernels' arguments.
enum TensorId : std::size_t { kX, kGammaTensor, kBetaTensor, kY, kMean, kSpread, kPartialSums };

const OpKernels& kernels();

}  // namespace tiletune::groupnorm
