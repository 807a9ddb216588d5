#include "kernels/patterns/fused/real.h"

#include <algorithm>

namespace tiletune::fused {
namespace {

Real decided(bool holds, Real a, Real b) {
  const double doubt = a.error + b.error;
  return {holds ? 1.0 : 0.0,
          doubt != 0 && (std::isinf(doubt) || std::abs(a.value - b.value) <= doubt) ? 1.0 : 0.0};
}

}  // namespace

Real operator/(Real a, Real b) {
  const double quotient = a.value / b.value;
  if (b.error != 0 && !(std::abs(b.value) > 2 * b.error) && !std::isnan(b.value))
    return {quotient, HUGE_VAL};
  if (std::isinf(a.error + b.error)) return {quotient, HUGE_VAL};
  if (!std::isfinite(quotient)) return {quotient, a.error > std::abs(a.value) ? HUGE_VAL : 0};
  return rounded(quotient, (a.error + scaled(b.error, quotient)) / (std::abs(b.value) - b.error));
}

Real abs(Real x) { return {std::abs(x.value), x.error}; }

Real max(Real a, Real b) {
  if (std::isinf(a.error + b.error)) return {a.value, HUGE_VAL};
  if (std::isnan(a.value) || std::isnan(b.value)) return NAN;
  if (a.value < b.value) std::swap(a, b);
  return {a.value, a.value - b.value > a.error + b.error ? a.error : std::max(a.error, b.error)};
}

Real min(Real a, Real b) { return -max(-a, -b); }

Real exp(Real x) {
  const double value = std::exp(x.value);
  // Far beyond f32, every kernel has an infinity, which a later step may turn into a plain 0.
  if (x.value - x.error > 90) return HUGE_VAL;
  return rounded(value, x.error < 0.5 ? 2 * value * x.error : std::exp(x.value + x.error), 2);
}

Real log(Real x) {
  return function_of(
      x, [](double v) { return std::log(v); }, 2);
}

Real sqrt(Real x) {
  if (!(x.value > 4 * x.error))
    return function_of(
        x, [](double v) { return std::sqrt(v); }, 1);
  const double root = std::sqrt(x.value);
  return rounded(root, x.error / root);
}

Real function_of(Real x, double (*exact)(double), double steps, double absolute) {
  const double value = exact(x.value);
  if (std::isinf(x.error)) return {value, HUGE_VAL};
  double inherited = 0;
  for (const double end : {x.value - x.error, x.value + x.error}) {
    const double other = x.error == 0 ? value : exact(end);
    if (other == value || (std::isnan(other) && std::isnan(value))) continue;
    const double gap = std::abs(other - value);
    inherited = std::isfinite(gap) ? std::max(inherited, gap) : HUGE_VAL;
  }
  // A wide error may span a hump of the function.
  if (x.error > 0.25) inherited = std::max(2 * inherited, 2 * x.error);
  return rounded(value, inherited + absolute, steps);
}

Real operator<(Real a, Real b) { return decided(a.value < b.value, a, b); }
Real operator<=(Real a, Real b) { return decided(a.value <= b.value, a, b); }
Real operator==(Real a, Real b) { return decided(a.value == b.value, a, b); }

Real where(Real condition, Real if_so, Real if_not) {
  if (condition.value == 0) std::swap(if_so, if_not);
  if (condition.error == 0 || std::abs(condition.value) > condition.error) return if_so;
  const double error = std::abs(if_so.value - if_not.value) + if_so.error + if_not.error;
  return {if_so.value, std::isnan(error) ? HUGE_VAL : error};
}

}  // namespace tiletune::fused
