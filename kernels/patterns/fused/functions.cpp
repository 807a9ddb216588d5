#include "kernels/patterns/fused/functions.h"

#include <algorithm>
#include <numbers>

namespace tiletune::fused {
namespace {

// How far the function strays from `value` at the ends of both operands' errors.
double spread_at_corners(Real a, Real b, double value, double (*exact)(double, double)) {
  if (a.error == 0 && b.error == 0) return 0;
  if (std::isinf(a.error + b.error)) return HUGE_VAL;
  double spread = 0;
  for (const double first : {a.value - a.error, a.value + a.error}) {
    for (const double second : {b.value - b.error, b.value + b.error}) {
      const double other = exact(first, second);
      if (other == value || (std::isnan(other) && std::isnan(value))) continue;
      spread = std::isfinite(other - value) ? std::max(spread, std::abs(other - value)) : HUGE_VAL;
    }
  }
  return spread;
}

// `rest` is the exact remainder of a / b, of either kind. It jumps by b at each multiple of b.
Real as_remainder(Real a, Real b, double rest) {
  constexpr double kMostQuotient = 0x1p22, kMostDivisor = 1e30;
  if (std::isinf(a.error + b.error) || (b.error != 0 && b.error >= std::abs(b.value)))
    return {rest, HUGE_VAL};
  if (std::isnan(rest)) return rest;
  const double quotient = std::abs(a.value / b.value), period = std::abs(b.value);
  if (quotient >= kMostQuotient || (period > kMostDivisor && quotient > 0.25))
    return {rest, HUGE_VAL};
  const double doubt = a.error + (quotient + 1) * b.error;
  const double to_jump =
      std::min(std::abs(std::fmod(a.value, period)), std::abs(std::remainder(a.value, period)));
  return rounded(rest, doubt != 0 && to_jump <= doubt ? period + doubt : doubt);
}

// What is left of an angle after whole turns is known to 2^-48 of the angle.
double error_of_angle(Real x) {
  constexpr double kMostAngle = 0x1p24;
  return std::abs(x.value) > kMostAngle ? 2 : 0x1p-48 * std::abs(x.value);
}

}  // namespace

Real clamp(Real x, Real low, Real high) { return min(max(x, low), high); }
Real sign(Real x) { return where(x > 0, 1, where(x < 0, -1, x)); }

Real is_nan(Real x) { return {std::isnan(x.value) ? 1.0 : 0.0, std::isinf(x.error) ? 1.0 : 0.0}; }
Real is_finite(Real x) {
  return {std::isfinite(x.value) ? 1.0 : 0.0, std::isinf(x.error) ? 1.0 : 0.0};
}

Real round(Real x) { return function_of(x, std::nearbyint, 1); }
Real floor(Real x) { return function_of(x, std::floor, 1); }
Real ceil(Real x) { return function_of(x, std::ceil, 1); }
Real trunc(Real x) { return function_of(x, std::trunc, 1); }

Real fmod(Real a, Real b) { return as_remainder(a, b, std::fmod(a.value, b.value)); }
Real mod(Real a, Real b) {
  const double rest = std::fmod(a.value, b.value);
  return as_remainder(a, b, rest != 0 && (rest < 0) != (b.value < 0) ? rest + b.value : rest);
}

// Either way to it loses more for large exponents: exp(b * log(a)), or multiplying over and over.
Real pow(Real a, Real b) {
  const double value = std::pow(a.value, b.value);
  const bool may_be_zero = a.error != 0 && a.error >= std::abs(a.value);
  // PyTorch takes the root for these, and differs from C at minus infinity.
  const bool is_root = std::abs(b.value) == 0.5 && std::signbit(a.value) && std::isinf(a.value);
  if (is_root || (b.error != 0 && a.value <= a.error) || (may_be_zero && b.value < 0))
    return {value, HUGE_VAL};
  const double spread = spread_at_corners(a, b, value, std::pow);
  const double exponent = value == 0 ? 0 : std::abs(std::log(std::abs(value)));
  return rounded(value, may_be_zero ? std::max(spread, std::abs(value)) : spread,
                 2 + exponent + std::fmin(std::abs(b.value), 64) / 2);
}

Real exp2(Real x) { return function_of(x, std::exp2); }
Real expm1(Real x) { return function_of(x, std::expm1); }
Real log2(Real x) { return function_of(x, std::log2); }
Real log10(Real x) { return function_of(x, std::log10); }
Real log1p(Real x) { return function_of(x, std::log1p); }

Real sinh(Real x) { return function_of(x, std::sinh); }
Real cosh(Real x) { return function_of(x, std::cosh); }
Real tanh(Real x) { return function_of(x, std::tanh); }
Real atanh(Real x) { return function_of(x, std::atanh); }

Real sin(Real x) { return function_of(x, std::sin, 4, error_of_angle(x)); }
Real cos(Real x) { return function_of(x, std::cos, 4, error_of_angle(x)); }
Real tan(Real x) { return sin(x) / cos(x); }
Real asin(Real x) { return function_of(x, std::asin); }
Real acos(Real x) { return function_of(x, std::acos); }
Real atan(Real x) { return function_of(x, std::atan); }

Real atan2(Real y, Real x) {
  const double value = std::atan2(y.value, x.value);
  const bool may_cross_cut = y.error != 0 && y.error >= std::abs(y.value) && x.value <= x.error;
  const double spread = spread_at_corners(y, x, value, std::atan2);
  return rounded(value, may_cross_cut ? spread + 2 * std::numbers::pi : spread, 4);
}

Real erf(Real x) { return function_of(x, std::erf); }
Real erfc(Real x) { return function_of(x, std::erfc, 4 + std::fmin(x.value * x.value, 128) / 2); }
Real normal_share(Real x) {
  return function_of(
      x, [](double v) { return std::erfc(-v / std::numbers::sqrt2) / 2; }, 2, kStepError);
}

Real sigmoid(Real x) {
  return function_of(x, [](double v) { return 1 / (1 + std::exp(-v)); });
}
Real silu(Real x) { return x * sigmoid(x); }
Real gelu(Real x) { return x * normal_share(x); }
Real gelu_tanh(Real x) {
  const auto share = [](double v) {
    return (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (v + 0.044715 * v * v * v))) / 2;
  };
  return x * function_of(x, share, 2, kStepError);
}
Real quick_gelu(Real x) { return x * sigmoid(x * 1.702); }

Real softplus(Real x) {
  return function_of(x, [](double v) { return v > 50 ? v : std::log1p(std::exp(v)); });
}
Real mish(Real x) { return x * tanh(softplus(x)); }
Real leaky_relu(Real x, Real slope) { return where(x > 0, x, x * slope); }
Real elu(Real x, Real alpha) { return max(x, 0) + alpha * expm1(min(x, 0)); }
Real selu(Real x) { return 1.0507009873554805 * elu(x, 1.6732632423543772); }
// A sixth is not exact in f32, even where the quotient is.
Real hard_sigmoid(Real x) { return clamp(x * rounded(1.0 / 6, 0) + 0.5, 0, 1); }

}  // namespace tiletune::fused
