// The right answer of a user's formula: each of its calls in f64, with the C library.
#pragma once

#include "kernels/ops/formula/calculation.h"
#include "kernels/patterns/fused/definition.h"

namespace tiletune::formula {

// `in_integers`: the kernel promises exact results.
fused::Definition definition_of(const Calculation& calculation, bool in_integers);

}  // namespace tiletune::formula
