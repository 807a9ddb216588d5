// The library's mathematical functions as ops, with their definitions.
#include "kernels/ascendc/host/math_sizes.h"

#include <numbers>

#include "kernels/ascendc/lib/math/arcs.h"
#include "kernels/ascendc/lib/math/areas.h"
#include "kernels/ascendc/lib/math/axpy.h"
#include "kernels/ascendc/lib/math/clamp.h"
#include "kernels/ascendc/lib/math/erf.h"
#include "kernels/ascendc/lib/math/exp.h"
#include "kernels/ascendc/lib/math/fmod.h"
#include "kernels/ascendc/lib/math/gamma.h"
#include "kernels/ascendc/lib/math/hyperbolic.h"
#include "kernels/ascendc/lib/math/log.h"
#include "kernels/ascendc/lib/math/rounding.h"
#include "kernels/ascendc/lib/math/sign.h"
#include "kernels/ascendc/lib/math/sine.h"
#include "kernels/ascendc/lib/math/xor.h"
#include "kernels/ops/library/math/math.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

constexpr const char* kMathHeader = "kernels/ops/library/math/math.asc.h";

const Tensor kAngle{.name = "x", .domain = {-65504, 65504}};
const Tensor kWithinOne{.name = "x", .usual = {-1, 1}};
const Tensor kPositive{.name = "x", .usual = {0.01, 8}};

// Log10 scales the result of Ln in the input's type. Where f16 saturates, that of 0 or inf has
// become 65504 by then, and so ends up finite, as on the chip.
float with_finite_logarithm(const Datum& x) {
  const bool is_pole = std::abs(x.drawn) <= 0x1p-25F || x.drawn == HUGE_VALF;
  return is_pole && x.dtype() == DType::kF16 ? 1 : x.drawn;
}

// Between the poles, a negative x reflects to 1 - x, and the two terms cancel at the zeros.
Expected exact_lgamma(double x) {
  int sign = 0;  // std::lgamma keeps it in a global
  const double value = lgamma_r(x, &sign);
  return {value, x < 0 ? lgamma_r(1 - x, &sign) : 0};
}

Expected exact_digamma(double x) {
  using std::numbers::pi;
  if (x < 0) {
    const double offset = x - std::nearbyint(x);
    const double mirrored = exact_digamma(1 - x).value;
    return {offset == 0 ? NAN : mirrored - pi / std::tan(pi * offset), mirrored};
  }
  double steps = 0;
  while (x < 30) steps += 1 / x++;
  const double z = 1 / (x * x);
  return std::log(x) - 0.5 / x - z * (1.0 / 12 - z * (1.0 / 120 - z * (1.0 / 252 - z / 240))) -
         steps;
}

Parameter scalar_attribute(const char* meaning, double fallback) {
  return {
      .name = "scalar", .meaning = meaning, .kind = Parameter::Kind::kReal, .fallback = fallback};
}

// The call takes it in the tensors' type.
double scalar_as_passed(const Setting& setting) {
  const auto scalar = static_cast<float>(setting.number("scalar"));
  return setting.dtype() == DType::kF16 ? static_cast<float>(half(scalar)) : scalar;
}

void exact_axpy(Line& line) {
  const double scalar = scalar_as_passed(line);
  each([=](double x, double y) { return Expected(scalar * x + y, y); })(line);
}

void exact_clamp(Line& line) {
  const double bound = scalar_as_passed(line);
  const bool is_upper = line.word("side") == "max";
  each([=](double x) { return (is_upper ? x > bound : x < bound) ? bound : x; })(line);
}

void use_all_bits(const Setting& setting, Signature& signature) {
  for (Tensor& input : signature.inputs)
    input.usual =
        setting.dtype() == DType::kI16 ? Interval{INT16_MIN, INT16_MAX} : Interval{0, UINT16_MAX};
}

