// A residual sum, and the norm of each of its rows.
#include "kernels/ops/language/language.h"

namespace tiletune::rowwise {
namespace {

Meaning add_rms_norm_meaning(const Fields& attrs) {
  struct At {
    Real x1, x2, gamma, beta, eps, n, squares;

    [[nodiscard]] Real root() const { return sqrt(squares / n + eps); }
  };
  const auto y = [](const At& e) { return e.gamma * (e.x1 + e.x2) / e.root() + e.beta; };
  return trimmed(
      {{.inputs = {{"x1", kWhole}, {"x2", kWhole}, {"gamma", kPerPosition}, {"beta", kPerPosition}},
        .outputs = {{"y"}, saved("rstd"), {"x"}, {"y_f32", kWhole, DType::kF32}},
        .formula = "x = x1 + x2; rstd = rsqrt(mean(x * x) + eps);"
                   "y = x * rstd * gamma + beta; y_f32 = y",
        .axes = UsualAxes::kThoseOfParameter},
       {{y, [](const At& e) { return 1 / e.root(); }, [](Real x1, Real x2) { return x1 + x2; }, y},
        {sum_of([](Real x1, Real x2) { return (x1 + x2) * (x1 + x2); })}}},
      {optional_addend(attrs, "beta"), {"y_f32", is_on(attrs, "saves_f32")}});
}

Op add_rms_norm() {
  const auto read = [](const Task& task, Reading& reading) {
    read_row_axes(reading, task.input(2).elements());
    read_presence(task, reading, "beta", 3);
  };
  const auto read_cast = [=](const Task& task, Reading& reading) {
    read(task, reading);
    reading.set("saves_f32", 1);
    reading.outputs = picked(task.outputs, {1, 2, 3, 0});
  };
  return make_op({.name = "add_rms_norm",
                  .summary = "Adds two tensors, and gives the sum and its RMSNorm",
                  .attributes = {epsilon(1e-6), presence_of("beta", false),
                                 switch_of("saves_f32", "store the norm in f32 too")},
                  .profiler_types = {{"AddRmsNorm", "ttt", {"eps=1e-6"}, read},
                                     {"InplaceAddRmsNorm", "ttt", {"eps=1e-6"}, read},
                                     {"AddRmsNormBias", "ttto", {"eps=1e-6"}, read},
                                     {"AddRmsNormCast", "ttt", {"eps=1e-6"}, read_cast}},
                  .aliases = {"SkipSimplifiedLayerNormalization"},
                  .examples = {{"1x2048", "bf16"}, {"19x83", "f16", "has_beta=1;saves_f32=1"}}},
                 add_rms_norm_meaning);
}

Meaning add_layer_norm_meaning(const Fields& attrs) {
  struct At {
    Real x1, x2, gamma, beta, bias, eps, n, sum, squares;

    [[nodiscard]] Real x() const { return x1 + x2 + bias; }
    [[nodiscard]] Real deviation() const { return x() - sum / n; }
    [[nodiscard]] Real root() const { return sqrt(squares / n + eps); }
  };
  const auto x = [](const At& e) { return e.x(); };
  return trimmed(
      {{.inputs = {{"x1", kWhole},
                   {"x2", kWhole},
                   {"gamma", kPerPosition},
                   {"beta", kPerPosition},
                   {"bias", kPerPosition}},
        .outputs = {{"y"}, saved("mean"), saved("rstd"), {"x"}},
        .formula = "x = x1 + x2 + bias; mean = mean(x); centred = x - mean;"
                   "rstd = rsqrt(mean(square(centred)) + eps);"
                   "y = centred * rstd * gamma + beta",
        .axes = UsualAxes::kThoseOfParameter},
       {{[](const At& e) { return e.gamma * e.deviation() / e.root() + e.beta; },
         [](const At& e) { return e.sum / e.n; }, [](const At& e) { return 1 / e.root(); }, x},
        {sum_of(x), sum_of([](const At& e) { return e.deviation() * e.deviation(); })}}},
      {optional_addend(attrs, "bias"), {"x", is_on(attrs, "saves_sum")}});
}

Op add_layer_norm() {
  // The sum is listed whether or not it was asked for.
  const auto read = [](const Task& task, Reading& reading) {
    read_row_axes(reading, task.input(2).elements());
    read_presence(task, reading, "bias", 4);
    if (has_output(task, 3)) return reading.assume("saves_sum", 1);
    reading.set("saves_sum", 0);
    reading.outputs = picked(task.outputs, {0, 1, 2});
  };
  return make_op({.name = "add_layer_norm",
                  .summary = "Adds two tensors, and gives the sum and its LayerNorm",
                  .attributes = {epsilon(1e-5), presence_of("bias", false),
                                 switch_of("saves_sum", "store the sum", 1)},
                  .profiler_types = {{"AddLayerNorm", "tttto", {"eps=1e-5"}, read},
                                     {"InplaceAddLayerNorm", "tttto", {"eps=1e-5"}, read}},
                  .aliases = {"SkipLayerNormalization"},
                  .examples = {{"19x83", "f16", "has_bias=1"}}},
                 add_layer_norm_meaning);
}

}  // namespace

std::vector<Op> add_norm_ops() { return {add_rms_norm(), add_layer_norm()}; }

}  // namespace tiletune::rowwise
