// The activation functions, as whole operators.
#include "kernels/ops/activation/pointwise.h"

namespace tiletune::pointwise {
namespace {

// The slopes lie along axis 1, which in NC1HWC0 is C1 together with the last axis.
void read_slopes(const Task& task, Reading& reading) {
  const Task::Operand& x = task.input(0);
  Task::Operand& slopes = reading.inputs[1];
  if (slopes.elements() == 1) return;
  Shape along(x.shape.size(), 1);
  if (along.size() > 1 && x.format != "NHWC") along[1] = x.shape[1];
  if (!along.empty() && (x.format == "NC1HWC0" || x.format == "NHWC"))
    along.back() = x.shape.back();
  if (element_count(along) != slopes.elements() || (x.is_blocked() && x.format != "NC1HWC0"))
    throw inexact("Input Shapes", "its weight does not have one slope for each channel");
  slopes.shape = along;
}

std::vector<Pointwise> rectifiers() {
  return {{.name = "relu",
           .summary = "max(x, 0)",
           .profiler_types = {{"Relu"}},
           .aliases = {},
           .formula = "relu(x)",
           .definition = [](Real x) { return max(x, 0); },
           .takes_integers = true},
          {"relu6",
           "x, kept within 0 and 6",
           {{"Relu6"}},
           {},
           "relu6(x)",
           [](Real x) { return clamp(x, 0, 6); },
           {{.name = "x", .data = {-4, 10, 16}}}},
          {"squared_relu",
           "The square of max(x, 0)",
           {{"SquaredRelu"}},
           {"relu2"},
           "square(relu(x))",
           [](Real x) { return max(x, 0) * max(x, 0); }},
          {"leaky_relu",
           "x, times a slope where it is negative",
           {{"LeakyRelu", "t", {"slope=0.01"}}},
           {},
           "leaky_relu(x, slope)",
           [](Real x, Real slope) { return leaky_relu(x, slope); },
           {{"x"}},
           {slope_attribute()}},
          {"prelu",
           "leaky_relu with a tensor of slopes, which is broadcast",
           {{"PRelu", "tt", {}, read_slopes}},
           {},
           "leaky_relu(x, weight)",
           [](Real x, Real weight) { return leaky_relu(x, weight); },
           {{"x"}, {"weight"}}},
          {"elu",
           "x, or alpha * (exp(x) - 1) where it is negative",
           {{"Elu", "t", {"alpha=1"}}},
           {},
           "elu(x, alpha)",
           [](Real x, Real alpha) { return elu(x, alpha); },
           {{"x"}},
           {depth_attribute()}},
          {"selu",
           "elu with the constants that keep the variance",
           {{"Selu"}},
           {},
           "selu(x)",
           of_x(fused::selu)},
          {"hard_sigmoid",
           "alpha * x + beta, kept within 0 and 1",
           {{"HardSigmoid", "t", {"alpha=0.16666667", "beta=0.5"}}},
           {"HSigmoid"},
           "clamp(x * alpha + beta, 0, 1)",
           [](Real x, Real alpha, Real beta) { return clamp(alpha * x + beta, 0, 1); },
           {{"x"}},
           ramp_attributes()},
          {"hard_swish",
           "x * relu6(x + 3) / 6",
           {{"HardSwish"}},
           {"HSwish"},
           "hard_swish(x)",
           [](Real x) { return x * hard_sigmoid(x); }}};
}

std::vector<Pointwise> smooth_curves() {
  return {{"sigmoid_op",
           "1 / (1 + exp(-x))",
           {{"Sigmoid"}},
           {"expit"},
           "sigmoid(x)",
           of_x(fused::sigmoid)},
          {"log_sigmoid",
           "log(sigmoid(x))",
           {{"LogSigmoid"}},
           {"LogSigmoidForward"},
           "log_sigmoid(x)",
           [](Real x) { return -softplus(-x); }},
          {"tanh_op", "The hyperbolic tangent", {{"Tanh"}}, {}, "tanh(x)", of_x(fused::tanh)},
          {"silu_op",
           "x * sigmoid(beta * x), also called Swish",
           {{"Swish", "t", {"beta=1"}}, {"Silu"}},
           {},
           "x / (1 + exp(x * -beta))",
           [](Real x, Real beta) { return x * sigmoid(beta * x); },
           {{"x"}},
           {steepness_attribute()}},
          {"fast_gelu",
           "x * sigmoid(1.702 * x)",
           {{"FastGelu"}},
           {"quick_gelu"},
           "quick_gelu(x)",
           of_x(fused::quick_gelu)},
          {"softplus",
           "log(1 + exp(beta * x)) / beta",
           {{"Softplus"}, {"SoftplusV2", "t", {"beta=1"}}},
           {},
           "softplus(x, beta)",
           [](Real x, Real beta) { return softplus(beta * x) / beta; },
           {{"x"}},
           {steepness_attribute()}},
          {"softsign",
           "x / (1 + |x|)",
           {{"Softsign"}},
           {},
           "softsign(x)",
           [](Real x) { return x / (1 + abs(x)); }},
          {"mish", "x * tanh(softplus(x))", {{"Mish"}}, {}, "mish(x)", of_x(fused::mish)}};
}

// CANN's Gelu is the tanh form, and GeluV2 has an attribute for it.
Op gelu_operator() {
  return with_two_forms(
      {"gelu_op",
       "x times the share of the normal distribution below it",
       {{"Gelu", "t", {"approximate=tanh"}}, {"GeluV2", "t", {"approximate=none"}}},
       {},
       "gelu(x)",
       of_x(fused::gelu)},
      approximate_attribute(), "gelu_tanh(x)", of_x(fused::gelu_tanh));
}

Op relu_with_mask() {
  const auto read = [](const Task& task, Reading& reading) {
    read_mask(task.output(1), task.input(0), reading);
  };
  return fused::make_op(
      {.name = "relu_with_mask",
       .summary = "max(x, 0), and a bit for each element that is positive",
       .profiler_types = {{"ReluV2", "t", {}, read}},
       .examples = {{"3x704"}, {"8", "f32"}}},
      fused::Meaning{
          {{{"x"}}, {{"y"}, {.name = "mask", .holds_bits = true}}, "y = relu(x); mask = x > 0"},
          {{[](Real x) { return max(x, 0); }, [](Real x) { return x > 0; }}}});
}

}  // namespace
}  // namespace tiletune::pointwise

namespace tiletune {

std::vector<Op> activation_ops() {
  using namespace pointwise;
  std::vector<Op> ops;
  for (const std::vector<Op>& family : {math_ops(),
                                        ops_of(rectifiers()),
                                        ops_of(smooth_curves()),
                                        {gelu_operator(), relu_with_mask()},
                                        gradient_ops()}) {
    for (const Op& op : family) ops.push_back(op);
  }
  return ops;
}

}  // namespace tiletune
