// The norms of each row, with the statistics that their gradients need.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

// `gamma_at` is its place among the row's inputs, and beta follows it.
ProfilerType layer_norm_type(std::string name, const char* spread, std::size_t gamma_at = 1) {
  const auto read = [=](const Task& task, Reading& reading) {
    read_presence(task, reading, "gamma", gamma_at);
    read_presence(task, reading, "beta", gamma_at + 1);
    read_saved(task, reading, spread);
    const bool has_parameter = reading.inputs.size() > 1;
    if (!has_parameter && !has_output(task, 1)) return read_last_axis(task, reading);
    const std::int64_t length = has_parameter
                                    ? reading.inputs[1].elements()
                                    : task.input(0).elements() / task.output(1).elements();
    if (has_output(task, 1) && !task.input(0).is_blocked() &&
        task.output(1).elements() * length != task.input(0).elements())
      throw inexact("Input Shapes", "gamma does not span the axes that it normalises");
    read_row_axes(reading, length);
  };
  return {std::move(name), gamma_at == 1 ? "too" : "tioo", {"eps=1e-5"}, read};
}

Op layer_norm() {
  return make_op({.name = "layer_norm",
                  .summary = "LayerNorm in any types and layout, with its saved statistics",
                  .attributes = {epsilon(1e-5), presence_of("gamma", true),
                                 presence_of("beta", true), saves_choice(), saved_type_choice()},
                  .profiler_types = {layer_norm_type("LayerNorm", "variance"),
                                     layer_norm_type("LayerNormV3", "rstd"),
                                     layer_norm_type("LayerNormV3WithImplMode", "rstd"),
                                     layer_norm_type("LayerNormV4", "rstd", 2)},
                  .aliases = {"native_layer_norm", "LayerNormalization"},
                  .examples = {{"19x83:83:83", "bf16:f32:f32"},
                               {"2x4001", "f32", "has_gamma=0;has_beta=0;saves=none"},
                               {"3x2x16x16", "f16", "axes=0:3;saves=variance;saved_type=f16"}}},
                 [](const Fields& attrs) {
                   return standardized(attrs, kPerPosition, UsualAxes::kThoseOfParameter);
                 });
}

Meaning rms_norm_meaning(const Fields& attrs) {
  struct At {
    Real x, gamma, beta, eps, n, squares;

    [[nodiscard]] Real root() const { return sqrt(squares / n + eps); }
  };
  const bool adds_one = is_on(attrs, "adds_one");
  const auto y = [=](const At& e) {
    return (adds_one ? e.x + e.x * e.gamma : e.x * e.gamma) / e.root() + e.beta;
  };
  return trimmed(
      {{.inputs = {{"x", kWhole}, {"gamma", kPerPosition}, {"beta", kPerPosition}},
        .outputs = {{"y"}, {"rstd", kPerGroup, DType::kF32}},
        .formula = fmt::format("rstd = rsqrt(mean(x * x) + eps); normed = x * rstd;"
                               "y = normed * gamma{} + beta",
                               adds_one ? " + normed" : ""),
        .axes = UsualAxes::kThoseOfParameter},
       {{y, [](const At& e) { return 1 / e.root(); }}, {sum_of([](Real x) { return x * x; })}}},
      {optional_factor(attrs, "gamma"),
       optional_addend(attrs, "beta"),
       {"rstd", attrs.text("saves") == "rstd"}});
}

ProfilerType rms_norm_type(std::string name, bool adds_one) {
  return {std::move(name), "tt", {"eps=1e-6"}, [=](const Task& task, Reading& reading) {
            read_row_axes(reading, task.input(1).elements());
            if (adds_one) reading.set("adds_one", 1);
            if (has_output(task, 1)) return;
            reading.set("saves", "none");
            reading.outputs = {task.output()};
          }};
}

Op rms_norm() {
  return make_op(
      {.name = "rms_norm",
       .summary = "RMSNorm in any types and layout, with its saved statistic",
       .attributes = {epsilon(1e-6), presence_of("gamma", true), presence_of("beta", false),
                      switch_of("adds_one", "scale by 1 + gamma, as Gemma does"),
                      choice_of("saves", "statistic to store", {"rstd", "none"})},
       .profiler_types = {rms_norm_type("RmsNorm", false), rms_norm_type("GemmaRmsNorm", true)},
       .aliases = {"RMSNormalization", "SimplifiedLayerNormalization"},
       .examples = {{"40x128", "bf16"}, {"1x4001", "f16", "adds_one=1;saves=none"}}},
      rms_norm_meaning);
}

}  // namespace

std::vector<Op> layer_norm_ops() { return {layer_norm(), rms_norm()}; }

}  // namespace tiletune::rowwise
