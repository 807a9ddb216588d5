// The norms and gates that give bytes for the next quantised matmul.
#include "kernels/ops/language/language.h"

namespace tiletune::rowwise {
namespace {

constexpr const char* kNormOfSum =
    "x = x1 + x2; normed = x * rsqrt(mean(x * x) + eps) * gamma + beta;";

// The values of both quantising norms: `scale` is given, or else it smooths.
struct AtNorm {
  Real x1, x2, gamma, scale, offset, beta, eps, n, squares;

  [[nodiscard]] Real normed() const { return gamma * (x1 + x2) / sqrt(squares / n + eps) + beta; }
};

std::vector<Tensor> norm_inputs(Tensor scale) {
  return {{"x1", kWhole},
          {"x2", kWhole},
          {"gamma", kPerPosition},
          std::move(scale),
          {.name = "offset", .role = kPerPosition, .dtype = DType::kI32, .data = {-8, 8, 1}},
          {"beta", kPerPosition}};
}

Statistic squares_of_sum() {
  return sum_of([](Real x1, Real x2) { return (x1 + x2) * (x1 + x2); });
}

// A second result in bytes is listed even where no second scale asks for it.
void require_one_scale(const Task& task, std::size_t second_scale_at) {
  if (has_input(task, second_scale_at))
    throw inexact("Input Shapes", "it quantises twice, and ours once");
}

// Returns the place of gamma, which follows x1, and x2 if the row has that.
std::size_t read_quantizing_norm(const Task& task, Reading& reading) {
  const std::size_t gamma_at = task.type.starts_with("Add") ? 2 : 1;
  require_plain(reading);
  read_row_axes(reading, task.input(gamma_at).elements());
  reading.set("has_x2", gamma_at - 1);
  return gamma_at;
}

Meaning add_rms_norm_quant_meaning(const Fields& attrs) {
  const auto y = [](const AtNorm& e) { return nearest_byte(e.normed() / e.scale + e.offset); };
  return trimmed(
      {{.inputs = norm_inputs({"scale", kPerPosition, DType::kF32, "", {0.03F, 0.1F, 1}}),
        .outputs = {{"y", kWhole, DType::kI8}, {.name = "x", .like = "x1"}},
        .formula = fmt::format("{}value = normed / scale + offset; {}", kNormOfSum, kRoundToBytes),
        .axes = UsualAxes::kThoseOfParameter},
       {{y, [](Real x1, Real x2) { return x1 + x2; }}, {squares_of_sum()}}},
      {optional_addend(attrs, "x2"),
       optional_addend(attrs, "offset"),
       optional_addend(attrs, "beta"),
       {"x", is_on(attrs, "has_x2")}});
}

Op add_rms_norm_quant() {
  const auto read = [](const Task& task, Reading& reading) {
    const std::size_t gamma_at = read_quantizing_norm(task, reading);
    require_one_scale(task, gamma_at + 2);
    read_presence(task, reading, "offset", gamma_at + 3);
    read_presence(task, reading, "beta", gamma_at + 5);
    if (has_output(task, 3)) throw inexact("Output Shapes", "it also stores the norm in floats");
    reading.outputs = gamma_at == 2 ? picked(task.outputs, {0, 2}) : picked(task.outputs, {0});
    reading.assumed.emplace_back("division by the scale");
  };
  return make_op({.name = "add_rms_norm_quant",
                  .summary = "add_rms_norm, whose norm is rounded to bytes by given scales",
                  .dtypes = quantizing_types(),
                  .attributes = {epsilon(1e-6), presence_of("x2", true),
                                 presence_of("offset", true), presence_of("beta", false)},
                  .profiler_types = {{"AddRmsNormQuant", "ttttoooo", {"eps=1e-6"}, read},
                                     {"AddRmsNormQuantV2", "ttttoooo", {"eps=1e-6"}, read},
                                     {"RmsNormQuantV2", "tttoooo", {"eps=1e-6"}, read}},
                  .examples = {{"9x83"}, {"1x2048", "bf16", "has_x2=0;has_offset=0;has_beta=1"}}},
                 add_rms_norm_quant_meaning);
}

Meaning add_rms_norm_dynamic_quant_meaning(const Fields& attrs) {
  struct At {
    AtNorm norm;
    Real largest;
  };
  const auto smoothed = [](const AtNorm& e) { return e.normed() * e.scale; };
  return trimmed(
      {{.inputs = norm_inputs({.name = "smooth", .role = kPerPosition, .data = kSmoothing}),
        .outputs = {{"y", kWhole, DType::kI8}, {.name = "x", .like = "x1"}, saved("scale")},
        .formula =
            fmt::format("{}value = normed * smooth; {}", kNormOfSum, scale_and_round_to_bytes()),
        .axes = UsualAxes::kThoseOfParameter,
        .keepdims = false},
       {{[=](const At& e) { return scaled_byte(smoothed(e.norm), e.largest); },
         [](Real x1, Real x2) { return x1 + x2; },
         [](const At& e) { return row_scale(e.largest); }},
        {squares_of_sum(), largest_of([=](const AtNorm& e) { return abs(smoothed(e)); })}}},
      {optional_addend(attrs, "x2"),
       optional_factor(attrs, "smooth"),
       {"offset", false},
       optional_addend(attrs, "beta"),
       {"x", is_on(attrs, "has_x2")}});
}

Op add_rms_norm_dynamic_quant() {
  const auto read_with_sum = [](const Task& task, Reading& reading) {
    read_presence(task, reading, "smooth", read_quantizing_norm(task, reading) + 1);
    require_one_scale(task, 4);
    read_presence(task, reading, "beta", 5);
    reading.outputs = picked(task.outputs, {0, 2, 3});
  };
  const auto read_alone = [](const Task& task, Reading& reading) {
    read_presence(task, reading, "smooth", read_quantizing_norm(task, reading) + 1);
    read_presence(task, reading, "beta", 3);
  };
  return make_op(
      {.name = "add_rms_norm_dynamic_quant",
       .summary = "add_rms_norm, whose norm is rounded to bytes at each row's own scale",
       .attributes = {epsilon(1e-6), presence_of("x2", true), presence_of("smooth", false),
                      presence_of("beta", false)},
       .profiler_types = {{"AddRmsNormDynamicQuant", "tttooo", {"eps=1e-6"}, read_with_sum},
                          {"RmsNormDynamicQuant", "ttoo", {"eps=1e-6"}, read_alone}},
       .examples = {{"9x83", "f16", "has_smooth=1;has_beta=1"}}},
      add_rms_norm_dynamic_quant_meaning);
}

Meaning dequant_swiglu_quant_meaning(const Fields& attrs) {
  struct At {
    Real gate, value, gate_scale, value_scale, activation_scale, smooth, n, largest;

    [[nodiscard]] Real gated() const {
      return silu(activation_scale * gate_scale * gate) * (activation_scale * value_scale * value) *
             smooth;
    }
  };
  const bool dequantizes = is_on(attrs, "dequantizes");
  return trimmed(
      {{.inputs = {{"x", kWhole, {}, "", dequantizes ? Data{-2000, 2000, 1} : Data{}, true},
                   {"weight_scale", kPerPosition, DType::kF32, "", {0.01F, 0.05F, 1}, true},
                   saved("activation_scale", {0.02F, 0.08F, 1}),
                   {"smooth", kPerPosition, DType::kF32, "", kSmoothing}},
        .outputs = {{"y", kWhole, DType::kI8}, saved("scale")},
        .formula = "value = silu(x_1 * weight_scale_1 * activation_scale) *"
                   " (x_2 * weight_scale_2 * activation_scale) * smooth;" +
                   scale_and_round_to_bytes(),
        .axes = UsualAxes::kLast,
        .keepdims = false},
       {{[](const At& e) { return scaled_byte(e.gated(), e.largest); },
         [](const At& e) { return row_scale(e.largest); }},
        {largest_of([](const At& e) { return abs(e.gated()); })}}},
      {{"weight_scale", dequantizes, kNoFactor},
       {"activation_scale", dequantizes, kNoFactor},
       optional_factor(attrs, "smooth")});
}

// The letters of `inputs` leave out the offset and the experts' counts of rows, which come last.
ProfilerType gated_quant_type(std::string name, const std::string& inputs) {
  const std::size_t smooth_at = inputs.size() - 1;
  const auto read = [=](const Task& task, Reading& reading) {
    require_plain(reading);
    if (smooth_at > 3 && has_input(task, 3)) throw inexact("Input Shapes", "it also adds a bias");
    if (has_input(task, smooth_at + 1)) throw inexact("Input Shapes", "it also adds an offset");
    if (has_input(task, smooth_at + 2)) {
      if (task.input(smooth_at + 2).elements() > 1 && reading.inputs.size() > 1)
        throw inexact("Input Shapes", "each expert has its own scales");
      reading.assumed.emplace_back("all rows are used");
    }
    reading.set("dequantizes", smooth_at > 1 && has_input(task, 1) ? 1 : 0);
    read_presence(task, reading, "smooth", smooth_at);
    reading.assumed.emplace_back("a scale for each row, and the gate first");
  };
  return {std::move(name), inputs + "ii", {}, read};
}

Op dequant_swiglu_quant() {
  return make_op(
      {.name = "dequant_swiglu_quant",
       .summary = "SwiGLU of a quantised matmul's sums, in bytes at each row's own scale",
       .dtypes = quantizing_types(),
       .attributes = {switch_of("dequantizes", "take the scales of weights and rows", 1),
                      presence_of("smooth", false)},
       .profiler_types = {gated_quant_type("DequantSwigluQuant", "toooo"),
                          gated_quant_type("SwiGluQuant", "to")},
       .examples = {{"9x166", "i32", "has_smooth=1"}, {"2x2048", "bf16", "dequantizes=0"}}},
      dequant_swiglu_quant_meaning);
}

}  // namespace

std::vector<Op> fused_quantize_ops() {
  return {add_rms_norm_quant(), add_rms_norm_dynamic_quant(), dequant_swiglu_quant()};
}

}  // namespace tiletune::rowwise
