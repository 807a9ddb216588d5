// A strided part of a tensor, and the way back.
#include "kernels/ops/movement/movement.h"
#include "kernels/ops/movement/slices_host.h"

namespace tiletune::movement {
namespace {

constexpr const char* kSlicesHeader = "kernels/ops/movement/slices_host.h";

// A slice may drop axes and add some of one element. This gives its extent on each axis of the
// whole: of the ways that fit, the one that cuts the fewest axes, and then keeps the last ones.
Shape aligned_with(const Shape& whole, const Shape& given) {
  if (given.size() == whole.size() && std::ranges::equal(given, whole, std::less_equal()))
    return given;
  const Shape part = operators::without_ones(given);
  Shape best;
  std::int64_t most_kept = -1;
  for (std::uint32_t chosen = 0; whole.size() <= kMaxRank && chosen < 1U << whole.size();
       ++chosen) {
    if (std::popcount(chosen) != std::ssize(part)) continue;
    Shape tried(whole.size(), 1);
    std::int64_t kept = 0;
    for (std::size_t axis = 0, next = 0; axis < whole.size(); ++axis) {
      if ((chosen >> axis & 1) != 0) tried[axis] = part[next++];
      kept += tried[axis] == whole[axis] ? 1 : 0;
    }
    if (kept < most_kept || !std::ranges::equal(tried, whole, std::less_equal())) continue;
    most_kept = kept;
    best = tried;
  }
  if (best.empty()) throw inexact("Output Shapes", "the slice does not fit into the whole");
  return best;
}

void assume_start(const Task& task, Reading& reading, std::size_t rank) {
  reading.assume("begin", Shape(rank, 0));
  if (task.type.starts_with("Strided")) reading.assume("step", Shape(rank, 1));
}

void read_slice(const Task& task, Reading& reading) {
  require_one_format(reading);
  const Shape x = shape_of(task.input(0));
  reading.set("size", aligned_with(x, shape_of(task.output())));
  assume_start(task, reading, x.size());
}

void read_slice_grad(const Task& task, Reading& reading) {
  // A compiled graph has turned the inputs before the gradient into attributes.
  reading.inputs = {task.input(task.inputs.size() == 5 ? 4 : 0)};
  require_one_format(reading);
  const Shape to = shape_of(task.output());
  reading.inputs[0].shape = aligned_with(to, shape_of(reading.inputs[0]));
  reading.set("to", to);
  assume_start(task, reading, to.size());
}

Shape begin_within(const Shape& whole, const Problem& problem) {
  Shape begin = list_or(problem, "begin", 0);
  for (std::size_t axis = 0; axis < whole.size(); ++axis)
    begin[axis] = (begin[axis] + whole[axis]) % whole[axis];
  return begin;
}

Parameter begin_attribute() { return optional_list("begin", "first index on each axis; else 0"); }
Parameter step_attribute() { return optional_list("step", "step on each axis; else 1"); }

}  // namespace

Op slice() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), begin = begin_within(problem.shape(), problem),
            step = list_or(problem, "step", 1)](std::size_t, Index at) {
      return Origin{
          0, position_in(x, [&](std::size_t axis) { return begin[axis] + at[axis] * step[axis]; })};
    };
  };
  return make_op({.name = "slice",
                  .summary = "Takes a strided part of a tensor",
                  .attributes = {begin_attribute(),
                                 optional_list("size", "extent on each axis, where -1 is the rest"),
                                 step_attribute()},
                  .profiler_types = {{"Slice", "tii", {}, read_slice},
                                     {"SliceD", "t", {}, read_slice},
                                     {"SliceDV2", "ti", {}, read_slice},
                                     {"StridedSlice", "tiii", {}, read_slice},
                                     {"StridedSliceD", "t", {}, read_slice},
                                     {"StridedSliceV2", "tiiii", {}, read_slice},
                                     {"StridedSliceV3", "tiiii", {}, read_slice}},
                  .aliases = {"SliceV2", "narrow"},
                  .examples = {{"37x83", "f16", "begin=2:5;size=30:70"},
                               {"9x200", "f32", "begin=-1:1;step=-1:2"}}},
                 {host(kSlicesHeader, "describe_slice", operators::describe_slice), define});
}

Op slice_grad() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape(), begin = begin_within(list_in(problem, "to"), problem),
            step = list_or(problem, "step", 1)](std::size_t, Index at) {
      bool is_picked = true;
      const std::int64_t position = position_in(x, [&](std::size_t axis) {
        const std::int64_t way = at[axis] - begin[axis], index = way / step[axis];
        is_picked = is_picked && way % step[axis] == 0 && index >= 0 && index < x[axis];
        return is_picked ? index : 0;
      });
      return is_picked ? Origin{0, position} : kFilling;
    };
  };
  return make_op(
      {.name = "slice_grad",
       .summary = "Puts a slice back into a tensor of zeros",
       .attributes = {list_attribute("to", "shape of the result"), begin_attribute(),
                      step_attribute()},
       .profiler_types = {{"StridedSliceGrad", "*", {}, read_slice_grad},
                          {"StridedSliceGradD", "*", {}, read_slice_grad}},
       .aliases = {"slice_backward"},
       .examples = {{"9x40", "f32", "to=20:83;begin=1:2;step=2:2"}}},
      {host(kSlicesHeader, "describe_slice_grad", operators::describe_slice_grad), define});
}

}  // namespace tiletune::movement
