// Copies that pad, mirror or rotate axes.
#include "kernels/ops/movement/movement.h"
#include "kernels/ops/movement/slices_host.h"

namespace tiletune::movement {
namespace {

constexpr const char* kBordersHeader = "kernels/ops/movement/slices_host.h";

// Of an axis of n elements, the index that stands for one beyond its ends.
std::int64_t folded_back(std::int64_t index, std::int64_t n, std::string_view mode) {
  if (mode == "edge") return index < 0 ? 0 : n - 1;
  if (mode == "wrap") return (index + n) % n;
  if (mode == "reflect") return index < 0 ? -index : 2 * (n - 1) - index;
  return index < 0 ? -index - 1 : 2 * n - 1 - index;
}

Definition padded(const Problem& problem) {
  const std::string& mode = problem.attrs.text("mode");
  return [x = problem.shape(), before = list_or(problem, "before", 0), mode,
          fills = mode == "constant"](std::size_t, Index at) {
    bool is_inside = true;
    const std::int64_t position = position_in(x, [&](std::size_t axis) {
      const std::int64_t index = at[axis] - before[axis];
      if (index >= 0 && index < x[axis]) return index;
      is_inside = false;
      return fills ? 0 : folded_back(index, x[axis], mode);
    });
    return is_inside || !fills ? Origin{0, position} : kFilling;
  };
}

void read_pad(const Task& task, Reading& reading) {
  require_one_format(reading);
  const Shape x = shape_of(task.input(0)), y = shape_of(task.output());
  if (!std::ranges::equal(x, y, std::less_equal()))
    throw inexact("Output Shapes", "it also cuts the input");
  Shape before, after;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    before.push_back((y[axis] - x[axis]) / 2);
    after.push_back(y[axis] - x[axis] - before.back());
  }
  reading.assume("before", before);
  reading.assume("after", after);
}

// The second input lists the axes.
void read_flip(const Task& task, Reading& reading) {
  require_one_format(reading);
  const std::int64_t rank = std::ssize(shape_of(task.input(0)));
  const std::int64_t count = task.inputs.size() > 1 ? task.inputs[1].elements() : 1;
  Shape axes;
  for (std::int64_t axis = rank - std::clamp<std::int64_t>(count, 1, rank); axis < rank; ++axis)
    axes.push_back(axis);
  reading.assume("axes", axes);
}

void read_roll(const Task& task, Reading& reading) {
  require_one_format(reading);
  Shape shifts(shape_of(task.input(0)).size(), 0);
  shifts[shifts.size() > 2 ? 1 : shifts.size() - 1] = 1;
  reading.assume("shifts", shifts);
}

}  // namespace

Op pad() {
  return make_op(
      {.name = "pad",
       .summary = "Pads a tensor with a value, or with its own elements",
       .attributes = {optional_list("before", "elements to add before each axis; else 0"),
                      optional_list("after", "elements to add after each axis; else 0"),
                      choice_of("mode", "what they hold",
                                {"constant", "reflect", "symmetric", "edge", "wrap"}),
                      {.name = "value",
                       .meaning = "constant to pad with",
                       .kind = Parameter::Kind::kReal,
                       .fallback = 0.0}},
       .profiler_types = {{"Pad", "ti", {}, read_pad},
                          {"PadD", "t", {}, read_pad},
                          {"PadV2", "tii", {"value=0"}, read_pad},
                          {"PadV2D", "ti", {"value=0"}, read_pad},
                          {"PadV3", "tii", {"mode=constant", "value=0"}, read_pad},
                          {"PadV3D", "t", {"mode=constant", "value=0"}, read_pad},
                          {"MirrorPad", "ti", {"mode=reflect"}, read_pad}},
       .aliases = {"constant_pad_nd"},
       .examples = {{"3x9x37", "f16", "before=0:1:2;after=0:2:1;value=1.5"},
                    {"9x37", "f32", "before=2:3;after=1:1;mode=reflect"}}},
      {host(kBordersHeader, "describe_pad", operators::describe_pad), padded});
}

Op flip() {
  const auto define = [](const Problem& problem) -> Definition {
    const std::size_t rank = problem.shape().size();
    std::vector<char> is_flipped(rank);
    for (const std::int64_t axis : list_in(problem, "axes")) is_flipped[(axis + rank) % rank] = 1;
    return [x = problem.shape(), is_flipped](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) {
                      return is_flipped[axis] != 0 ? x[axis] - 1 - at[axis] : at[axis];
                    })};
    };
  };
  return make_op(
      {.name = "flip",
       .summary = "Reverses a tensor along some axes",
       .attributes = {list_attribute("axes", "axes to reverse")},
       .profiler_types = {{"ReverseV2", "ti", {}, read_flip}, {"ReverseV2D", "t", {}, read_flip}},
       .examples = {{"37x83", "f16", "axes=1"}}},
      {host(kBordersHeader, "describe_flip", operators::describe_flip), define});
}

Op roll() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), shifts = list_or(problem, "shifts", 0)](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) {
                      return ((at[axis] - shifts[axis]) % x[axis] + x[axis]) % x[axis];
                    })};
    };
  };
  return make_op({.name = "roll",
                  .summary = "Rotates a tensor along its axes",
                  .attributes = {list_attribute("shifts", "places to move on along each axis")},
                  .profiler_types = {{"Roll", "t", {}, read_roll}},
                  .examples = {{"7x9x40", "f16", "shifts=-3:2:0"}}},
                 {host(kBordersHeader, "describe_roll", operators::describe_roll), define});
}

}  // namespace tiletune::movement
