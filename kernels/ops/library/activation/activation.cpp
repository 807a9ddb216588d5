#include "kernels/ascendc/host/activation.h"

#include <algorithm>
#include <cfloat>
#include <numbers>

#include "kernels/ascendc/lib/activation/gated.h"
#include "kernels/ascendc/lib/activation/gelu.h"
#include "kernels/ascendc/lib/activation/sigmoid.h"
#include "kernels/ascendc/lib/activation/swish.h"
#include "kernels/judge/reference.h"
#include "kernels/ops/library/activation/activation.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

namespace activation = lib::activation;

constexpr const char* kActivations = "kernels/ops/library/activation/activation.asc.h";

// The term that allows an absolute `error` in a result of this type.
double term_for(double error, DType type) {
  return error / usual_tolerance(type, DataKind::kPlain).limit;
}

// x * sigmoid(z), worked out in `type`. Below 0 the rounding of z weighs -z times as much, and the
// sigmoid is lost where it is too small for the type.
Expected weighted(double x, double z, DType type) {
  const double weight = 1 / (1 + std::exp(-z)), value = x * weight;
  const double least_weight = type == DType::kF16 ? 0x1p-14 : 0x1p-126;
  if (weight >= least_weight) return {value, value * std::max(1.0, -z)};
  // Where f16 saturates, the sigmoid stays at 1 / 65504.
  return {value, term_for(type == DType::kF16 ? x * least_weight / 2 : value, type)};
}

// (1 + tanh u) / 2 is sigmoid(2u), which does not cancel.
double gelu_exponent(double x) {
  return 2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
}

Expected gelu_of(double x, const std::string& form, DType type) {
  if (form != "faster_v2") return weighted(x, form == "tanh" ? gelu_exponent(x) : 1.702 * x, type);
  const double sign = (x + 1e-12) / std::abs(x + 1e-12);  // as the vendor's header defines it
  const double short_of_flat = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return {x * (sign * (0.5 - 0.1444 * short_of_flat * short_of_flat) + 0.5), x / 2};
}

void define_gelu(Line& line) {
  const DType type = line.is_set("high_precision") ? DType::kF32 : line.dtype();
  const double rough = line.is_set("high_performance") ? term_for(0x1p-8, line.dtype()) : 1;
  const std::string& form = line.word("form");
  each([&](double x) {
    const Expected y = gelu_of(x, form, type);
    return Expected(y.value, y.term * rough);
  })(line);
}

void define_swish(Line& line, double beta) {
  each([&](double x) { return weighted(x, beta * x, line.dtype()); })(line);
}

// The gate is a number of f32, so one that is too small for it makes NaN of an infinite factor.
Expected gated(double factor, Expected gate) {
  const bool is_subnormal = std::abs(gate.value) < FLT_MIN;
  return {factor * (is_subnormal ? static_cast<float>(gate.value) : gate.value),
          factor * (std::abs(gate.term) + FLT_MIN)};
}

// For work in f16 itself, which on some chips has neither NaN nor infinities.
void keep_halves_finite(const Setting& setting, Signature& signature) {
  signature.inputs[0].is_finite = setting.dtype() == DType::kF16;
}

Parameter beta_attribute() {
  return {.name = "beta",
          .meaning = "slope of the sigmoid",
          .kind = Parameter::Kind::kReal,
          .fallback = 1.0};
}

std::vector<Op> plain_activations() {
  return {TILETUNE_CALL_OP(kActivations, Sigmoid, half,
                           float)({.name = "sigmoid",
                                   .summary = "1 / (1 + exp(-x))",
                                   .function = activation::kSigmoid,
                                   .adjust = keep_halves_finite,
                                   .need = host::sigmoid_need,
                                   .define = each([](double x) { return 1 / (1 + std::exp(-x)); }),
                                   .narrow_roundings = 1.5}),
          TILETUNE_CALL_OP(kActivations, Silu, half,
                           float)({.name = "silu",
                                   .summary = "x * sigmoid(x)",
                                   .function = activation::kSilu,
                                   .adjust = keep_halves_finite,
                                   .need = host::swish_need,
                                   .define = [](Line& line) { define_swish(line, 1); },
                                   .narrow_roundings = 1.5}),
          TILETUNE_CALL_OP(kActivations, Swish, half, float)(
              {.name = "swish",
               .summary = "x * sigmoid(beta * x)",
               .function = activation::kSwish,
               .attributes = {beta_attribute()},
               .adjust = keep_halves_finite,
               .need = host::swish_need,
               .define = [](Line& line) { define_swish(line, line.number("beta")); },
               .narrow_roundings = 2}),
          TILETUNE_CALL_OP(kActivations, Gelu, half, float)(
              {.name = "gelu",
               .summary = "GELU in its tanh form, or a cheaper curve like it",
               .function = activation::kGelu,
               .attributes = {choice_of("form", "Gelu, FasterGelu or FasterGeluV2",
                                        {"tanh", "faster", "faster_v2"}),
                              switch_of("high_precision", "works f16 out in f32"),
                              switch_of("high_performance", "divides to 9 bits only")},
               .adjust = keep_halves_finite,
               .need = host::gelu_need,
               .define = define_gelu,
               .narrow_roundings = 3})};
}

std::vector<Op> gated_activations() {
  const Signature two{.inputs = {{"x0"}, {"x1"}}};
  return {TILETUNE_CALL_OP(kActivations, SwiGlu, half,
                           float)({.name = "swiglu",
                                   .summary = "x0 * swish(x1)",
                                   .function = activation::kSwiGlu,
                                   .attributes = {beta_attribute()},
                                   .signature = two,
                                   .need = host::swiglu_need,
                                   .define =
                                       [](Line& line) {
                                         const double beta = line.number("beta");
                                         each([&](double a, double b) {
                                           return gated(a, weighted(b, beta * b, DType::kF32));
                                         })(line);
                                       }}),
          TILETUNE_CALL_OP(kActivations, GeGlu, half,
                           float)({.name = "geglu",
                                   .summary = "x0 * gelu(x1), in the tanh form",
                                   .function = activation::kGeGlu,
                                   .signature = two,
                                   .need = host::geglu_need,
                                   .define = each([](double a, double b) {
                                     return gated(a, gelu_of(b, "tanh", DType::kF32));
                                   })}),
          TILETUNE_CALL_OP(kActivations, ReGlu, half, bfloat16_t, float)(
              {.name = "reglu",
               .summary = "x0 * max(x1, 0)",
               .function = activation::kReGlu,
               .signature = two,
               .need =
                   [](const Tile& tile) {
                     const bool is_known = tile.dtype() != DType::kBf16 || tile.chip->bf16;
                     return is_known ? host::reglu_need(tile) : host::refused("v200 has no bf16");
                   },
               .define = each([](double a, double b) { return a * (b < 0 ? 0 : b); })})};
}

}  // namespace

std::vector<Op> activation_ops() {
  std::vector<Op> ops = plain_activations();
  for (const Op& op : gated_activations()) ops.push_back(op);
  return ops;
}

}  // namespace tiletune::call
