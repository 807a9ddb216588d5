#pragma once

#include "kernels/op.h"

namespace tiletune::groupnorm {

// With `gives_rstd`, the third output is 1/√(σ² + ε) in place of σ².
std::unique_ptr<Reference> make_reference(const Problem& problem, bool gives_rstd,
                                          InputReader inputs);

}  // namespace tiletune::groupnorm
