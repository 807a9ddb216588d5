// Sums, products and quotients of tensors.
#include <numeric>

#include "kernels/ops/elementwise/families.h"
#include "kernels/patterns/fused/functions.h"

namespace tiletune::elementwise {
namespace {

// Of a divisor. As integers these are never 0, whose quotient differs between frameworks.
constexpr Data kDivisors{0.25F, 7, 1};

// The bias goes along the channels, which only the format and the extents tell.
void read_bias(const Task& task, Reading& reading) {
  const Task::Operand& x = reading.inputs[0];
  Task::Operand& bias = reading.inputs[1];
  const Shape& shape = x.shape;
  const std::int64_t channels = bias.elements();
  if (x.format == "NC1HWC0" && shape.size() == 5 && channels == shape[1] * shape[4]) {
    bias.shape = {shape[1], 1, 1, shape[4]};
    return;
  }
  if (x.is_blocked() || shape.size() < 3) return read_as_stored(task, reading);
  const bool may_be_second = shape[1] == channels && x.format != "NHWC";
  const bool is_second = may_be_second && (shape.back() != channels || x.format == "NCHW");
  if (may_be_second && shape.back() == channels) reading.assumed.emplace_back("data_format");
  bias.shape = {channels};
  if (is_second) bias.shape.resize(shape.size() - 1, 1);
}

Op any_add() {
  OpInfo info{.name = "add_op",
              .summary = "Adds tensors of any types, integers too",
              .profiler_types = broadcasting(2, {"Add", "AddV2", "AssignAdd"}),
              .examples = {{"7x1x5:3x1", "i32"}, {"300", "i64", "scalar=3"}}};
  info.profiler_types.push_back({"Adds", "t", {"scalar=1"}});
  info.profiler_types.push_back({"BiasAdd", "tt", {}, read_bias});
  return binary_op(info, {"x + y", [](Real x, Real y) { return x + y; }});
}

Op any_mul() {
  OpInfo info{.name = "mul_op",
              .summary = "Multiplies tensors of any types, integers too",
              .profiler_types = broadcasting(2, {"Mul"}),
              .aliases = {"multiply"},
              .examples = {{"37x83:37x1", "f16:bool"}}};
  info.profiler_types.push_back({"Muls", "t", {"scalar=2"}});
  return binary_op(info, {"x * y", [](Real x, Real y) { return x * y; }});
}

std::vector<Op> two_operand_ops() {
  return {any_add(),
          any_mul(),
          binary_op({.name = "sub",
                     .summary = "Subtracts, with broadcasting",
                     .profiler_types = broadcasting(2, {"Sub", "AssignSub"}),
                     .aliases = {"subtract", "Subs"},
                     .examples = {{"9001"},
                                  {"5x37x83:37x1", "f32"},
                                  {"70x9:9", "f16:f32"},
                                  {"300:1", "i8"},
                                  {"1", "i64"},
                                  {"40x33:40x1", "u8:f16"}}},
                    {"x - y", [](Real x, Real y) { return x - y; }}),
          binary_op({.name = "mul_no_nan",
                     .summary = "Multiplies, and gives 0 where y is 0",
                     .profiler_types = broadcasting(2, {"MulNoNan"}),
                     .examples = {{"301"}}},
                    {"where(y == 0, 0, x * y)", [](Real x, Real y) { return where(y, x * y, 0); }}),
          binary_op({.name = "maximum",
                     .summary = "The larger of two, or NaN if either is",
                     .profiler_types = broadcasting(2, {"Maximum"}),
                     .examples = {{"9x1x2:150x2", "f32"}, {"301x3:301x1"}}},
                    {"max(x, y)", [](Real x, Real y) { return max(x, y); }}),
          binary_op({.name = "minimum",
                     .summary = "The smaller of two, or NaN if either is",
                     .profiler_types = broadcasting(2, {"Minimum"}),
                     .examples = {{"301:1"}}},
                    {"min(x, y)", [](Real x, Real y) { return min(x, y); }}),
          binary_op({.name = "squared_difference",
                     .summary = "Subtracts, and squares the result",
                     .profiler_types = broadcasting(2, {"SquaredDifference"}),
                     .examples = {{"9x83:9x1"}}},
                    {"square(x - y)", [](Real x, Real y) { return (x - y) * (x - y); }})};
}

std::vector<Op> quotient_ops() {
  return {
      binary_op({.name = "div",
                 .summary = "Divides, with broadcasting",
                 .profiler_types = broadcasting(2, {"RealDiv", "Div"}),
                 .aliases = {"divide", "true_divide", "Divs"},
                 .examples = {{"37x83:37x1", "f32"}, {"901", "f16", "scalar=3"}}},
                {"x / y", [](Real x, Real y) { return x / y; }}),
      binary_op({.name = "div_no_nan",
                 .summary = "Divides, and gives 0 where the divisor is 0",
                 .profiler_types = broadcasting(2, {"DivNoNan"}),
                 .examples = {{"301"}}},
                {"where(y == 0, 0, x / y)", [](Real x, Real y) { return where(y, x / y, 0); }}),
      binary_op({.name = "floor_div",
                 .summary = "Divides, and rounds down",
                 .profiler_types = broadcasting(2, {"FloorDiv"}),
                 .aliases = {"floor_divide", "FloorDivides"},
                 .examples = {{"301", "f32"}, {"90:1", "i64"}}},
                {"floor_div(x, y)", [](Real x, Real y) { return floor(x / y); }, {}, kDivisors}),
      binary_op({.name = "floor_mod",
                 .summary = "The remainder that has the sign of the divisor",
                 .profiler_types = broadcasting(2, {"FloorMod"}),
                 .aliases = {"remainder", "RemainderTensorTensor", "RemainderTensorScalar"},
                 .examples = {{"301", "f32"}, {"90", "i32", "scalar=-7"}}},
                {"mod(x, y)", [](Real x, Real y) { return mod(x, y); }, {}, kDivisors}),
      binary_op({.name = "trunc_div",
                 .summary = "Divides, and rounds towards 0",
                 .profiler_types = broadcasting(2, {"TruncateDiv"}),
                 .examples = {{"90", "i32"}}},
                {"trunc_div(x, y)", [](Real x, Real y) { return trunc(x / y); }, {}, kDivisors}),
      binary_op({.name = "fmod_op",
                 .summary = "The remainder that has the sign of the dividend",
                 .profiler_types = broadcasting(2, {"Mod", "TruncateMod"}),
                 .aliases = {"FmodTensor", "FmodScalar"},
                 .examples = {{"301", "f32"}, {"90", "i32"}}},
                {"fmod(x, y)", [](Real x, Real y) { return fmod(x, y); }, {}, kDivisors})};
}

std::vector<Op> multiply_add_ops() {
  const Tensor factor{.name = "value", .role = kOne, .like = "x", .data = {1, 3, 1}};
  const auto read_factor_first = [](const Task& task, Reading& reading) {
    std::swap(reading.inputs[1], reading.inputs[2]);
    read_as_stored(task, reading);
  };
  const auto read_factor_last = [](const Task& task, Reading& reading) {
    std::ranges::reverse(reading.inputs);
    read_as_stored(task, reading);
  };
  return {
      make_op(
          {.name = "axpy_op",
           .summary = "x + alpha * y, with broadcasting",
           .dtypes = kAllTypes,
           .attributes = {number_attribute("alpha", "factor of y", 1)},
           .profiler_types = {{"Axpy", "tt", {"alpha=2"}, read_as_stored}},
           .examples = {{"9x83:83", "f32", "alpha=-0.5"}}},
          Meaning{{.inputs = {{"x"}, {"y"}}, .outputs = {{"z"}}, .formula = "z = x + y * alpha"},
                  {{[](Real x, Real y, Real alpha) { return x + alpha * y; }}}}),
      make_op(
          {.name = "mul_add",
           .summary = "a * b + c, with broadcasting",
           .dtypes = kAllTypes,
           .profiler_types = {{"FusedMulAdd", "ttt", {}, read_as_stored},
                              {"FusedMulAddN", "ttt", {}, read_factor_first},
                              {"AxpyV2", "ttt", {}, read_factor_last}},
           .examples = {{"901:1:901", "f32"}}},
          Meaning{{.inputs = {{"a"}, {"b"}, {"c"}}, .outputs = {{"y"}}, .formula = "y = a * b + c"},
                  {{[](Real a, Real b, Real c) { return a * b + c; }}}}),
      make_op({.name = "mul_add_add",
               .summary = "a * b + c + d, with broadcasting",
               .profiler_types = broadcasting(4, {"FusedMulAddAdd"}),
               .examples = {{"9x83:83:83:9x83"}}},
              Meaning{{.inputs = {{"a"}, {"b"}, {"c"}, {"d"}},
                       .outputs = {{"y"}},
                       .formula = "y = a * b + c + d"},
                      {{[](Real a, Real b, Real c, Real d) { return a * b + c + d; }}}}),
      make_op({.name = "addcmul",
               .summary = "x + value * a * b, with broadcasting",
               .profiler_types = broadcasting(4, {"Addcmul"}),
               .examples = {{"901"}}},
              Meaning{{.inputs = {{"x"}, {"a"}, {"b"}, factor},
                       .outputs = {{"y"}},
                       .formula = "y = x + a * b * value"},
                      {{[](Real x, Real a, Real b, Real value) { return x + value * (a * b); }}}}),
      make_op({.name = "addcdiv",
               .summary = "x + value * a / b, with broadcasting",
               .profiler_types = broadcasting(4, {"Addcdiv"}),
               .examples = {{"901", "f32"}}},
              Meaning{{.inputs = {{"x"}, {"a"}, {"b"}, factor},
                       .outputs = {{"y"}},
                       .formula = "y = x + a / b * value"},
                      {{[](Real x, Real a, Real b, Real value) { return x + value * (a / b); }}}}),
      make_op({.name = "lerp",
               .summary = "start + weight * (end - start), with broadcasting",
               .profiler_types = broadcasting(3, {"Lerp"}),
               .aliases = {"Lerps"},
               .examples = {{"901:901:1", "bf16"}}},
              Meaning{{.inputs = {{"start"}, {"end"}, {"weight"}},
                       .outputs = {{"y"}},
                       .formula = "y = lerp(start, end, weight)"},
                      {{[](Real start, Real end, Real weight) {
                        return start + weight * (end - start);
                      }}}})};
}

Meaning sum_of_inputs(const Fields& attrs) {
  const auto count = static_cast<std::size_t>(attrs.find("n") != nullptr ? attrs.integer("n") : 2);
  Recipe recipe{.inputs = {}, .outputs = {{"y"}}, .formula = "y = "};
  for (std::size_t i = 1; i <= count; ++i) {
    recipe.inputs.push_back({fmt::format("x{}", i)});
    recipe.formula += fmt::format("{}x{}", i == 1 ? "" : " + ", i);
  }
  const auto sum = [count](const Real* values) {
    return std::accumulate(values + 1, values + count, values[0]);
  };
  return {recipe, {{Term(sum, count)}}};
}

// The number of its inputs follows from the shapes.
class SumPlanner final : public Planner {
  static constexpr std::int64_t kMostInputs = kMostPorts - 1;

