// What the functions of planner/formula/functions.formula mean, for definitions. The values are the
// C library's, and the errors are those that docs/formula.md promises.
#pragma once

#include "kernels/patterns/fused/real.h"

namespace tiletune::fused {

Real clamp(Real x, Real low, Real high);
Real sign(Real x);
Real is_nan(Real x);
Real is_finite(Real x);

Real round(Real x);  // ties go to the even number
Real floor(Real x);
Real ceil(Real x);
Real trunc(Real x);
Real mod(Real a, Real b);   // with the sign of b, as in Python
Real fmod(Real a, Real b);  // with the sign of a, as in C

Real pow(Real a, Real b);
Real exp2(Real x);
Real expm1(Real x);
Real log2(Real x);
Real log10(Real x);
Real log1p(Real x);

Real sinh(Real x);
Real cosh(Real x);
Real tanh(Real x);
Real atanh(Real x);

Real sin(Real x);
Real cos(Real x);
Real tan(Real x);
Real asin(Real x);
Real acos(Real x);
Real atan(Real x);
Real atan2(Real y, Real x);

Real erf(Real x);
Real erfc(Real x);
Real normal_share(Real x);  // of the standard normal distribution, below x

Real sigmoid(Real x);
Real silu(Real x);
Real gelu(Real x);
Real gelu_tanh(Real x);
Real quick_gelu(Real x);
Real softplus(Real x);
Real mish(Real x);
Real leaky_relu(Real x, Real slope);
Real elu(Real x, Real alpha);
Real selu(Real x);
Real hard_sigmoid(Real x);

}  // namespace tiletune::fused
