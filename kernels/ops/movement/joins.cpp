// Joins tensors along an axis, and takes one apart.
#include <numeric>

#include "kernels/ops/movement/joins_host.h"
#include "kernels/ops/movement/movement.h"

namespace tiletune::movement {
namespace {

constexpr const char* kJoinsHeader = "kernels/ops/movement/joins_host.h";

// Those along which the parts make up the whole.
Shape seams_of(const Task::Operand& whole, const std::vector<Task::Operand>& parts) {
  Shape axes;
  for (std::size_t axis = 0; axis < shape_of(whole).size(); ++axis) {
    Shape expected = shape_of(whole);
    std::int64_t left = expected[axis];
    const auto fits = [&](const Task::Operand& part) {
      if (shape_of(part).size() != expected.size()) return false;
      left -= expected[axis] = shape_of(part)[axis];
      return shape_of(part) == expected;
    };
    if (std::ranges::all_of(parts, fits) && left == 0) axes.push_back(i64(axis));
  }
  return axes;
}

// Those of the whole that count the parts, and that the parts lack.
Shape stacked_axes(const Task::Operand& whole, const std::vector<Task::Operand>& parts) {
  Shape axes;
  for (std::int64_t axis = 0; axis < std::ssize(whole.shape) && !parts.empty(); ++axis) {
    Shape rest = whole.shape;
    rest.erase(rest.begin() + axis);
    if (whole.shape[axis] == std::ssize(parts) && rest == parts[0].shape) axes.push_back(axis);
  }
  return axes;
}

void read_concat(const Task& task, Reading& reading) {
  std::vector<Task::Operand>& inputs = reading.inputs;
  // These two have the axis among their inputs.
  if (task.type == "Concat" && !inputs.empty()) inputs.erase(inputs.begin());
  if (task.type == "ConcatV2" && !inputs.empty()) inputs.pop_back();
  std::erase_if(inputs, [](const Task::Operand& one) { return one.elements() == 0; });
  choose(reading, "axis", seams_of(task.output(), inputs));
  require_one_format(reading);
}

void read_stack(const Task& task, Reading& reading) {
  choose(reading, "axis", stacked_axes(task.output(), reading.inputs));
  require_one_format(reading);
}

void read_split(const Task& /*task*/, Reading& reading) {
  require_one_format(reading);
  const Shape axes = seams_of(reading.inputs[0], reading.outputs);
  choose(reading, "axis", axes);
  Shape sizes;
  for (const Task::Operand& part : reading.outputs) sizes.push_back(shape_of(part)[axes[0]]);
  reading.set("sizes", sizes);
}

void read_unstack(const Task& task, Reading& reading) {
  require_one_format(reading);
  choose(reading, "axis", stacked_axes(task.input(0), reading.outputs));
}

// Where each part starts on the axis.
Shape starts_of_parts(const Problem& problem, std::int64_t extent) {
  Shape sizes = list_in(problem, "sizes");
  if (sizes.empty())
    sizes.assign(problem.attrs.integer("num_split"), extent / problem.attrs.integer("num_split"));
  const std::int64_t rest = extent - std::reduce(sizes.begin(), sizes.end()) - 1;
  std::ranges::replace(sizes, -1, rest);
  std::exclusive_scan(sizes.begin(), sizes.end(), sizes.begin(), std::int64_t{0});
  return sizes;
}

}  // namespace

Op concat() {
  const auto define = [](const Problem& problem) -> Definition {
    return [inputs = problem.inputs, seam = axis_in(problem, problem.shape().size())](std::size_t,
                                                                                      Index at) {
      std::size_t input = 0;
      std::int64_t along = at[seam];
      for (; along >= inputs[input].shape[seam]; ++input) along -= inputs[input].shape[seam];
      return Origin{input, position_in(inputs[input].shape, [&](std::size_t axis) {
                      return axis == seam ? along : at[axis];
                    })};
    };
  };
  return make_op({.name = "concat_op",
                  .summary = "Joins tensors along an axis, on an NPU",
                  .attributes = {axis_attribute("axis to join along")},
                  .profiler_types = {{"ConcatD", "*", {}, read_concat},
                                     {"ConcatV2D", "*", {}, read_concat},
                                     {"Concat", "*", {}, read_concat},
                                     {"ConcatV2", "*", {}, read_concat}},
                  .aliases = {"cat", "concatenate"},
                  .examples = {{"37x32:37x16:37x5", "f16", "axis=1"}}},
                 {host(kJoinsHeader, "describe_concat", operators::describe_concat), define,
                  copying::Lists::kOfInputs});
}

Op stack() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), added = axis_in(problem, problem.shape().size() + 1)](std::size_t,
                                                                                       Index at) {
      return Origin{static_cast<std::size_t>(at[added]), position_in(x, [&](std::size_t axis) {
                      return at[axis < added ? axis : axis + 1];
                    })};
    };
  };
  return make_op({.name = "stack",
                  .summary = "Joins equal tensors along a new axis",
                  .attributes = {axis_attribute("place of the new axis", 0)},
                  .profiler_types = {{"Pack", "*", {}, read_stack}},
                  .examples = {{"9x37:9x37", "f32", "axis=-1"}}},
                 {host(kJoinsHeader, "describe_stack", operators::describe_stack), define,
                  copying::Lists::kOfInputs});
}

Op split() {
  const auto define = [](const Problem& problem) -> Definition {
    const std::size_t seam = axis_in(problem, problem.shape().size());
    return [x = problem.shape(), seam, starts = starts_of_parts(problem, problem.shape()[seam])](
               std::size_t output, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) {
                      return at[axis] + (axis == seam ? starts[output] : 0);
                    })};
    };
  };
  return make_op({.name = "split",
                  .summary = "Cuts a tensor into several along an axis",
                  .attributes = {axis_attribute("axis to cut", 0),
                                 optional_list("sizes", "extents of the parts; one may be -1"),
                                 {.name = "num_split",
                                  .meaning = "number of equal parts, without sizes",
                                  .least = 0,
                                  .most = copying::kMostBoxes,
                                  .fallback = 0}},
                  .profiler_types = {{"SplitD", "t", {}, read_split},
                                     {"SplitVD", "t", {}, read_split},
                                     {"Split", "it", {}, read_split},
                                     {"SplitV", "tii", {}, read_split}},
                  .aliases = {"split_with_sizes", "SplitWithSize", "SplitTensor", "chunk"},
                  .examples = {{"37x83", "f16", "axis=1;sizes=32:-1:19"}}},
                 {host(kJoinsHeader, "describe_split", operators::describe_split), define,
                  copying::Lists::kOfOutputs});
}

Op unstack() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), gone = axis_in(problem, problem.shape().size())](
               std::size_t output, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) {
                      return axis == gone ? i64(output) : at[axis < gone ? axis : axis - 1];
                    })};
    };
  };
  return make_op({.name = "unstack",
                  .summary = "Makes a tensor of each index along an axis",
                  .attributes = {axis_attribute("axis to take apart", 0)},
                  .profiler_types = {{"Unpack", "t", {}, read_unstack}},
                  .aliases = {"unbind"},
                  .examples = {{"9x3x37", "i32", "axis=1"}}},
                 {host(kJoinsHeader, "describe_unstack", operators::describe_unstack), define,
                  copying::Lists::kOfOutputs});
}

}  // namespace tiletune::movement
