#include "kernels/ops/formula/meanings.h"

#include <array>

#include "kernels/patterns/fused/functions.h"

namespace tiletune::formula {
namespace {

using fused::Real;
using enum Meaning::Gives;
using Operands = const Real*;

template <Real (*kFunction)(Real)>
constexpr Meaning unary(std::string_view name, Meaning::Gives gives = kNumber) {
  return {name, 1, [](Operands x) { return kFunction(x[0]); }, gives};
}

template <Real (*kFunction)(Real, Real)>
constexpr Meaning binary(std::string_view name, Meaning::Gives gives = kNumber) {
  return {name, 2, [](Operands x) { return kFunction(x[0], x[1]); }, gives};
}

Real truth(Real x) { return where(x, 1, 0); }
Real denial(Real x) { return where(x, 0, 1); }

constexpr auto kMeanings = std::to_array<Meaning>({
    {"add", 2, [](Operands x) { return x[0] + x[1]; }},
    {"sub", 2, [](Operands x) { return x[0] - x[1]; }},
    {"mul", 2, [](Operands x) { return x[0] * x[1]; }},
    {"div", 2, [](Operands x) { return x[0] / x[1]; }},
    {"neg", 1, [](Operands x) { return -x[0]; }},
    binary<fused::max>("max"),
    binary<fused::min>("min"),
    unary<fused::abs>("abs"),
    unary<fused::sign>("sign"),
    {"clamp", 3, [](Operands x) { return clamp(x[0], x[1], x[2]); }},
    {"lerp", 3, [](Operands x) { return x[0] + x[2] * (x[1] - x[0]); }},

    {"lt", 2, [](Operands x) { return x[0] < x[1]; }, kTruth},
    {"le", 2, [](Operands x) { return x[0] <= x[1]; }, kTruth},
    {"gt", 2, [](Operands x) { return x[0] > x[1]; }, kTruth},
    {"ge", 2, [](Operands x) { return x[0] >= x[1]; }, kTruth},
    {"eq", 2, [](Operands x) { return x[0] == x[1]; }, kTruth},
    {"ne", 2, [](Operands x) { return denial(x[0] == x[1]); }, kTruth},
    {"and", 2, [](Operands x) { return where(x[0], truth(x[1]), 0); }, kTruth},
    {"or", 2, [](Operands x) { return where(x[0], 1, truth(x[1])); }, kTruth},
    {"xor", 2, [](Operands x) { return where(x[0], denial(x[1]), truth(x[1])); }, kTruth},
    unary<denial>("not", kTruth),
    unary<fused::is_nan>("isnan", kTruth),
    unary<fused::is_finite>("isfinite", kTruth),
    {"isinf", 1, [](Operands x) { return where(is_nan(x[0]), 0, denial(is_finite(x[0]))); },
     kTruth},
    {"where", 3, [](Operands x) { return where(x[0], x[1], x[2]); }, kTruthOfTruths},
    {"masked_fill", 3, [](Operands x) { return where(x[1], x[2], x[0]); }},

    unary<fused::round>("round"),
    unary<fused::floor>("floor"),
    unary<fused::ceil>("ceil"),
    unary<fused::trunc>("trunc"),
    {"floor_div", 2, [](Operands x) { return floor(x[0] / x[1]); }},
    {"trunc_div", 2, [](Operands x) { return trunc(x[0] / x[1]); }},
    binary<fused::mod>("mod"),
    binary<fused::fmod>("fmod"),

    {"square", 1, [](Operands x) { return x[0] * x[0]; }},
    {"reciprocal", 1, [](Operands x) { return 1 / x[0]; }},
    {"rsqrt", 1, [](Operands x) { return 1 / sqrt(x[0]); }},
    unary<fused::sqrt>("sqrt"),
    binary<fused::pow>("pow"),
    unary<fused::exp>("exp"),
    unary<fused::exp2>("exp2"),
    unary<fused::expm1>("expm1"),
    unary<fused::log>("log"),
    unary<fused::log2>("log2"),
    unary<fused::log10>("log10"),
    unary<fused::log1p>("log1p"),

    unary<fused::sin>("sin"),
    unary<fused::cos>("cos"),
    unary<fused::tan>("tan"),
    unary<fused::asin>("asin"),
    unary<fused::acos>("acos"),
    unary<fused::atan>("atan"),
    binary<fused::atan2>("atan2"),
    unary<fused::sinh>("sinh"),
    unary<fused::cosh>("cosh"),
    unary<fused::tanh>("tanh"),
    unary<fused::atanh>("atanh"),
    unary<fused::erf>("erf"),
    unary<fused::erfc>("erfc"),

    {"relu", 1, [](Operands x) { return max(x[0], 0); }},
    {"relu6", 1, [](Operands x) { return clamp(x[0], 0, 6); }},
    {"leaky_relu", 1, [](Operands x) { return leaky_relu(x[0], 0.01F); }},
    binary<fused::leaky_relu>("leaky_relu"),
    {"elu", 1, [](Operands x) { return elu(x[0], 1); }},
    binary<fused::elu>("elu"),
    unary<fused::selu>("selu"),
    unary<fused::sigmoid>("sigmoid"),
    {"log_sigmoid", 1, [](Operands x) { return -softplus(-x[0]); }},
    unary<fused::hard_sigmoid>("hard_sigmoid"),
    {"hard_swish", 1, [](Operands x) { return x[0] * hard_sigmoid(x[0]); }},
    unary<fused::silu>("silu"),
    unary<fused::gelu>("gelu"),
    unary<fused::gelu_tanh>("gelu_tanh"),
    unary<fused::quick_gelu>("quick_gelu"),
    unary<fused::softplus>("softplus"),
    {"softplus", 2, [](Operands x) { return softplus(x[0] * x[1]) / x[1]; }},
    {"softsign", 1, [](Operands x) { return x[0] / (1 + abs(x[0])); }},
    unary<fused::mish>("mish"),
});

}  // namespace

std::span<const Meaning> meanings() { return kMeanings; }

}  // namespace tiletune::formula
