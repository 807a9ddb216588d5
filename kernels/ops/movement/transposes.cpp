// Copies that keep every element: as they lie, with their axes in another order, or as a view.
#include <numeric>

#include "kernels/ops/movement/movement.h"
#include "kernels/ops/movement/views_host.h"

namespace tiletune::movement {
namespace {

constexpr const char* kViewsHeader = "kernels/ops/movement/views_host.h";

// Equal extents keep their order. Empty if the shapes are no permutations of each other.
Shape perm_between(const Shape& x, const Shape& y) {
  if (!std::ranges::is_permutation(x, y)) return {};
  Shape left = x, perm;
  for (const std::int64_t extent : y) {
    perm.push_back(std::ranges::find(left, extent) - left.begin());
    left[perm.back()] = -1;
  }
  return perm;
}

void read_transpose(const Task& task, Reading& reading) {
  require_one_format(reading);
  const Shape x = shape_of(task.input(0)), y = shape_of(task.output());
  Shape perm = perm_between(x, y);
  if (perm.empty()) throw inexact("Output Shapes", "they are not the input's in another order");
  const auto is_long = [&](std::int64_t axis) { return x[axis] > 1; };
  Shape long_axes;
  std::ranges::copy_if(perm, std::back_inserter(long_axes), is_long);
  for (std::size_t second = y.size(); second-- > 0;) {
    for (std::size_t first = second; first-- > 0;) {
      if (y[first] != y[second] || y[first] == 1) continue;
      // Nobody launches a transposition that moves nothing.
      if (std::ranges::is_sorted(long_axes)) std::swap(perm[first], perm[second]);
      return reading.assume("perm", perm);
    }
  }
  reading.set("perm", perm);
}

// The rows and columns of a matrix, or of each of a batch.
Shape unblocked(const Task::Operand& operand) {
  Shape shape = shape_of(operand);
  if (!operand.is_blocked()) return shape;
  if (operand.format != "FRACTAL_NZ" || shape.size() < 4)
    throw inexact("Formats", operand.format + " is neither plain nor FRACTAL_NZ");
  const Shape last(shape.end() - 4, shape.end());
  shape.resize(shape.size() - 4);
  shape.insert(shape.end(), {last[1] * last[2], last[0] * last[3]});
  return shape;
}

// Attention's split of [B x S, H x D] into [B, H, S, D], or the way back. In FRACTAL_NZ the columns
// lie outermost, so there the transposition is of whole strips of S rows.
void read_split_of_heads(const Task& task, Reading& reading) {
  require_one_format(reading);
  const Shape x = unblocked(task.input(0)), y = unblocked(task.output());
  const bool splits = y.size() == 4;
  const Shape &heads = splits ? y : x, &flat = splits ? x : y;
  if (heads.size() != 4 || flat.size() < 2 || flat.size() > 3 ||
      flat.back() != heads[1] * heads[3] ||
      flat[flat.size() - 2] != heads[2] * (flat.size() == 2 ? heads[0] : 1))
    throw inexact("Input Shapes", "they are not those of a split into heads, or of a merge");
  Shape seen{heads[0], heads[2], heads[1], heads[3]};
  if (task.input(0).is_blocked()) {
    const std::int64_t c0 = task.input(0).shape.back(), batch = flat.size() == 2 ? heads[0] : 1;
    seen = {heads[0] / batch, flat.back() / c0, batch, heads[2] * c0};
  }
  if (!splits) std::swap(seen[1], seen[2]);
  reading.inputs[0].shape = seen;
  reading.assume("perm", "0:2:1:3");
}

// The extents tell a transposition. Any other view is taken for whole rows that are
// spread evenly over the input, as those of a slice of the last axis are.
void read_view(const Task& task, Reading& reading) {
  require_one_format(reading);
  const Shape x = shape_of(task.input(0)), y = shape_of(task.output());
  if (element_count(y) > element_count(x) || element_count(x) > INT32_MAX)
    throw inexact("Output Shapes", "the view repeats elements, and its strides are not recorded");
  Shape strides = operators::strides_of(y);
  const std::int64_t spread = element_count(x) / element_count(y);
  for (std::size_t axis = 0; axis + 1 < y.size(); ++axis) strides[axis] *= spread;
  if (const Shape perm = perm_between(x, y); !perm.empty()) {
    for (std::size_t axis = 0; axis < y.size(); ++axis)
      strides[axis] = operators::strides_of(x)[perm[axis]];
  }
  reading.set("size", y);
  reading.assume("stride", strides);
  reading.assume("offset", 0);
}

// It writes a view of its first input. Only one that is all of it leaves nothing of the old values.
void read_view_copy(const Task& task, Reading& reading) {
  const Task::Operand& source = task.input(4);
  if (source.elements() != task.input(0).elements())
    throw inexact("Input Shapes", "it copies a part, whose size and strides are not recorded");
  Task whole = task;
  whole.inputs = reading.inputs = {source};
  read_view(whole, reading);
  reading.assumed.emplace_back("size");
}

}  // namespace

Op copy() {
  const auto define = [](const Problem& problem) -> Definition {
    return [x = problem.shape()](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) { return at[axis]; })};
    };
  };
  return make_op({.name = "copy",
                  .summary = "Copies a tensor",
                  .profiler_types = {{"TensorMove"}, {"Identity"}, {"Assign", "it"}},
                  .aliases = {"clone", "contiguous"},
                  .examples = {{"9001"}, {"3", "i64"}}},
                 {host(kViewsHeader, "describe_copy", operators::describe_copy), define});
}

