// Rotary position embedding: the last axis holds points (a, b), and each is turned by an angle.
#include "kernels/ops/language/language.h"
#include "kernels/patterns/twice/twice_op.h"

namespace tiletune::rowwise {
namespace {

Parameter rotary_mode() {
  return choice_of("mode", "where a and b lie along the last axis", {"halves", "pairs"});
}

Recipe rotation_of(const char* input, const char* output, const Fields& attrs,
                   const char* of_halves, const char* of_pairs) {
  constexpr Data kWave{-1, 1, 1};
  const bool in_halves = attrs.text("mode") == "halves";
  return {.inputs = {{.name = input, .role = kWhole, .is_halved = in_halves},
                     {.name = "cos", .data = kWave, .is_halved = in_halves},
                     {.name = "sin", .data = kWave, .is_halved = in_halves}},
          .outputs = {{.name = output, .like = input, .is_halved = in_halves}},
          .formula = in_halves ? of_halves : of_pairs,
          .has_indices = !in_halves,
          .has_pairs = !in_halves};
}

struct InHalves {
  Real a, b, cos_a, cos_b, sin_a, sin_b;
};
struct InPairs {
  Real own, cos, sin, other, other_cos, other_sin, position, row, column;

  [[nodiscard]] bool is_a() const { return std::fmod(column.value, 2) == 0; }
};

Meaning rotary_meaning(const Fields& attrs) {
  const Recipe recipe = rotation_of(
      "x", "y", attrs, "y_1 = x_1 * cos_1 - x_2 * sin_1; y_2 = x_2 * cos_2 + x_1 * sin_2",
      "y = x * cos + turned(x) * sin");
  if (recipe.has_pairs) {
    return {recipe, {{[](const InPairs& e) {
              return e.own * e.cos + (e.is_a() ? -e.other : e.other) * e.sin;
            }}}};
  }
  return {recipe,
          {{[](const InHalves& e) { return e.a * e.cos_a - e.b * e.sin_a; },
            [](const InHalves& e) { return e.a * e.sin_b + e.b * e.cos_b; }}}};
}

Meaning rotary_grad_meaning(const Fields& attrs) {
  const Recipe recipe = rotation_of(
      "dy", "dx", attrs, "dx_1 = dy_1 * cos_1 + dy_2 * sin_2; dx_2 = dy_2 * cos_2 - dy_1 * sin_1",
      "dx = dy * cos - turned(dy * sin)");
  if (recipe.has_pairs) {
    return {recipe, {{[](const InPairs& e) {
              return e.own * e.cos + (e.is_a() ? e.other : -e.other) * e.other_sin;
            }}}};
  }
  return {recipe,
          {{[](const InHalves& e) { return e.a * e.cos_a + e.b * e.sin_b; },
            [](const InHalves& e) { return e.b * e.cos_b - e.a * e.sin_a; }}}};
}

// Unless they are given, cos and sin are the same for all heads, which the last axis but one holds.
void share_among_heads(Problem& problem) {
  if (problem.inputs.size() == 1) {
    TensorType angles = problem.inputs[0];
    if (angles.shape.size() > 2) angles.shape.end()[-2] = 1;
    problem.inputs.push_back(angles);
  }
  if (problem.inputs.size() == 2) problem.inputs.push_back(problem.inputs[1]);
}

void read_rotary(const Task& /*task*/, Reading& reading) { require_plain(reading); }

Op rotary() {
  return make_prepared_op(
      {.name = "rotary",
       .summary = "Rotary position embedding, by given cosines and sines",
       .attributes = {rotary_mode()},
       .profiler_types = {{"RotaryPositionEmbedding", "ttt", {"mode=halves"}, read_rotary},
                          {"RotaryMul", "ttt", {}, read_rotary}},
       .aliases = {"rope"},
       .examples = {{"9x4x64", "bf16"}, {"2x3x7x10:7x10", "f32", "mode=pairs"}}},
      rotary_meaning, share_among_heads);
}

Op apply_rotary() {
  return twice::make_op(
      {.name = "apply_rotary",
       .summary = "Rotary position embedding of the queries and the keys, in one launch",
       .attributes = {rotary_mode()},
       .profiler_types = {{"ApplyRotaryPosEmb", "tttt", {"mode=halves"}, read_rotary}},
       .aliases = {"aclnnApplyRotaryPosEmbV2"},
       .examples = {{"9x8x64:9x2x64", "bf16"}, {"7x3x10:7x1x10", "f32", "mode=pairs"}}},
      {"q", "k", rotary_meaning, share_among_heads});
}

Op rotary_grad() {
  const auto read = [](const Task& task, Reading& reading) {
    if (has_input(task, 3))
      throw inexact("Output Shapes", "it also gives the gradients by cos and sin");
    reading.outputs = {task.output()};
    require_plain(reading);
  };
  return make_prepared_op(
      {.name = "rotary_grad",
       .summary = "The gradient of rotary position embedding by x",
       .attributes = {rotary_mode()},
       .profiler_types = {{"RotaryPositionEmbeddingGrad", "ttto", {"mode=halves"}, read}},
       .aliases = {"npu_rotary_mul_backward"},
       .examples = {{"9x4x64", "bf16"}, {"5x3x10", "f16", "mode=pairs"}}},
      rotary_grad_meaning, share_among_heads);
}

}  // namespace

std::vector<Op> rotary_ops() { return {rotary(), apply_rotary(), rotary_grad()}; }

}  // namespace tiletune::rowwise
