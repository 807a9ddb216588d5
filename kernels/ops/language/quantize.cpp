// From floats to bytes and back, by given scales or by each row's own.
#include "kernels/ops/language/language.h"

namespace tiletune::rowwise {
namespace {

constexpr Data kSteps{0.02F, 0.08F, 1}, kStepsInOne{12, 50, 1}, kOffsets{-8, 8, 1};

// Unless they are given, there is a scale and an offset for each column.
void scale_by_column(Problem& problem) {
  if (problem.inputs.size() == 1) {
    const Shape& x = problem.inputs[0].shape;
    problem.inputs.push_back({{x.empty() ? 1 : x.back()}, DType::kF32});
  }
  if (problem.inputs.size() == 2 && is_on(problem.attrs, "has_offset"))
    problem.inputs.push_back(problem.inputs[1]);
}

// A list of scales goes along the axis that is as long: `usual_axis`, or else the last such.
void read_scales(const Task& task, Reading& reading, std::int64_t usual_axis) {
  require_plain(reading);
  read_presence(task, reading, "offset", 2);
  reading.set("to", name(task.output().dtype()));
  const Shape& x = task.input(0).shape;
  const std::int64_t count = task.input(1).elements(), rank = std::ssize(x);
  if (task.input(1).shape.size() != 1 || count == 1 || std::ranges::count(x, count) == 0) return;
  std::int64_t axis = (usual_axis + rank) % rank;
  if (x[axis] != count) axis = std::find(x.rbegin(), x.rend(), count).base() - x.begin() - 1;
  if (std::ranges::count(x, count) > 1) reading.assumed.emplace_back("the axis of the scales");
  for (Task::Operand& one : std::span(reading.inputs).subspan(1)) one.shape.resize(rank - axis, 1);
}

// Its scale and offset are attributes, which cost no more than inputs of one element.
void read_fixed_scale(const Task& task, Reading& reading) {
  if (task.input(0).shape != task.output().shape)
    throw inexact("Output Shapes", "it also changes the blocks of its format");
  reading.inputs.resize(3, {{}, "FLOAT", "ND"});
  reading.set("to", name(task.output().dtype()));
  reading.assumed.emplace_back("scale and offset as inputs");
}

Meaning quantize_meaning(const Fields& attrs) {
  const bool divides = is_on(attrs, "divides");
  const DType type = type_in(attrs, "to");
  const auto y = [=](Real x, Real scale, Real offset) {
    return nearest_byte((divides ? x / scale : x * scale) + offset, type);
  };
  return trimmed({{.inputs = {{"x", kWhole},
                              {.name = "scale", .data = divides ? kSteps : kStepsInOne},
                              {.name = "offset", .data = kOffsets}},
                   .outputs = {{"y", kWhole, type}},
                   .formula = fmt::format("value = x {} scale + offset; {}", divides ? '/' : '*',
                                          kRoundToBytes)},
                  {{y}}},
                 {optional_addend(attrs, "offset")});
}

Op quantize() {
  const auto read_dividing = [](const Task& task, Reading& reading) {
    read_scales(task, reading, 1);
  };
  const auto read_multiplying = [](const Task& task, Reading& reading) {
    task.inputs.size() == 1 ? read_fixed_scale(task, reading) : read_scales(task, reading, -1);
    reading.set("divides", 0);
  };
  return make_prepared_op(
      {.name = "quantize",
       .summary = "Rounds x / scale + offset to bytes",
       .dtypes = quantizing_types(),
       .attributes = {choice_of("to", "type of the result", {"i8", "u8"}),
                      presence_of("offset", true),
                      switch_of("divides", "divide by the scale, or else multiply", 1)},
       .profiler_types = {{"Quantize", "tto", {}, read_dividing},
                          {"AscendQuant", "t", {}, read_multiplying},
                          {"AscendQuantV2", "tto", {}, read_multiplying}},
       .aliases = {"QuantizeLinear", "quantize_per_tensor", "quantize_per_channel"},
       .examples = {{"19x83"}, {"3001:1", "f32", "to=u8;has_offset=0;divides=0"}}},
      quantize_meaning, scale_by_column);
}

Meaning dequantize_meaning(const Fields& attrs) {
  const bool subtracts = is_on(attrs, "subtracts");
  const auto y = [=](Real x, Real scale, Real offset) {
    return scale * (subtracts ? x - offset : x + offset);
  };
  return trimmed({{.inputs = {{.name = "x", .role = kWhole, .data = {-128, 255, 1}},
                              {.name = "scale", .data = kSteps},
                              {.name = "offset", .data = kOffsets}},
                   .outputs = {{"y", kWhole, type_in(attrs, "to")}},
                   .formula = subtracts ? "y = (x - offset) * scale" : "y = (x + offset) * scale"},
                  {{y}}},
                 {{"offset", is_on(attrs, "has_offset"), subtracts ? 0 : kNoAddend}});
}

Op dequantize() {
  const auto read = [](const Task& task, Reading& reading) {
    task.inputs.size() == 1 ? read_fixed_scale(task, reading) : read_scales(task, reading, -1);
    reading.set("subtracts", 0);
  };
  return make_prepared_op(
      {.name = "dequantize",
       .summary = "Turns integers into the floats (x - offset) * scale",
       .dtypes = quantizing_types(),
       .attributes = {float_type_of("to", "the result"), presence_of("offset", true),
                      switch_of("subtracts", "subtract the offset, or else add it", 1)},
       .profiler_types = {{"AscendAntiQuant", "t", {}, read},
                          {"AscendAntiQuantV2", "tto", {}, read}},
       .aliases = {"DequantizeLinear", "npu_anti_quant"},
       .examples = {{"19x83", "i8", "to=f16"}, {"3001:1:1", "u8:f32:u8"}}},
      dequantize_meaning, scale_by_column);
}

Meaning dynamic_quant_meaning(const Fields& attrs) {
  struct At {
    Real x, smooth, n, largest;
  };
  return trimmed(
      {{.inputs = {{"x", kWhole}, {.name = "smooth", .role = kPerPosition, .data = kSmoothing}},
        .outputs = {{"y", kWhole, DType::kI8}, saved("scale")},
        .formula = "value = x * smooth;" + scale_and_round_to_bytes(),
        .axes = UsualAxes::kLast,
        .keepdims = false},
       {{[](const At& e) { return scaled_byte(e.x * e.smooth, e.largest); },
         [](const At& e) { return row_scale(e.largest); }},
        {largest_of([](Real x, Real smooth) { return abs(x * smooth); })}}},
      {optional_factor(attrs, "smooth")});
}

Op dynamic_quant() {
  const auto read = [](const Task& task, Reading& reading) {
    if (has_input(task, 2)) throw inexact("Input Shapes", "each expert has its own smoothing");
    require_plain(reading);
    read_presence(task, reading, "smooth", 1);
    if (!has_output(task, 2)) reading.outputs = picked(task.outputs, {0, 1});
  };
  return make_op(
      {.name = "dynamic_quant",
       .summary = "Rounds each row to bytes, at the scale that makes its largest size 127",
       .attributes = {presence_of("smooth", false)},
       .profiler_types = {{"DynamicQuant", "too", {}, read}, {"DynamicQuantV2", "too", {}, read}},
       .examples = {{"19x83"}, {"1x4096", "bf16", "has_smooth=1"}}},
      dynamic_quant_meaning);
}

}  // namespace

std::vector<DType> quantizing_types() {
  return {DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8, DType::kI32};
}

// The bound keeps a row of zeros from becoming NaN.
std::string scale_and_round_to_bytes() {
  return std::string(
             "largest = amax(abs(value)); scale = largest * (1 / 127);"
             "value = value * (127 / max(largest, 1e-36));") +
         kRoundToBytes;
}

Real nearest_byte(Real value, DType type) {
  return round(type == DType::kU8 ? clamp(value, 0, 255) : clamp(value, -128, 127));
}

Real row_scale(Real largest) { return largest / 127; }

Real scaled_byte(Real value, Real largest) {
  return largest.value == 0 ? Real(0) : nearest_byte(value / row_scale(largest));
}

std::vector<Op> quantize_ops() { return {quantize(), dequantize(), dynamic_quant()}; }

}  // namespace tiletune::rowwise