Op transpose() {
  const auto define = [](const Problem& problem) -> Definition {
    const Shape perm = list_in(problem, "perm");
    const std::size_t rank = problem.shape().size();
    std::vector<std::size_t> goes_to(rank);
    for (std::size_t i = 0; i < rank; ++i)
      goes_to[perm.empty() ? rank - 1 - i : (perm[i] + rank) % rank] = i;
    return [x = problem.shape(), goes_to](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) { return at[goes_to[axis]]; })};
    };
  };
  return make_op(
      {.name = "transpose",
       .summary = "Puts a tensor's axes in another order",
       .attributes = {optional_list("perm", "input's axis for each of the result; else reversed")},
       .profiler_types = {{"Transpose", "ti", {}, read_transpose},
                          {"TransposeV2", "ti", {}, read_transpose},
                          {"TransposeD", "t", {}, read_transpose},
                          {"ConfusionTransposeD", "t", {}, read_split_of_heads}},
       .aliases = {"permute"},
       .examples = {{"37x83"}, {"5x7x48", "f32", "perm=1:0:2"}}},
      {host(kViewsHeader, "describe_transpose", operators::describe_transpose), define});
}

Op as_strided() {
  const auto define = [](const Problem& problem) -> Definition {
    return [stride = list_in(problem, "stride"), offset = problem.attrs.integer("offset")](
               std::size_t, Index at) {
      return Origin{0, std::inner_product(stride.begin(), stride.end(), at.begin(), offset)};
    };
  };
  return make_op(
      {.name = "as_strided",
       .summary = "Makes a dense tensor of any strided view",
       .attributes = {list_attribute("size", "shape of the view"),
                      list_attribute("stride", "elements between neighbours on each axis"),
                      {.name = "offset", .meaning = "first element", .least = 0, .fallback = 0}},
       .profiler_types = {{"AsStrided", "tiii", {}, read_view},
                          {"ViewCopy", "tiiitiii", {}, read_view_copy}},
       .examples = {{"4000", "f16", "size=7:9:40;stride=50:400:1;offset=3"}}},
      {host(kViewsHeader, "describe_as_strided", operators::describe_as_strided), define});
}

}  // namespace tiletune::movement
