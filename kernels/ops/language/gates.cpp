// Gated activations: one half of a tensor, times a function of the other.
#include "base/arithmetic.h"
#include "kernels/ops/language/language.h"

namespace tiletune::rowwise {
namespace {

Parameter halved_axis() {
  return {.name = "axis",
          .meaning = "axis whose halves are gate and value",
          .least = -16,
          .most = 15,
          .fallback = -1,
          .alias = "dim"};
}

Tensor halved_tensor(std::string name) {
  return {.name = std::move(name), .role = kWhole, .is_halved = true};
}

void read_halved_axis(const Task::Operand& whole, const Task::Operand& half, Reading& reading) {
  require_plain(reading);
  for (std::size_t axis = 0; axis < whole.shape.size(); ++axis) {
    Shape halved = whole.shape;
    halved[axis] /= 2;
    if (halved == half.shape) return reading.set("axis", i64(axis) - std::ssize(halved));
  }
  throw inexact("Output Shapes", "no axis is halved");
}

void read_gated(const Task& task, Reading& reading) {
  read_halved_axis(task.input(0), task.output(), reading);
}

Op swiglu() {
  return make_op(
      {.name = "swiglu_op",
       .summary = "Multiplies the SiLU of the first half by the second",
       .attributes = {halved_axis()},
       .profiler_types = {{"SwiGlu", "t", {}, read_gated}},
       .aliases = {"silu_and_mul"},
       .examples = {{"19x166"}, {"9x2", "f32"}, {"6x50", "bf16", "axis=0"}}},
      Meaning{
          {.inputs = {halved_tensor("x")}, .outputs = {{"y"}}, .formula = "y = silu(x_1) * x_2"},
          {{[](Real gate, Real value) { return silu(gate) * value; }}}});
}

Op swiglu_grad() {
  const auto by_gate = [](Real dy, Real gate, Real value) {
    return dy * value * sigmoid(gate) * (1 + gate * (1 - sigmoid(gate)));
  };
  const auto read = [](const Task& task, Reading& reading) {
    read_halved_axis(task.input(1), task.input(0), reading);
  };
  return make_op(
      {.name = "swiglu_grad",
       .summary = "The gradient of SwiGLU by both halves",
       .attributes = {halved_axis()},
       .profiler_types = {{"SwiGluGrad", "tt", {}, read}},
       .aliases = {"npu_swiglu_backward"},
       .examples = {{"19x83", "bf16"}, {"3x50", "f32", "axis=0"}}},
      Meaning{{.inputs = {{"dy", kWhole}, halved_tensor("x")},
               .outputs = {halved_tensor("dx")},
               .formula = "share = sigmoid(x_1); active = x_1 * share; dx_2 = dy * active;"
                          "dx_1 = (active - active * share + share) * x_2 * dy"},
              {{by_gate, [](Real dy, Real gate) { return dy * silu(gate); }}}});
}

Meaning geglu_meaning(const Fields& attrs) {
  const bool by_tanh = attrs.text("approximate") == "tanh";
  const bool gate_is_first = attrs.text("gate") == "first";
  const auto active = [=](Real first, Real second) {
    const Real gate = gate_is_first ? first : second;
    return by_tanh ? gelu_tanh(gate) : gelu(gate);
  };
  const auto y = [=](Real first, Real second) {
    return active(first, second) * (gate_is_first ? second : first);
  };
  return trimmed({{.inputs = {halved_tensor("x")},
                   .outputs = {{"y"}, {"active"}},
                   .formula = fmt::format("active = {}(x_{}); y = active * x_{}",
                                          by_tanh ? "gelu_tanh" : "gelu", gate_is_first ? 1 : 2,
                                          gate_is_first ? 2 : 1)},
                  {{y, active}}},
                 {{"active", is_on(attrs, "saves_gelu")}});
}

Op geglu() {
  const auto read_saving = [](const Task& task, Reading& reading) {
    read_gated(task, reading);
    reading.set("saves_gelu", 1);
  };
  const auto read_first = [](const Task& task, Reading& reading) {
    read_gated(task, reading);
    reading.set("gate", "first");
  };
  return make_op(
      {.name = "geglu_op",
       .summary = "Multiplies one half by the GELU of the other",
       .attributes = {halved_axis(), choice_of("approximate", "form of GELU", {"none", "tanh"}),
                      choice_of("gate", "half that GELU is taken of", {"second", "first"}),
                      switch_of("saves_gelu", "store the GELU too")},
       .profiler_types = {{"GeGlu", "t", {"approximate=tanh", "gate=second"}, read_gated},
                          {"GeGluV2", "t", {"approximate=tanh", "gate=second"}, read_saving},
                          {"GeluMul", "t", {"approximate=none"}, read_first}},
       .aliases = {"aclnnGeGluV3"},
       .examples = {{"19x166"}, {"9x40", "f32", "approximate=tanh;gate=first;saves_gelu=1"}}},
      geglu_meaning);
}

Op glu() {
  return make_op(
      {.name = "glu",
       .summary = "Multiplies the first half by the sigmoid of the second",
       .attributes = {halved_axis()},
       .profiler_types = {{"GLU", "t", {}, read_gated}},
       .examples = {{"2x6x41", "f16", "axis=1"}}},
      Meaning{
          {.inputs = {halved_tensor("x")}, .outputs = {{"y"}}, .formula = "y = x_1 * sigmoid(x_2)"},
          {{[](Real value, Real gate) { return sigmoid(gate) * value; }}}});
}

}  // namespace

std::vector<Op> gate_ops() { return {swiglu(), swiglu_grad(), geglu(), glu()}; }

}  // namespace tiletune::rowwise
