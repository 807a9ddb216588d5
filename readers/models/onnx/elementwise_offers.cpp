// Element-wise steps go to their own op, and to `formula` where there is none.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "readers/models/onnx/offers.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

// A formula takes its inputs in the order in which it first names them. A runtime has one kernel
// for one node, so stock is fused too.
Offer formula_offer(const std::string& expression, std::vector<TensorType> inputs) {
  return Offer{"formula", std::move(inputs)}
      .with("stock", "fused")
      .with("expr", "y = " + expression);
}

// For steps whose attributes, if they have any, change nothing.
constexpr std::pair<const char*, const char*> kOwnOps[]{
    {"Abs", "abs"},
    {"And", "logical_and"},
    {"Atan", "atan"},
    {"Ceil", "ceil"},
    {"Cos", "cos"},
    {"Erf", "erf"},
    {"Exp", "exp"},
    {"Floor", "floor"},
    {"Gelu", "gelu"},
    {"HardSigmoid6", "hard_sigmoid"},
    {"HardSwish", "hard_swish"},
    {"IsNaN", "is_nan"},
    {"Log", "log"},
    {"Mish", "mish"},
    {"Neg", "neg"},
    {"Not", "logical_not"},
    {"Or", "logical_or"},
    {"PRelu", "prelu"},
    {"Reciprocal", "reciprocal"},
    {"Relu", "relu"},
    {"Round", "round"},
    {"Rsqrt", "rsqrt"},
    {"Sigmoid", "sigmoid"},
    {"Sign", "sign"},
    {"Silu", "silu"},
    {"Sin", "sin"},
    {"Softplus", "softplus"},
    {"Sqrt", "sqrt"},
    {"Tan", "tan"},
    {"Tanh", "tanh"},
    {"Where", "where"},
};

constexpr std::pair<const char*, const char*> kFormulas[]{
    {"Acos", "acos(x)"},
    {"Asin", "asin(x)"},

    {"Atanh", "atanh(x)"},
    {"BiasAdd", "x + bias + skip"},
    {"BiasFastGelu", "gelu_tanh(x + bias)"},
    {"BiasGelu", "gelu(x + bias)"},
    {"Cosh", "cosh(x)"},

    {"Sinh", "sinh(x)"},
    {"Softsign", "softsign(x)"},
    {"Xor", "xor(a, b)"},
};

// These are several nodes, which stock launches one by one.
constexpr std::pair<const char*, const char*> kGates[]{
    {"GatedFastGelu", "y = gelu_tanh(gate) * value"},
    {"GatedGelu", "y = gelu(gate) * value"},
    {"GatedSilu", "y = silu(gate) * value"},
};

struct Binary {
  const char* types;
  const char* op;
  const char* mirrored = nullptr;  // the op that gives the same with its operands swapped
};
constexpr Binary kBinaries[]{
    {"Add Sum", "add", "add"},      {"Sub", "sub"},
    {"Mul", "mul", "mul"},          {"Div", "div"},
    {"Mod", "floor_mod"},           {"Max", "maximum", "maximum"},
    {"Min", "minimum", "minimum"},  {"Equal", "equal", "equal"},
    {"Less", "less", "greater"},    {"LessOrEqual", "less_equal", "greater_equal"},
    {"Greater", "greater", "less"}, {"GreaterOrEqual", "greater_equal", "less_equal"},
};

// A constant that may be an attribute. One with a shape may be a trained weight, and one that f16
// cannot hold would not survive --dtype.
std::optional<Number> literal(const Tensor& tensor) {
  constexpr Number kLargestHalf = 65504;
  const std::optional<Number> value = tensor.scalar();
  const bool fits = value && std::abs(*value) <= kLargestHalf && known_shape(tensor).empty();
  return fits ? value : std::nullopt;
}

Offers binary_offers(const Step& step, const Binary& binary) {
  if (step.type == "Div" && !is_float(step.input(0).element))
    return {formula_offer("trunc_div(a, b)", operands(step))};
  if (step.type == "Mod" && step.integer("fmod", 0) != 0)
    return {formula_offer("fmod(a, b)", operands(step))};
  Offers all;
  if (const auto value = literal(step.input(1)))
    all.push_back(Offer{binary.op, {operand(step, 0)}}.with("scalar", *value));
  if (const auto value = literal(step.input(0)); value && binary.mirrored != nullptr)
    all.push_back(Offer{binary.mirrored, {operand(step, 1)}}.with("scalar", *value));
  all.push_back({binary.op, operands(step)});
  return all;
}

Offers offers_for_many(const Step& step) {
  std::string expression = "x0";
  for (std::size_t i = 1; i < step.inputs.size(); ++i) {
    expression = step.type == "Max"   ? fmt::format("max({}, x{})", expression, i)
                 : step.type == "Min" ? fmt::format("min({}, x{})", expression, i)
                                      : fmt::format("{} + x{}", expression, i);
  }
  if (step.type == "Mean") expression = fmt::format("({}) / {}", expression, step.inputs.size());
  const Offer spelt = formula_offer(expression, operands(step));
  if (step.type != "Sum") return {spelt};
  return {{"add_n", operands(step)}, spelt};
}

