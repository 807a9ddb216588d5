// The gradients of the activations. Their inputs are in the order of CANN's operators: dy is the
// gradient that arrives, x the forward input and y the forward result.
#include <numbers>

#include "kernels/ops/activation/pointwise.h"

namespace tiletune::pointwise {
namespace {

const std::vector<fused::Tensor> kOfInput{{"dy"}, {"x"}};

std::vector<fused::Tensor> of_result(float low, float high) {
  return {{.name = "y", .data = {low, high, 16}}, {"dy"}};
}

Parameter limit_attribute(const std::string& name, double usual) {
  Parameter limit = fused::number_attribute(name, "limit of the forward op", usual);
  limit.alias = name + "_val";
  return limit;
}

std::vector<Pointwise> rectifier_gradients() {
  return {
      {"relu_grad",
       "dy where x is above a threshold",
       {{"ReluGrad", "tt"}, {"ThresholdGradV2D", "tt", {"threshold=0"}}},
       {"threshold_backward"},
       "where(x > threshold, dy, 0)",
       [](Real dy, Real x, Real threshold) { return where(x > threshold, dy, 0); },
       kOfInput,
       {fused::number_attribute("threshold", "largest x that passes nothing", 0)}},
      {"relu6_grad",
       "dy where x is between 0 and 6",
       {{"Relu6Grad", "tt"}},
       {},
       "where(x > 0, where(x < 6, dy, 0), 0)",
       [](Real dy, Real x) { return where((x > 0) * (x < 6), dy, 0); },
       {{"dy"}, {.name = "x", .data = {-4, 10, 16}}}},
      {"hardtanh_grad",
       "dy where x is within two limits",
       {{"HardtanhGrad", "tt", {"min=-1", "max=1"}}},
       {"hardtanh_backward"},
       "where(x < min, 0, where(x > max, 0, dy))",
       [](Real x, Real dy, Real low, Real high) { return where((x < low) + (x > high), 0, dy); },
       {{"x"}, {"dy"}},
       {limit_attribute("min", -1), limit_attribute("max", 1)}},
      {"leaky_relu_grad",
       "dy, times a slope where x is not positive",
       {{"LeakyReluGrad", "tt", {"slope=0.01"}}},
       {"leaky_relu_backward"},
       "where(x > 0, dy, dy * slope)",
       [](Real dy, Real x, Real slope) { return dy * where(x > 0, 1, slope); },
       kOfInput,
       {slope_attribute()}},
      {"hard_sigmoid_grad",
       "The gradient of hard_sigmoid",
       {{"HardSigmoidGrad", "tt", {"alpha=0.16666667", "beta=0.5"}}},
       {"hardsigmoid_backward", "HSigmoidGrad"},
       "where(x * alpha + beta > 0, where(x * alpha + beta < 1, dy * alpha, 0), 0)",
       [](Real dy, Real x, Real alpha, Real beta) {
         const Real ramp = alpha * x + beta;
         return where((ramp > 0) * (ramp < 1), alpha * dy, 0);
       },
       kOfInput,
       ramp_attributes()}};
}

Op elu_gradient() {
  return with_two_forms(
      {"elu_grad",
       "The gradient of elu",
       {{"EluGrad", "tt"}, {"EluGradV2", "tt", {"alpha=1", "saved=input"}}},
       {"elu_backward"},
       "dy * where(forward > 0, 1, forward + alpha)",
       [](Real dy, Real y, Real alpha) { return dy * where(y > 0, 1, y + alpha); },
       {{"dy"}, {.name = "forward", .data = {-1, 2, 16}}},
       {depth_attribute()}},
      choice_of("saved", "what the second input is of the forward op", {"result", "input"}),
      "dy * where(forward > 0, 1, exp(forward) * alpha)",
      [](Real dy, Real x, Real alpha) { return dy * where(x > 0, 1, alpha * exp(x)); });
}

// CANN's two versions differ only at -3 and 3.
Op hard_swish_gradient() {
  return with_two_forms(
      {"hard_swish_grad",
       "The gradient of hard_swish",
       {{"HardSwishGradV2", "tt"}, {"HardSwishGrad", "tt", {"corners=curved"}}},
       {"hardswish_backward", "HSwishGrad"},
       "dy * where(x <= -3, 0, where(x >= 3, 1, (x + 1.5) * (1 / 3)))",
       [](Real dy, Real x) { return dy * where(x <= -3, 0, where(x >= 3, 1, (2 * x + 3) / 6)); },
       kOfInput},
      choice_of("corners", "part that -3 and 3 belong to", {"straight", "curved"}),
      "dy * where(x < -3, 0, where(x > 3, 1, (x + 1.5) * (1 / 3)))",
      [](Real dy, Real x) { return dy * where(x < -3, 0, where(x > 3, 1, (2 * x + 3) / 6)); });
}

std::vector<Pointwise> plain_gradients() {
  return {{"sigmoid_grad",
           "dy * y * (1 - y)",
           {{"SigmoidGrad", "tt"}},
           {"sigmoid_backward"},
           "(1 - y) * y * dy",
           [](Real y, Real dy) { return dy * (y * (1 - y)); },
           of_result(0, 1)},
          {"tanh_grad",
           "dy * (1 - y * y)",
           {{"TanhGrad", "tt"}},
           {"tanh_backward"},
           "(1 - y * y) * dy",
           [](Real y, Real dy) { return dy * (1 - y * y); },
           of_result(-1, 1)},
          {"sqrt_grad",
           "dy / (2 * y)",
           {{"SqrtGrad", "tt"}},
           {},
           "dy / (y + y)",
           [](Real y, Real dy) { return dy / (2 * y); },
           of_result(0.1F, 4)},
          {"rsqrt_grad",
           "-dy * y ** 3 / 2",
           {{"RsqrtGrad", "tt"}},
           {},
           "y ** 3 * -0.5 * dy",
           [](Real y, Real dy) { return -dy * (y * y * y / 2); },
           of_result(0.1F, 4)},
          {"reciprocal_grad",
           "-dy * y * y",
           {{"ReciprocalGrad", "tt"}, {"InvGrad", "tt"}},
           {},
           "-y * y * dy",
           [](Real y, Real dy) { return -dy * (y * y); },
           of_result(-4, 4)},
          {"abs_grad",
           "dy * sign(x)",
           {{"AbsGrad", "tt"}},
           {},
           "sign(x) * dy",
           [](Real x, Real dy) { return dy * sign(x); },
           {{"x"}, {"dy"}}}};
}

Real silu_slope(Real x) { return sigmoid(x) * (1 + x * (1 - sigmoid(x))); }

std::string silu_slope_of(std::string_view x) {
  return fmt::format("(sigmoid({0}) * (1 + {0} * (1 - sigmoid({0}))))", x);
}

// SwishGrad and GeluGrad also list the forward result, which their definitions do not use.
std::vector<Pointwise> curve_gradients() {
  return {{"silu_grad",
           "The gradient of silu",
           {{"SiluGrad", "tt"}, {"SwishGrad", "tti", {"beta=1"}}},
           {"silu_backward", "swish_backward"},
           "dy * " + silu_slope_of("(x * beta)"),
           [](Real dy, Real x, Real beta) { return dy * silu_slope(beta * x); },
           kOfInput,
           {steepness_attribute()}},
          {"fast_gelu_grad",
           "The gradient of fast_gelu",
           {{"FastGeluGrad", "tt"}},
           {"fast_gelu_backward"},
           "dy * " + silu_slope_of("(x * 1.702)"),
           [](Real dy, Real x) { return dy * silu_slope(1.702 * x); },
           kOfInput},
          {"softplus_grad",
           "dy * sigmoid(beta * x)",
           {{"SoftplusGrad", "tt"}, {"SoftplusV2Grad", "tt", {"beta=1"}}},
           {"softplus_backward"},
           "dy * (1 / (1 + exp(x * -beta)))",
           [](Real dy, Real x, Real beta) { return dy * sigmoid(beta * x); },
           kOfInput,
           {steepness_attribute()}},
          {"log_sigmoid_grad",
           "dy * sigmoid(-x)",
           {{"LogSigmoidGrad", "tt"}},
           {"log_sigmoid_backward"},
           "dy * (1 / (1 + exp(x)))",
           [](Real dy, Real x) { return dy * sigmoid(-x); },
           kOfInput},
          {"mish_grad",
           "The gradient of mish",
           {{"MishGrad", "tt"}},
           {"mish_backward"},
           "dy * (_mish_share(x) + x * sigmoid(x) * (1 - square(_mish_share(x))))",
           [](Real dy, Real x) {
             const Real share = tanh(softplus(x));
             return dy * (share + x * sigmoid(x) * (1 - share * share));
           },
           kOfInput}};
}

Op gelu_gradient() {
  constexpr double kPi = std::numbers::pi, kCubed = 0.044715;
  const auto exact = [](Real dy, Real x) {
    return dy * (normal_share(x) + x * exp(-x * x / 2) / std::sqrt(2 * kPi));
  };
  const auto with_tanh = [](Real dy, Real x) {
    const double slope = std::sqrt(2 / kPi);
    const Real t = tanh(slope * (x + kCubed * x * x * x));
    return dy * ((1 + t + x * (1 - t * t) * slope * (1 + 3 * kCubed * x * x)) / 2);
  };
  return with_two_forms(
      {"gelu_grad",
       "The gradient of gelu",
       {{"GeluGrad", "tti", {"approximate=tanh"}}, {"GeluGradV2", "tt", {"approximate=none"}}},
       {"gelu_backward", "GeluBackwardV2"},
       "dy * _gelu_grad(x)",
       exact,
       kOfInput},
      approximate_attribute(), "dy * _gelu_tanh_grad(x)", with_tanh);
}

Op masked_relu_gradient() {
  const auto read = [](const Task& task, Reading& reading) {
    read_mask(task.input(1), task.input(0), reading);
  };
  return fused::make_op(
      {.name = "relu_grad_from_mask",
       .summary = "dy where the bit of relu_with_mask is set",
       .dtypes = {DType::kF16, DType::kBf16, DType::kF32, DType::kU8},
       .profiler_types = {{"ReluGradV2", "tt", {}, read}},
       .examples = {{"3x701"}}},
      fused::Meaning{
          {{{"dy", fused::kWhole}, {.name = "mask", .role = fused::kWhole, .holds_bits = true}},
           {{"dx"}},
           "dx = where(mask, dy, 0)"},
          {{[](Real dy, Real mask) { return where(mask, dy, 0); }}}});
}

}  // namespace

std::vector<Op> gradient_ops() {
  std::vector<Op> ops = ops_of(rectifier_gradients());
  for (const Op& op : ops_of(plain_gradients())) ops.push_back(op);
  for (const Op& op : ops_of(curve_gradients())) ops.push_back(op);
  ops.push_back(elu_gradient());
  ops.push_back(hard_swish_gradient());
  ops.push_back(gelu_gradient());
  ops.push_back(masked_relu_gradient());
  return ops;
}

}  // namespace tiletune::pointwise
