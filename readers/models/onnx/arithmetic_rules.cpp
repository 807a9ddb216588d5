// Element-wise ops.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

std::optional<Number> of_one(const Step& step, Number x) {
  const std::string& type = step.type;
  if (type == "Cast" || type == "CastLike") return x;
  if (type == "Neg") return -x;
  if (type == "Abs") return std::abs(x);
  if (type == "Not") return x == 0;
  if (type == "Sign") return (x > 0) - (x < 0);
  if (type == "Floor") return std::floor(x);
  if (type == "Ceil") return std::ceil(x);
  if (type == "Round") return std::nearbyint(x);
  if (type == "Sqrt") return std::sqrt(x);
  if (type == "Reciprocal") return 1 / x;
  if (type == "Exp") return std::exp(x);
  if (type == "Log") return std::log(x);
  if (type == "Erf") return std::erf(x);
  if (type == "Tanh") return std::tanh(x);
  if (type == "Relu") return std::max<Number>(x, 0);
  if (type == "Sigmoid") return 1 / (1 + std::exp(-x));
  if (type == "Softplus") return std::max<Number>(x, 0) + std::log1p(std::exp(-std::abs(x)));
  if (type == "HardSigmoid")
    return std::clamp<Number>(step.number("alpha", 0.2) * x + step.number("beta", 0.5), 0, 1);
  return std::nullopt;
}

std::optional<Number> of_two(const Step& step, Number a, Number b) {
  const std::string& type = step.type;
  if (type == "Add" || type == "Sum") return a + b;
  if (type == "Sub") return a - b;
  if (type == "Mul") return a * b;
  if (type == "Div") return a / b;
  if (type == "Pow") return std::pow(a, b);
  if (type == "Max") return std::max(a, b);
  if (type == "Min") return std::min(a, b);
  if (type == "Mod") return step.integer("fmod", 0) ? std::fmod(a, b) : a - b * std::floor(a / b);
  if (type == "Equal") return a == b;
  if (type == "Less") return a < b;
  if (type == "LessOrEqual") return a <= b;
  if (type == "Greater") return a > b;
  if (type == "GreaterOrEqual") return a >= b;
  if (type == "And") return a != 0 && b != 0;
  if (type == "Or") return a != 0 || b != 0;
  if (type == "Xor") return (a != 0) != (b != 0);
  return std::nullopt;
}

void give_elementwise(Step& step, Element element) {
  require(!step.has("broadcast") || !step.has("axis"),
          "it broadcasts as before opset 7, so convert the model with onnx.version_converter");
  Shape shape = step.shape();
  for (std::size_t i = 1; i < step.inputs.size(); ++i) {
    if (step.has_input(i)) shape = broadcast(shape, step.shape(i));
  }
  step.give(0, shape, element);
  if (!evaluate(step, Numbers(step.inputs.size(), 1))) return;
  step.fold(0, [&](const Shape& position) {
    Numbers operands;
    for (const Tensor* one : step.inputs)
      operands.push_back(one == nullptr ? std::nanl("") : value_in(*one, position));
    return evaluate(step, operands).value();
  });
}

void arithmetic(Step& step) {
  give_elementwise(step, step.input(0).element);
  step.is_view = step.inputs.size() == 1 && is_among(step.type, "Sum Mean Max Min");
}

// These get one type for each curve. FastGelu is ONNX Runtime's name for the tanh form.
void gelu_or_swish(Step& step) {
  arithmetic(step);
  if (step.type == "FastGelu" && step.has_input(1)) step.type = "BiasFastGelu";
  if (step.type == "Gelu" && step.text("approximate") == "tanh") step.type = "FastGelu";
  if (is_among(step.type, "QuickGelu Swish") && step.number("alpha", step.type == "Swish") == 1)
    step.type = "Silu";
}

// With only a lower bound it is a Max.
void clip(Step& step) {
  if (step.has_input(1) && !step.has_input(2)) {
    step.type = "Max";
    step.inputs.resize(2);
  }
  arithmetic(step);
  step.is_view = !step.has_input(1) && !step.has_input(2) && !step.has("min") && !step.has("max");
}

void comparison(Step& step) { give_elementwise(step, Element::kBool); }
void selection(Step& step) { give_elementwise(step, step.input(1).element); }