Offers power_offers(const Step& step) {
  const Offer older{"power", {operand(step)}};
  if (step.type == "Square") return {older.with("exponent", 2), {"square", older.inputs}};
  if (const auto exponent = step.input(1).scalar())
    return {older.with("exponent", *exponent),
            Offer{"pow", older.inputs}.with("exponent", *exponent)};
  if (const auto base = step.input(0).scalar())
    return {Offer{"power", {operand(step, 1)}}.with("base", *base), {"pow", operands(step)}};
  return {{"power", operands(step)}, {"pow", operands(step)}};
}

Offers clip_offers(const Step& step) {
  constexpr Number kNoBound = 3.4e38;  // exporters write the largest f32
  const auto is_varying = [&](std::size_t i) {
    return step.has_input(i) && !step.input(i).scalar();
  };
  if (is_varying(1) || is_varying(2))
    return {{step.has_input(1) ? "clip_by_value" : "minimum", operands(step)}};
  const auto bound = [&](std::size_t index, const char* attribute, Number otherwise) {
    return step.has_input(index) ? step.values(index).at(0) : step.number(attribute, otherwise);
  };
  const Number low = bound(1, "min", -kNoBound);
  const Number high = bound(2, "max", kNoBound);
  const std::vector x{operand(step)};
  if (high >= kNoBound) return {Offer{"maximum", x}.with("scalar", low)};
  if (low <= -kNoBound) return {Offer{"minimum", x}.with("scalar", high)};
  const Offer clip = Offer{"clip_by_value", x}.with("min", low).with("max", high);
  if (low != 0 || high != 6) return {clip};
  return {{"relu6", x}, clip};
}

// The defaults are those of ONNX's Operators.md.
Offers activation_offers(const Step& step) {
  const std::string& type = step.type;
  const auto own = [&](const char* op) { return Offer{op, {operand(step)}}; };
  const auto text = [&](const char* attribute, Number otherwise) {
    return number_text(step.number(attribute, otherwise));
  };
  const auto spelt = [&](const std::string& expression) {
    return Offers{formula_offer(expression, {operand(step)})};
  };
  if (type == "FastGelu") return {own("gelu").with("approximate", "tanh")};
  if (type == "LeakyRelu") return {own("leaky_relu").with("slope", text("alpha", 0.01))};
  if (type == "Elu") return {own("elu").with("alpha", text("alpha", 1))};
  if (type == "QuickGelu" && text("alpha", 1.702) == "1.702") return {own("fast_gelu")};
  if (type == "QuickGelu" || type == "Swish")
    return spelt(fmt::format("x * sigmoid({} * x)", text("alpha", 1)));
  if (type == "HardSigmoid")
    return {own("hard_sigmoid").with("alpha", text("alpha", 0.2)).with("beta", text("beta", 0.5))};
  if (type == "Selu")
    return spelt(fmt::format("{} * elu(x, {})", text("gamma", 1.050701), text("alpha", 1.6732632)));
  if (type == "Celu") return spelt(fmt::format("{0} * elu(x / {0})", text("alpha", 1)));
  if (type == "ThresholdedRelu") return spelt(fmt::format("where(x > {}, x, 0)", text("alpha", 1)));
  if (type == "Affine") return spelt(fmt::format("{} * x + {}", text("alpha", 1), text("beta", 0)));
  if (type == "IsInf" &&
      step.integer("detect_negative", 1) * step.integer("detect_positive", 1) != 0)
    return {own("is_inf")};
  return {};
}

const char* result_type(const Step& step) { return name(type_of(*step.outputs[0]).dtype); }

// With the shape in which it broadcasts.
TensorType per_channel(const Step& step, std::size_t index) {
  require(step.integer("block_size", 0) == 0, "no op quantises in blocks");
  TensorType made = operand(step, index);
  if (element_count(made.shape) == 1) return made;
  made.shape.resize(step.rank() - axis_in(step.rank(), step.integer("axis", 1)), 1);
  return made;
}

Offers quantization_offers(const Step& step) {
  Offer offer{step.type == "QuantizeLinear" ? "quantize" : "dequantize",
              {operand(step), per_channel(step, 1)}};
  if (step.has_input(2)) offer.inputs.push_back(per_channel(step, 2));
  return {offer.with("has_offset", step.has_input(2) ? 1 : 0).with("to", result_type(step))};
}

}  // namespace

Offers elementwise_offers(const Step& step) {
  const std::string& type = step.type;
  if (type == "Mean" || (step.inputs.size() > 2 && is_among(type, "Sum Max Min")))
    return offers_for_many(step);
  for (const Binary& binary : kBinaries) {
    if (is_among(type, binary.types)) return binary_offers(step, binary);
  }
  if (type == "Pow" || type == "Square") return power_offers(step);
  if (type == "Clip") return clip_offers(step);
  if (is_among(type, "QuantizeLinear DequantizeLinear")) return quantization_offers(step);
  if (type == "Cast") return {Offer{"cast", operands(step)}.with("to", result_type(step))};
  if (type == "Trilu") {
    return {Offer{step.integer("upper", 1) != 0 ? "triu" : "tril", {operand(step)}}.with(
        "diagonal", step.list("k", 1, {0}).at(0))};
  }
  Offers all = activation_offers(step);
  for (const auto& [its, op] : kOwnOps) {
    if (type == its) all.push_back({op, operands(step)});
  }
  for (const auto& [its, expression] : kFormulas) {
    if (type == its) all.push_back(formula_offer(expression, operands(step)));
  }
  for (const auto& [its, expression] : kGates) {
    if (type == its) all.push_back(Offer{"formula", operands(step)}.with("expr", expression));
  }
  return all;
}

}  // namespace tiletune::net