 public:
  SumPlanner()
      : Planner({.name = "add_n",
                 .summary = "Adds up several tensors",
                 .dtypes = kAllTypes,
                 .attributes = {{.name = "n",
                                 .meaning = "number of tensors, unless each has a shape",
                                 .most = kMostInputs,
                                 .optional = true}},
                 .profiler_types = {{"AddN", "*", {}, read}, {"AccumulateNV2", "*", {}, read}},
                 .examples = {{"901:901:901"}, {"70", "f32", "n=9"}}},
                false, [](const Fields& attrs) { return sum_of_inputs(attrs).recipe; }) {}

  void complete(Problem& problem) const override {
    if (std::ssize(problem.inputs) > kMostInputs) {
      throw InputError("shape", fmt::format("add_n takes at most {} tensors", kMostInputs),
                       "Add them up in several goes");
    }
    if (problem.attrs.find("n") == nullptr)
      problem.attrs.set("n", std::max<std::int64_t>(2, std::ssize(problem.inputs)));
    Planner::complete(problem);
  }

 private:
  static void read(const Task& task, Reading& reading) {
    reading.set("n", reading.inputs.size());
    read_as_stored(task, reading);
  }
};

Op add_n() {
  static const SumPlanner kPlanner;
  static const std::unique_ptr<OpKernels> kKernels = make_kernels(kPlanner, sum_of_inputs);
  return {kPlanner, kKernels.get()};
}

}  // namespace

std::vector<Op> arithmetic_ops() {
  std::vector<Op> all = two_operand_ops();
  for (const Op& op : quotient_ops()) all.push_back(op);
  for (const Op& op : multiply_add_ops()) all.push_back(op);
  all.push_back(add_n());
  return all;
}

}  // namespace tiletune::elementwise
