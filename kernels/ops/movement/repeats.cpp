// Copies that repeat their input.
#include "kernels/ops/movement/movement.h"
#include "kernels/ops/movement/views_host.h"

namespace tiletune::movement {
namespace {

constexpr const char* kRepeatsHeader = "kernels/ops/movement/views_host.h";

// Broadcasting is tiling of axes of one element.
Definition tiled(const Problem& problem) {
  return [x = problem.shape()](std::size_t, Index at) {
    const Index own = at.last(x.size());
    return Origin{0, position_in(x, [&](std::size_t axis) { return own[axis] % x[axis]; })};
  };
}

// How many times the input goes into the output on each of its axes.
Shape multiples_in(const Task& task, const Reading& reading) {
  require_one_format(reading);
  Shape x = shape_of(task.input(0)), multiples = shape_of(task.output());
  x.insert(x.begin(), multiples.size() - std::min(x.size(), multiples.size()), 1);
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    if (x.size() != multiples.size() || multiples[axis] % x[axis] != 0)
      throw inexact("Output Shapes", "they are no multiples of the input's");
    multiples[axis] /= x[axis];
  }
  return multiples;
}

void read_tile(const Task& task, Reading& reading) {
  reading.set("multiples", multiples_in(task, reading));
}

void read_broadcast(const Task& task, Reading& reading) {
  require_one_format(reading);
  reading.set("to", shape_of(task.output()));
}

void read_repeats(const Task& task, Reading& reading) {
  if (task.input(1).elements() != 1)
    throw inexact("Input Shapes", "each element has a count of its own");
  const Shape multiples = multiples_in(task, reading);
  const auto most = std::ranges::max_element(multiples);
  reading.set("repeats", *most);
  reading.set("axis", most - multiples.end());
}

}  // namespace

Op broadcast_to() {
  return make_op(
      {.name = "broadcast_to",
       .summary = "Repeats a tensor along its axes of one element, and along new ones",
       .attributes = {list_attribute("to", "shape of the result")},
       .profiler_types = {{"BroadcastTo", "ti", {}, read_broadcast},
                          {"BroadcastToD", "t", {}, read_broadcast},
                          {"Expand", "ti", {}, read_broadcast},
                          {"ExpandD", "t", {}, read_broadcast}},
       .examples = {{"37x1", "f32", "to=2:37:83"}}},
      {host(kRepeatsHeader, "describe_broadcast_to", operators::describe_broadcast_to), tiled});
}

Op tile() {
  return make_op({.name = "tile",
                  .summary = "Repeats a whole tensor along each axis",
                  .attributes = {list_attribute("multiples", "count of copies on each axis")},
                  .profiler_types = {{"Tile", "ti", {}, read_tile}, {"TileD", "t", {}, read_tile}},
                  .aliases = {"repeat"},
                  .examples = {{"5x37", "f16", "multiples=3:2"}}},
                 {host(kRepeatsHeader, "describe_tile", operators::describe_tile), tiled});
}

Op repeat_interleave() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), repeated = axis_in(problem, problem.shape().size()),
            repeats = problem.attrs.integer("repeats")](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) {
                      return axis == repeated ? at[axis] / repeats : at[axis];
                    })};
    };
  };
  return make_op(
      {.name = "repeat_interleave",
       .summary = "Repeats each element along one axis",
       .attributes = {{.name = "repeats", .meaning = "count of copies of each"},
                      axis_attribute("axis to repeat along")},
       .profiler_types = {{"RepeatInterleave", "ti", {}, read_repeats},
                          {"RepeatInterleaveV2", "ti", {}, read_repeats}},
       .aliases = {"RepeatInterleaveIntWithDim"},
       .examples = {{"5x4x48", "f16", "repeats=3;axis=1"}}},
      {host(kRepeatsHeader, "describe_repeat_interleave", operators::describe_repeat_interleave),
       define});
}

}  // namespace tiletune::movement
