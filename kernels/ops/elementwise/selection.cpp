// Ops that choose between values.
#include "kernels/ops/elementwise/families.h"

namespace tiletune::elementwise {
namespace {

Op where_op() {
  // The first version also takes one condition for each index of the first axis.
  const auto read_first_version = [](const Task& task, Reading& reading) {
    Shape& condition = reading.inputs[0].shape;
    if (condition.size() == 1 && !reading.inputs[1].shape.empty())
      condition.resize(reading.inputs[1].shape.size(), 1);
    read_as_stored(task, reading);
  };
  return make_op(
      {.name = "where",
       .summary = "Chooses between two tensors",
       .dtypes = kAllTypes,
       .profiler_types = {{"SelectV2", "ttt", {}, read_as_stored},
                          {"Select", "ttt", {}, read_first_version}},
       .aliases = {"SWhere"},
       .examples = {{"37x1:37x83:83", "f32"},
                    {"9x70:9x70:1", "bool:bf16:bf16"},
                    {"1:1:1", "f32"},
                    {"33:33:1", "bool:i64:i64"}}},
      Meaning{{.inputs = {{"condition", kAny, DType::kBool}, {"x"}, {"y"}},
               .outputs = {{"z"}},
               .formula = "z = where(condition, x, y)"},
              {{[](Real condition, Real x, Real y) { return where(condition, x, y); }}}});
}

Op masked_fill_op() {
  return make_op({.name = "masked_fill",
                  .summary = "Puts a value wherever a mask is true",
                  .dtypes = kAllTypes,
                  .profiler_types = broadcasting(3, {"MaskedFill"}),
                  .aliases = {"MaskedFillScalar", "MaskedFillTensor"},
                  .examples = {{"3x9x83:9x83", "f16:bool"}}},
                 Meaning{{.inputs = {{"x"},
                                     {"mask", kAny, DType::kBool},
                                     {.name = "value", .role = kOne, .like = "x"}},
                          .outputs = {{.name = "y", .like = "x"}},
                          .formula = "y = where(mask, value, x)"},
                         {{[](Real x, Real mask, Real value) { return where(mask, value, x); }}}});
}

Meaning clipping(const Fields& attrs) {
  const bool has_least = attrs.find("min") != nullptr, has_most = attrs.find("max") != nullptr;
  const auto meaning = [](std::vector<Tensor> inputs, const char* formula, const Term& term) {
    return Meaning{{.inputs = std::move(inputs), .outputs = {{"y"}}, .formula = formula}, {{term}}};
  };
  const Term between = [](Real x, Real least, Real most) { return min(max(x, least), most); };
  if (has_least && has_most) return meaning({{"x"}}, "y = clamp(x, min, max)", between);
  if (has_least)
    return meaning({{"x"}}, "y = max(x, min)", [](Real x, Real least) { return max(x, least); });
  if (has_most)
    return meaning({{"x"}}, "y = min(x, max)", [](Real x, Real most) { return min(x, most); });
  return meaning({{"x"}, {.name = "low", .data = {-2, 0, 1}}, {.name = "high", .data = {0, 2, 1}}},
                 "y = clamp(x, low, high)", between);
}

Op clip_by_value_op() {
  const auto bound = [](const char* name, const char* meaning) {
    return Parameter{
        .name = name, .meaning = meaning, .kind = Parameter::Kind::kReal, .optional = true};
  };
  return make_op({.name = "clip_by_value",
                  .summary = "Keeps each element between two numbers, or two tensors",
                  .dtypes = kAllTypes,
                  .attributes = {bound("min", "least value"), bound("max", "greatest value")},
                  .profiler_types = broadcasting(3, {"ClipByValue", "ClipByValueV2"}),
                  .aliases = {"Clip", "clamp", "ClampTensor"},
                  .examples = {{"901:1:1"}, {"301", "f32", "min=-1;max=2"}}},
                 clipping);
}

Op nan_to_num_op() {
  const auto stand_in = [](const char* name, const char* meaning) {
    return Parameter{.name = name, .meaning = meaning, .kind = Parameter::Kind::kReal};
  };
  const auto replaced = [](Real x, Real for_nan, Real posinf, Real neginf) {
    return std::isnan(x.value)      ? for_nan
           : std::isfinite(x.value) ? x
           : x.value > 0            ? posinf
                                    : neginf;
  };
  return make_op(
      {.name = "nan_to_num",
       .summary = "Puts numbers in place of NaN and the infinities",
       .attributes = {number_attribute("nan", "number in place of NaN", 0),
                      stand_in("posinf", "number in place of inf"),
                      stand_in("neginf", "number in place of -inf")},
       .profiler_types = {{"NanToNum", "t", {"nan=0", "posinf=65504", "neginf=-65504"}}},
       .examples = {{"901", "f16", "nan=1;posinf=9;neginf=-7"}}},
      Meaning{{.inputs = {{"x"}},
               .outputs = {{"y"}},
               .formula =
                   "y = where(x == inf, posinf, where(x == -inf, neginf, where(x == x, x, nan)))"},
              {{replaced}}});
}

// It stands between a gradient's sum of squares and the division that clips the gradient.
Op clip_by_norm_op() {
  return make_op(
      {.name = "clip_by_norm",
       .summary = "The divisor that clips a norm: the root of x, but at least `least`",
       .profiler_types = broadcasting(4, {"ClipByNormNoDivSum"}),
       .examples = {{"1", "f32"}, {"301:1:1:1"}}},
      Meaning{{.inputs = {{"x"},
                          {.name = "zero", .data = {0, 0, 1}},
                          {.name = "one", .data = {1, 1, 1}},
                          {.name = "least", .data = {0.25F, 1, 1}}},
               .outputs = {{"y"}},
               .formula = "y = max(where(x <= zero, x, sqrt(where(x > zero, x, one))), least)"},
              {{[](Real x, Real zero, Real one, Real least) {
                return max(where(x <= zero, x, sqrt(where(x > zero, x, one))), least);
              }}}});
}

// At a tie, x gets all of the gradient.
struct Extreme {
  std::string name;
  std::string profiler_type;
  std::string x_wins;
  Real (*does_x_win)(Real x, Real y);
};

Op extreme_grad_op(const Extreme& e) {
  const auto wins = e.does_x_win;
  return make_op(
      {.name = e.name + "_grad",
       .summary = fmt::format("The gradients of {}, for tensors of one shape", e.name),
       .profiler_types = {{e.profiler_type, "ttt"}},
       .examples = {{"301"}}},
      Meaning{{.inputs = {{"dz", kWhole}, {"x", kWhole}, {"y", kWhole}},
               .outputs = {{"dx"}, {"dy"}},
               .formula = fmt::format("dx = where({0}, dz, 0); dy = where({0}, 0, dz)", e.x_wins)},
              {{[=](Real dz, Real x, Real y) { return where(wins(x, y), dz, 0); },
                [=](Real dz, Real x, Real y) { return where(wins(x, y), 0, dz); }}}});
}

Op bound_grad_op(const Extreme& e) {
  // MindSpore lists dz last.
  const auto read = [](const Task& task, Reading& reading) {
    std::vector<Task::Operand>& in = reading.inputs;
    if (task.output(1).elements() != 1) throw inexact("Output Shapes", "it sums a broadcast");
    if (in[1].elements() == 1) in = {in[2], in[0], in[1]};
    read_as_stored(task, reading);
  };
  const auto wins = e.does_x_win;
  return make_op(
      {.name = e.name + "_bound_grad",
       .summary = fmt::format("The gradients of {}, with one y for all along `axes`", e.name),
       .profiler_types = {{e.profiler_type, "ttt", {}, read}},
       .examples = {{"901", "f32"}}},
      Meaning{
          {.inputs = {{"dz", kWhole}, {"x", kWhole}, {.name = "y", .role = kPerGroup}},
           .outputs = {{"dx"}, {"dy", kPerGroup}},
           .formula = fmt::format("dx = where({0}, dz, 0); dy = sum(where({0}, 0, dz))", e.x_wins),
           .axes = UsualAxes::kAll},
          {{[=](Real dz, Real x, Real y) { return where(wins(x, y), dz, 0); },
            [](Real, Real, Real, Real, Real sum) { return sum; }},
           {sum_of([=](Real dz, Real x, Real y) { return where(wins(x, y), 0, dz); })}}});
}

}  // namespace

std::vector<Op> selection_ops() {
  const Extreme larger{"maximum", "MaximumGrad", "x >= y", [](Real x, Real y) { return x >= y; }};
  const Extreme smaller{"minimum", "MinimumGrad", "x <= y", [](Real x, Real y) { return x <= y; }};
  return {where_op(),
          masked_fill_op(),
          clip_by_value_op(),
          nan_to_num_op(),
          clip_by_norm_op(),
          extreme_grad_op(larger),
          extreme_grad_op(smaller),
          bound_grad_op(larger),
          bound_grad_op(smaller)};
}

}  // namespace tiletune::elementwise
