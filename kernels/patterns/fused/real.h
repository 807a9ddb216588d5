// A number in f64, with a bound on how far an honest computation in f32 may be from it.
//
// Definitions are written in these as in plain doubles. Each operation passes on the errors of its
// operands and adds one of its own, so the tolerance is tight where the mathematics is well
// conditioned, and gives way just where terms cancel, a comparison is a tie, or f32 overflows.
#pragma once

#include <cfloat>
#include <cmath>

namespace tiletune::fused {

// Four roundings, since a kernel may take another way to the same value.
inline constexpr double kStepError = 0x1p-22;

struct Real {
  constexpr Real(double exact = 0, double bound = 0) : value(exact), error(bound) {}

  double value;
  double error;  // infinite: the data leaves the value open
};

// The result of an operation that carries `inherited` over from its operands, and is itself right
// to within `steps`.
inline Real rounded(double value, double inherited, double steps = 1) {
  const double size = std::abs(value);
  if (size <= 0.99 * FLT_MAX) {
    const bool is_exact = inherited == 0 && steps <= 1 && static_cast<float>(value) == value;
    const double error = inherited + steps * kStepError * size + FLT_MIN;
    return {value, is_exact ? 0 : error < FLT_MAX ? error : HUGE_VAL};
  }
  // A finite value that f32 cannot hold may overflow, or be avoided by another order.
  return {value, std::isfinite(value) || std::isinf(inherited) ? HUGE_VAL : 0};
}

// 0 times anything is 0 here, as an exact operand passes on no error.
inline double scaled(double error, double factor) {
  return error == 0 ? 0 : std::isinf(error) ? error : error * std::abs(factor);
}

inline Real operator-(Real x) { return {-x.value, x.error}; }
inline Real operator+(Real a, Real b) { return rounded(a.value + b.value, a.error + b.error); }
inline Real operator-(Real a, Real b) { return a + -b; }
inline Real operator*(Real a, Real b) {
  const bool sign_is_open = (std::isinf(a.value) && b.error > std::abs(b.value)) ||
                            (std::isinf(b.value) && a.error > std::abs(a.value));
  if (!std::isfinite(a.value * b.value))
    return {a.value * b.value, sign_is_open || std::isinf(a.error + b.error) ? HUGE_VAL : 0};
  return rounded(a.value * b.value,
                 scaled(a.error, std::abs(b.value) + b.error) + scaled(b.error, a.value));
}
Real operator/(Real a, Real b);

Real abs(Real x);
Real max(Real a, Real b);  // NaN if either is
Real min(Real a, Real b);
Real exp(Real x);
Real log(Real x);
Real sqrt(Real x);

// Any other function of one number, which the kernel must get right to `steps` relative to the
// result, plus `absolute`. Its slope is found by trying both ends of the operand's error.
Real function_of(Real x, double (*exact)(double), double steps = 4, double absolute = 0);

// These give 1 or 0, with an error of 1 at a tie.
Real operator<(Real a, Real b);
Real operator<=(Real a, Real b);
Real operator==(Real a, Real b);
inline Real operator>(Real a, Real b) { return b < a; }
inline Real operator>=(Real a, Real b) { return b <= a; }
// Whether the condition is other than 0.
Real where(Real condition, Real if_so, Real if_not);

}  // namespace tiletune::fused
