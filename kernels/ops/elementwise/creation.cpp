// Ops that give a tensor another type, or make one from the places of its elements.
#include "kernels/ops/elementwise/families.h"

namespace tiletune::elementwise {
namespace {

Op cast_op() {
  const auto read = [](const Task& task, Reading& reading) {
    reading.set("to", name(task.output().dtype()));
  };
  return make_op(
      {.name = "cast",
       .summary = "Converts to another type",
       .dtypes = kAllTypes,
       .attributes = {choice_of("to", "type of the result",
                                {"f32", "f16", "bf16", "i8", "u8", "i32", "i64", "bool"})},
       .profiler_types = {{"Cast", "t", {}, read}},
       .aliases = {"_to_copy", "dtype_cast", "CastLike"},
       .examples = {{"9001"},
                    {"901", "f32", "to=bf16"},
                    {"70", "i64", "to=i32"},
                    {"301", "f32", "to=i64"},
                    {"301", "bool", "to=f16"}}},
      [](const Fields& attrs) {
        return Meaning{{.inputs = {{"x"}},
                        .outputs = {{"y", kWhole, parse_dtype(attrs.text("to"))}},
                        .formula = "y = x"},
                       {{[](Real x) { return x; }}}};
      });
}

// x is never read: it gives the result its shape and type.
Recipe shaped_like_x(std::string formula, bool has_indices = false) {
  return {.inputs = {{"x", kWhole}},
          .outputs = {{.name = "y", .like = "x"}},
          .formula = std::move(formula),
          .has_indices = has_indices};
}

// A kernel that clears memory for the next one has no result of its own.
void read_clearing(const Task& task, Reading& reading) {
  if (task.inputs.size() != 1 || task.inputs[0].type.ends_with("UNDEFINED"))
    throw inexact("Input Shapes", "the profile does not say how much it clears");
  reading.outputs.clear();
}

Op fill_op() {
  return make_op(
      {.name = "fill",
       .summary = "Gives every element one value, without reading x",
       .dtypes = kAllTypes,
       .attributes = {number_attribute("value", "number to fill with", 0)},
       .profiler_types = {{"ZerosLike"},
                          {"Fill", "*", {"value=1"}, read_result_as_input},
                          {"FillD", "*", {"value=1"}, read_result_as_input},
                          {"FillV2", "*", {"value=1"}, read_result_as_input},
                          {"Fills", "t", {"value=1"}},
                          {"AtomicAddrClean", "*", {}, read_clearing},
                          {"MemSet", "*", {}, read_clearing}},
       .aliases = {"zeros", "zero", "full", "full_like", "FillScalar", "ConstantOfShape"},
       .examples = {{"9001", "f16", "value=2.5"}, {"3", "f32"}, {"70", "i64"}}},
      Meaning{shaped_like_x("y = value"), {{[](Real, Real value) { return value; }}}});
}

Op ones_like_op() {
  return make_op({.name = "ones_like",
                  .summary = "Makes every element 1, without reading x",
                  .dtypes = kAllTypes,
                  .profiler_types = {{"OnesLike"}},
                  .aliases = {"ones", "one"},
                  .examples = {{"301", "bool"}}},
                 Meaning{shaped_like_x("y = 1"), {{[](Real) { return Real(1); }}}});
}

Op range_op() {
  const std::vector<std::string> assumed{"start=0", "step=1"};
  return make_op(
      {.name = "range",
       .summary = "Counts from `start` in steps, without reading x",
       .dtypes = kAllTypes,
       .attributes = {number_attribute("start", "first value", 0),
                      number_attribute("step", "difference between neighbours", 1)},
       .profiler_types = {{"Range", "*", assumed, read_result_as_input},
                          {"RangeD", "*", assumed, read_result_as_input}},
       .aliases = {"arange"},
       .examples = {{"901", "f32", "start=2;step=0.5"}, {"70", "i64"}}},
      Meaning{
          shaped_like_x("y = start + position * step", true),
          {{[](Real, Real start, Real step, Real position) { return start + position * step; }}}});
}

void read_one_hot(const Task& task, Reading& reading) {
  std::vector<Task::Operand>& in = reading.inputs;
  if (in.size() == 4) in.erase(in.begin() + 1);  // the depth
  const Shape& result = task.output().shape;
  if (in.size() != 3 || result.empty() ||
      result.back() * in[0].elements() != task.output().elements())
    throw inexact("Output Shapes", "its classes are not the last axis");
  reading.set("depth", result.back());
}

Op one_hot_op() {
  return make_op(
      {.name = "one_hot",
       .summary = "Gives each index a row with on_value at that place, and off_value elsewhere",
       .dtypes = kAllTypes,
       .attributes = {{.name = "depth",
                       .meaning = "number of classes",
                       .most = 1 << 24,
                       .alias = "num_classes"}},
       .profiler_types = {{"OneHot", "*", {}, read_one_hot}, {"OneHotD", "*", {}, read_one_hot}},
       .examples = {{"37", "i32", "depth=83"}, {"9:1:1", "i64", "depth=2"}}},
      [](const Fields& attrs) {
        const auto depth =
            static_cast<float>(attrs.find("depth") != nullptr ? attrs.integer("depth") : 1);
        return Meaning{
            {.inputs = {{.name = "indices", .data = {-1, depth, 1}},
                        {.name = "on_value", .role = kOne, .dtype = DType::kF32, .data = {1, 1, 1}},
                        {.name = "off_value", .role = kOne, .like = "on_value", .data = {0, 0, 1}}},
             .outputs = {{.name = "y", .like = "on_value"}},
             .formula = "y = where(indices == column, on_value, off_value)",
             .has_indices = true},
            {{[](Real index, Real on, Real off, Real, Real, Real column) {
              return where(index == column, on, off);
            }}}};
      });
}

Op triangle_op(bool is_upper) {
  struct At {
    Real x, diagonal, position, row, column;
  };
  return make_op(
      {.name = is_upper ? "triu" : "tril",
       .summary = fmt::format("Clears each matrix {} a diagonal", is_upper ? "below" : "above"),
       .dtypes = kAllTypes,
       .attributes = {number_attribute("diagonal", "how far right of the main one it lies", 0)},
       .profiler_types = {{is_upper ? "Triu" : "Tril", "t", {"diagonal=0"}}},
       .examples = {is_upper ? Example{"2x9x33", "bool", "diagonal=1"} : Example{"37x83"}}},
      Meaning{{.inputs = {{"x", kWhole}},
               .outputs = {{.name = "y", .like = "x"}},
               .formula = is_upper ? "y = where(column >= row + diagonal, x, 0)"
                                   : "y = where(column <= row + diagonal, x, 0)",
               .has_indices = true},
              {{[=](const At& e) {
                const double beyond = e.column.value - e.row.value - e.diagonal.value;
                return (is_upper ? beyond >= 0 : beyond <= 0) ? e.x : 0;
              }}}});
}

}  // namespace

std::vector<Op> creation_ops() {
  return {cast_op(),    fill_op(),          ones_like_op(),   range_op(),
          one_hot_op(), triangle_op(false), triangle_op(true)};
}

}  // namespace tiletune::elementwise