Element element_attribute(const Step& step, const std::string& name, Element otherwise) {
  const auto number = static_cast<Element>(step.integer(name, 0) & 0xffff);
  return number == Element::kUnknown ? otherwise : number;
}

void cast(Step& step) {
  const Element to = step.type == "Cast" ? element_attribute(step, "to", Element::kUnknown)
                                         : step.input(1).element;
  step.inputs.resize(1);
  give_elementwise(step, to);
}

void like_first_input(Step& step) { step.give(0, step.shape()); }

void quantize(Step& step) {
  step.give(0, step.shape(),
            step.has_input(2) ? step.input(2).element
                              : element_attribute(step, "output_dtype", Element::kU8));
}

void dequantize(Step& step) {
  step.give(0, step.shape(), element_attribute(step, "output_dtype", step.input(1).element));
}

void dynamic_quantize(Step& step) {
  step.give(0, step.shape(), Element::kU8);
  step.give(1, {});
  step.give(2, {}, Element::kU8);
}

void quantized_arithmetic(Step& step) { step.give(0, broadcast(step.shape(0), step.shape(3))); }

void dropout(Step& step) {
  step.give_view(step.shape());
  step.give(1, step.shape(), Element::kBool);
  step.is_view = !step.has_input(2) || step.input(2).scalar() == 0 ||
                 (step.has_input(1) && step.input(1).scalar() == 0);
}

void random_numbers(Step& step) {
  const bool is_like = step.has_input(0);
  step.give(0, is_like ? step.shape() : step.integers("shape"),
            element_attribute(step, "dtype", is_like ? step.input(0).element : Element::kF32));
}

void gated_halves(Step& step) {
  Shape shape = step.shape();
  shape.at(shape.size() - 1) /= 2;
  step.give(0, shape);
}

}  // namespace

std::optional<Number> evaluate(const Step& step, const Numbers& operands) {
  if (operands.empty()) return std::nullopt;
  const auto operand = [&](std::size_t index, const char* attribute) {
    return index < operands.size() ? operands[index] : step.number(attribute, std::nanl(""));
  };
  if (step.type == "Clip")
    return std::fmin(std::fmax(operands[0], operand(1, "min")), operand(2, "max"));
  if (step.type == "Where") return operands[0] != 0 ? operands.at(1) : operands.at(2);
  if (operands.size() == 1 && !is_among(step.type, "Sum Max Min")) return of_one(step, operands[0]);
  std::optional<Number> result = operands[0];
  for (std::size_t i = 1; result && i < operands.size(); ++i)
    result = of_two(step, *result, operands[i]);
  return result;
}

std::vector<Rule> arithmetic_rules() {
  return {
      {"Abs Acos Acosh Add Affine Asin Asinh Atan Atanh BiasAdd BiasGelu BitShift BitwiseAnd "
       "BitwiseNot BitwiseOr BitwiseXor Ceil Celu Cos Cosh Div Elu Erf Exp Floor "
       "HardSigmoid HardSwish LeakyRelu Log Max Mean Min Mish Mod Mul Neg Pow PRelu "
       "Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt "
       "Sub Sum Tan Tanh ThresholdedRelu",
       arithmetic},
      {"And Equal Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual Not Or Xor", comparison},
      {"FastGelu Gelu QuickGelu Swish", gelu_or_swish},
      {"Clip", clip},
      {"Where", selection},
      {"Cast CastLike", cast},
      {"BiasSoftmax CumSum Hardmax "
       "ImageScaler LRN MeanVarianceNormalization MoE QLinearLeakyRelu QLinearSigmoid "
       "QLinearSoftmax QMoE ReverseSequence RotaryEmbedding Scatter ScatterElements ScatterND "
       "TensorScatter Trilu",
       like_first_input},
      {"QuantizeLinear", quantize},
      {"DequantizeLinear", dequantize},
      {"DynamicQuantizeLinear", dynamic_quantize},
      {"QLinearAdd QLinearMul", quantized_arithmetic},
      {"Dropout", dropout},
      {"Bernoulli EyeLike RandomNormal RandomNormalLike RandomUniform RandomUniformLike",
       random_numbers},
      {"BiasSplitGelu", gated_halves},
  };
}

}  // namespace tiletune::net
