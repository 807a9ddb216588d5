#pragma once

#include "kernels/op.h"

namespace tiletune::groupnorm {

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs);

}  // namespace tiletune::groupnorm