std::vector<Op> circular_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, Sin, half,
                       float)({.name = "sin",
                               .summary = "Takes the sine",
                               .function = lib::kSin,
                               .signature = {.inputs = {kAngle}},
                               .need = host::sin_need,
                               .define = each([](double x) { return std::sin(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Cos, half,
                       float)({.name = "cos",
                               .summary = "Takes the cosine",
                               .function = lib::kCos,
                               .signature = {.inputs = {kAngle}},
                               .need = host::cos_need,
                               .define = each([](double x) { return std::cos(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Tan, half,
                       float)({.name = "tan",
                               .summary = "Takes the tangent",
                               .function = lib::kTan,
                               .signature = {.inputs = {kAngle}},
                               .need = host::tan_need,
                               .define = each([](double x) { return std::tan(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Asin, half,
                       float)({.name = "asin",
                               .summary = "Takes the inverse sine",
                               .function = lib::kAsin,
                               .signature = {.inputs = {kWithinOne}},
                               .need = host::asin_need,
                               .define = each([](double x) { return std::asin(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Acos, half,
                       float)({.name = "acos",
                               .summary = "Takes the inverse cosine",
                               .function = lib::kAcos,
                               .signature = {.inputs = {kWithinOne}},
                               .need = host::acos_need,
                               .define = each([](double x) { return std::acos(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Atan, half,
                       float)({.name = "atan",
                               .summary = "Takes the inverse tangent",
                               .function = lib::kAtan,
                               .need = host::atan_need,
                               .define = each([](double x) { return std::atan(x); })}),
  };
}

std::vector<Op> hyperbolic_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, Sinh, half,
                       float)({.name = "sinh",
                               .summary = "Takes the hyperbolic sine",
                               .function = lib::kSinh,
                               .need = host::sinh_need,
                               .define = each([](double x) { return std::sinh(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Cosh, half,
                       float)({.name = "cosh",
                               .summary = "Takes the hyperbolic cosine",
                               .function = lib::kCosh,
                               .need = host::cosh_need,
                               .define = each([](double x) { return std::cosh(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Tanh, half,
                       float)({.name = "tanh",
                               .summary = "Takes the hyperbolic tangent",
                               .function = lib::kTanh,
                               .need = host::tanh_need,
                               .define = each([](double x) { return std::tanh(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Asinh, half,
                       float)({.name = "asinh",
                               .summary = "Takes the inverse hyperbolic sine",
                               .function = lib::kAsinh,
                               .need = host::asinh_need,
                               .define = each([](double x) { return std::asinh(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Acosh, half,
                       float)({.name = "acosh",
                               .summary = "Takes the inverse hyperbolic cosine",
                               .function = lib::kAcosh,
                               .signature = {.inputs = {{.name = "x", .usual = {1, 8}}}},
                               .need = host::acosh_need,
                               .define = each([](double x) { return std::acosh(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Atanh, half,
                       float)({.name = "atanh",
                               .summary = "Takes the inverse hyperbolic tangent",
                               .function = lib::kAtanh,
                               .signature = {.inputs = {kWithinOne}},
                               .need = host::atanh_need,
                               .define = each([](double x) { return std::atanh(x); })}),
  };
}

std::vector<Op> exponential_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, TaylorExp, half,
                       float)({.name = "exp",
                               .summary = "Takes e to the power of x, with a Taylor series",
                               .function = lib::kTaylorExp,
                               .attributes = {{.name = "level",
                                               .meaning = "terms of the series",
                                               .least = TaylorExp::kLeastLevel,
                                               .most = TaylorExp::kMostLevel,
                                               .fallback = std::int64_t{TaylorExp::kLeastLevel}}},
                               .need = host::exp_need,
                               .define = each([](double x) { return std::exp(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Log, half,
                       float)({.name = "log",
                               .summary = "Takes the natural logarithm",
                               .function = lib::kLog,
                               .signature = {.inputs = {kPositive}},
                               .need = host::log_need,
                               .define = each([](double x) { return std::log(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Log2, half,
                       float)({.name = "log2",
                               .summary = "Takes the logarithm to base 2",
                               .function = lib::kLog2,
                               .signature = {.inputs = {kPositive}},
                               .need = host::log2_need,
                               .define = each([](double x) { return std::log2(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Log10, half, float)(
          {.name = "log10",
           .summary = "Takes the logarithm to base 10",
           .function = lib::kLog10,
           .signature =
               {.inputs = {{.name = "x", .usual = kPositive.usual, .make = with_finite_logarithm}}},
           .need = host::log10_need,
           .define = each([](double x) { return std::log10(x); }),
           .narrow_roundings = 2}),
  };
}

std::vector<Op> special_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, Erf, half,
                       float)({.name = "erf",
                               .summary = "Takes the error function",
                               .function = lib::kErf,
                               .need = host::erf_need,
                               .define = each([](double x) { return std::erf(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Erfc, half,
                       float)({.name = "erfc",
                               .summary = "Takes 1 minus the error function",
                               .function = lib::kErfc,
                               .need = host::erfc_need,
                               .define = each([](double x) { return std::erfc(x); })}),
      TILETUNE_CALL_OP(kMathHeader, Lgamma, half,
                       float)({.name = "lgamma",
                               .summary = "Takes the logarithm of the gamma function's size",
                               .function = lib::kLgamma,
                               .need = host::lgamma_need,
                               .define = each(exact_lgamma)}),
      TILETUNE_CALL_OP(kMathHeader, Digamma, half,
                       float)({.name = "digamma",
                               .summary = "Takes the derivative of lgamma",
                               .function = lib::kDigamma,
                               .need = host::digamma_need,
                               .define = each(exact_digamma)}),
  };
}

std::vector<Op> rounding_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, Floor, half,
                       float)({.name = "floor",
                               .summary = "Rounds down",
                               .function = lib::kFloor,
                               .need = host::floor_need,
                               .define = each([](double x) { return std::floor(x); }),
                               .is_exact = true}),
      TILETUNE_CALL_OP(kMathHeader, Ceil, half,
                       float)({.name = "ceil",
                               .summary = "Rounds up",
                               .function = lib::kCeil,
                               .need = host::ceil_need,
                               .define = each([](double x) { return std::ceil(x); }),
                               .is_exact = true}),
      TILETUNE_CALL_OP(kMathHeader, Round, half, float)(
          {.name = "round",
           .summary = "Rounds to the nearest whole number, and ties to the even one",
           .function = lib::kRound,
           .need = host::round_need,
           .define = each([](double x) { return std::nearbyint(x); }),
           .is_exact = true}),
      TILETUNE_CALL_OP(kMathHeader, Trunc, half,
                       float)({.name = "trunc",
                               .summary = "Rounds towards zero",
                               .function = lib::kTrunc,
                               .need = host::trunc_need,
                               .define = each([](double x) { return std::trunc(x); }),
                               .is_exact = true}),
      TILETUNE_CALL_OP(kMathHeader, Frac, half,
                       float)({.name = "frac",
                               .summary = "Takes x minus trunc(x)",
                               .function = lib::kFrac,
                               .need = host::frac_need,
                               .define = each([](double x) { return x - std::trunc(x); }),
                               .is_exact = true}),
      TILETUNE_CALL_OP(kMathHeader, Sign, half, float)({.name = "sign",
                                                        .summary = "Gives -1, 0 or 1 for the sign",
                                                        .function = lib::kSign,
                                                        .need = host::sign_need,
                                                        .define = each([](double x) {
                                                          return x > 0 ? 1 : x < 0 ? -1 : x + 0.0;
                                                        }),
                                                        .is_exact = true}),
  };
}

std::vector<Op> arithmetic_functions() {
  return {
      TILETUNE_CALL_OP(kMathHeader, Fmod, half, float)(
          {.name = "fmod",
           .summary = "Takes the remainder of x / y, with the sign of x",
           .function = lib::kFmod,
           .signature = {.inputs = {{"x"}, {.name = "y", .usual = {0.5, 4}}}, .outputs = {{"z"}}},
           .need = host::fmod_need,
           .define = each([](double x, double y) { return Expected(std::fmod(x, y), x); })}),
      TILETUNE_CALL_OP(kMathHeader, Xor, std::int16_t, std::uint16_t)(
          {.name = "xor",
           .summary = "Takes the exclusive or of two tensors",
           .function = lib::kXor,
           .signature = {.inputs = {{"x"}, {"y"}}, .outputs = {{"z"}}},
           .adjust = use_all_bits,
           .need = host::xor_need,
           .define =
               each([](double x, double y) { return static_cast<int>(x) ^ static_cast<int>(y); })}),
      TILETUNE_CALL_OP(kMathHeader, WideAxpy, half, float)(
          {.name = "axpy",
           .summary = "Adds scalar times x to y",
           .function = lib::kWideAxpy,
           .attributes = {scalar_attribute("the factor of x", 2)},
           .signature = {.inputs = {{.name = "x", .domain = {-1e30, 1e30}}, {"y"}},
                         .outputs = {{"z"}}},
           .need = host::axpy_need,
           .define = exact_axpy}),
      TILETUNE_CALL_OP(kMathHeader, OneSidedClamp, half, float)(
          {.name = "clamp",
           .summary = "Limits x from above (ClampMax) or from below (ClampMin)",
           .function = lib::kClampMax,
           .attributes = {choice_of("side", "which limit the scalar is", {"max", "min"}),
                          scalar_attribute("the limit", 1)},
           .need = host::clamp_need,
           .define = exact_clamp,
           .is_exact = true,
           // Like the vendor's, it ignores its temp buffer, so longer calls lose nothing in less
           // space.
           .examples = {"499", "256", "3"}}),
  };
}

}  // namespace

std::vector<Op> math_ops() {
  std::vector<Op> ops;
  for (const auto group : {circular_functions, hyperbolic_functions, exponential_functions,
                           special_functions, rounding_functions, arithmetic_functions}) {
    for (const Op& op : group()) ops.push_back(op);
  }
  return ops;
}

}  // namespace tiletune::call
