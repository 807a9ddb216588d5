// Ops that move elements. One that moves them all and keeps their order is a view.
#include <algorithm>
#include <numeric>

#include "base/arithmetic.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

bool keeps_all(const Step& step) {
  return element_count(step.result_shape()) == element_count(step.shape());
}

void transpose(Step& step) {
  const Shape in_order = axes_from(0, step.rank());
  Shape perm = step.integers("perm", {in_order.rbegin(), in_order.rend()});
  require(axes_in(step.rank(), perm) == in_order);
  Shape shape, long_axes;
  for (std::int64_t& axis : perm) {
    axis = axis_in(step.rank(), axis);
    shape.push_back(step.shape()[axis]);
    if (shape.back() != 1) long_axes.push_back(axis);
  }
  step.give(0, shape);
  step.fold(0, [&](const Shape& position) {
    Shape from = position;
    for (std::size_t i = 0; i < perm.size(); ++i) from[perm[i]] = position[i];
    return value_in(step.input(0), from);
  });
  step.resolved["perm"] = perm;
  step.is_view = std::ranges::is_sorted(long_axes);
}

void slice(Step& step) {
  const Shape starts = step.list("starts", 1);
  const Shape ends = step.list("ends", 2);
  const Shape axes = step.list("axes", 3, axes_from(0, std::ssize(starts)));
  const Shape strides = step.list("steps", 4, Shape(starts.size(), 1));
  Shape shape = step.shape();
  Shape& begin = step.resolved["begin"] = Shape(shape.size(), 0);
  Shape& stride = step.resolved["step"] = Shape(shape.size(), 1);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::int64_t axis = axis_in(step.rank(), axes.at(i));
    const std::int64_t extent = step.shape()[axis];
    const std::int64_t by = strides.at(i);
    require(by != 0);
    if (extent == 0) continue;
    const auto bound = [&](std::int64_t given, std::int64_t least) {
      return std::clamp(given < 0 ? given + extent : given, least, by > 0 ? extent : extent - 1);
    };
    begin[axis] = bound(starts[i], 0);
    const std::int64_t span = bound(ends.at(i), by > 0 ? 0 : -1) - begin[axis];
    shape[axis] = ceil_div(std::max<std::int64_t>(by > 0 ? span : -span, 0), std::abs(by));
    stride[axis] = shape[axis] > 1 ? by : 1;
  }
  step.give(0, shape);
  step.fold(0, [&](Shape position) {
    for (std::size_t i = 0; i < position.size(); ++i)
      position[i] = begin[i] + position[i] * stride[i];
    return value_in(step.input(0), position);
  });
  step.is_view = keeps_all(step) && std::ranges::count(stride, 1) == step.rank();
}

void crop(Step& step) {
  const Shape border = step.integers("border");  // left, top, right, bottom
  const Shape& x = step.shape();
  const Shape size = step.integers(
      "scale", {x.at(2) - border.at(1) - border.at(3), x.at(3) - border.at(0) - border.at(2)});
  step.give(0, {x[0], x[1], size.at(0), size.at(1)});
  step.resolved = {{"begin", {0, 0, border[1], border[0]}}, {"step", {1, 1, 1, 1}}};
  step.is_view = keeps_all(step);
}

void give_joined(Step& step, const std::vector<std::size_t>& parts) {
  Shape shape = step.shape(parts.at(0));
  const std::int64_t axis =
      axis_in(std::ssize(shape), step.integer("axis", step.opset < 4 ? 1 : 0));
  Shape lengths;
  for (const std::size_t part : parts) {
    require(with_ones_at(step.shape(part), {axis}) == with_ones_at(shape, {axis}),
            "the shapes of its inputs differ off its axis");
    lengths.push_back(step.shape(part)[axis]);
  }
  shape[axis] = whole(std::accumulate(lengths.begin(), lengths.end(), Number{0}));
  step.give(0, shape, step.input(parts[0]).element);
  step.resolved["axes"] = {axis};
  step.resolved["sizes"] = lengths;
}

void concat(Step& step) {
  // PyTorch lets an empty tensor have any shape.
  const auto is_empty = [](const Tensor* one) {
    return one != nullptr && one->shape && element_count(*one->shape) == 0;
  };
  if (!std::ranges::all_of(step.inputs, is_empty)) std::erase_if(step.inputs, is_empty);
  std::vector<std::size_t> parts(step.inputs.size());
  std::iota(parts.begin(), parts.end(), 0);
  give_joined(step, parts);
  const std::int64_t axis = step.resolved.at("axes")[0];
  const Shape& lengths = step.resolved.at("sizes");
  step.fold(0, [&](Shape position) {
    std::size_t part = 0;
    while (position[axis] >= lengths.at(part)) position[axis] -= lengths[part++];
    return value_in(step.input(part), position);
  });
  step.is_view = parts.size() == 1;
}

void quantized_concat(Step& step) {
  std::vector<std::size_t> parts;
  for (std::size_t i = 2; i < step.inputs.size(); i += 3) parts.push_back(i);
  give_joined(step, parts);
}

void split_up(Step& step) {
  const std::int64_t axis = axis_in(step.rank(), step.integer("axis", 0));
  const std::int64_t extent = step.shape()[axis];
  const std::int64_t parts = std::ssize(step.outputs);
  Shape sizes = step.list("split", 1);
  for (std::int64_t left = sizes.empty() ? extent : 0; std::ssize(sizes) < parts;
       left -= sizes.back())
    sizes.push_back(std::min(left, ceil_div(extent, parts)));
  require(std::accumulate(sizes.begin(), sizes.end(), Number{0}) == extent,
          "its parts do not add up to its axis");
  Shape shape = step.shape();
  for (std::int64_t part = 0, start = 0; part < parts; start += sizes[part++]) {
    shape[axis] = sizes[part];
    step.give(part, shape);
    step.fold(part, [&](Shape position) {
      position[axis] += start;
      return value_in(step.input(0), position);
    });
  }
  step.resolved = {{"axes", {axis}}, {"sizes", sizes}};
  step.is_view = parts == 1;
}

void expand(Step& step) {
  step.give(0, broadcast(step.shape(), wholes(step.values(1))));
  step.fold(0, [&](const Shape& position) { return value_in(step.input(0), position); });
  step.is_view = keeps_all(step);
}

void tile(Step& step) {
  const Shape& repeats = step.resolved["repeats"] = wholes(step.values(1));
  Shape shape = step.shape();
  for (std::size_t i = 0; i < shape.size(); ++i) shape[i] = times(shape[i], repeats.at(i));
  step.give(0, shape);
  step.fold(0, [&](Shape position) {
    for (std::size_t i = 0; i < shape.size(); ++i) position[i] %= step.shape()[i];
    return value_in(step.input(0), position);
  });
  step.is_view = keeps_all(step);
}

void pad(Step& step) {
  const Shape pads = step.list("pads", 1);
  const Shape axes = step.list("axes", 3, axes_from(0, step.rank()));
  Shape shape = step.shape();
  Shape& before = step.resolved["before"] = Shape(shape.size(), 0);
  Shape& after = step.resolved["after"] = before;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::int64_t axis = axis_in(step.rank(), axes[i]);
    before[axis] = pads.at(i);
    after[axis] = pads.at(axes.size() + i);
    shape[axis] = step.shape()[axis] + before[axis] + after[axis];
  }
  step.give(0, shape);
  step.is_view = std::ranges::count(pads, 0) == std::ssize(pads);
  if (step.text("mode", "constant") != "constant") return;
  step.fold(0, [&](Shape position) {
    for (std::size_t i = 0; i < shape.size(); ++i) {
      position[i] -= before[i];
      if (position[i] < 0 || position[i] >= step.shape()[i])
        return step.has_input(2) ? step.values(2).at(0) : step.number("value", 0);
    }
    return value_in(step.input(0), position);
  });
}

// The axis gives way to those of the indices.
Shape gathered_shape(const Step& step, std::int64_t axis) {
  Shape shape = step.shape();
  shape.insert(shape.erase(shape.begin() + axis), step.shape(1).begin(), step.shape(1).end());
  return shape;
}

void gather(Step& step) {
  const std::int64_t axis = axis_in(step.rank(), step.integer("axis", 0));
  step.give(0, gathered_shape(step, axis));
  step.fold(0, [&](Shape position) {
    const auto first = position.begin() + axis;
    const std::int64_t index = whole(value_in(step.input(1), {first, first + step.rank(1)}));
    position.insert(position.erase(first, first + step.rank(1)),
                    index < 0 ? index + step.shape()[axis] : index);
    return value_in(step.input(0), position);
  });
  step.resolved["axes"] = {axis};
  step.is_view = step.shape()[axis] == 1 && keeps_all(step);
}

void quantized_gather(Step& step) {
  Shape shape = gathered_shape(step, axis_in(step.rank(), step.integer("gather_axis", 0)));
  if (step.input(0).element == Element::kU8 && step.integer("bits", 4) == 4)
    shape.at(shape.size() - 1) *= 2;
  step.give(0, shape, step.input(2).element);
}

void gather_elements(Step& step) { step.give(0, step.shape(1)); }

void gather_nd(Step& step) {
  Shape shape = step.shape(1);
  const std::int64_t used = step.integer("batch_dims", 0) + shape.at(shape.size() - 1);
  require(used >= 0 && used <= step.rank());
  shape.pop_back();
  shape.insert(shape.end(), step.shape().begin() + used, step.shape().end());
  step.give(0, shape);
}

void one_hot(Step& step) {
  Shape shape = step.shape();
  const std::int64_t axis = axis_in(step.rank() + 1, step.integer("axis", -1));
  shape.insert(shape.begin() + axis, whole(step.values(1).at(0)));
  step.give(0, shape, step.input(2).element);
  step.resolved["axes"] = {axis};
}

void depth_and_space(Step& step) {
  const Shape& x = step.shape();
  const std::int64_t block = step.integer("blocksize", 1);
  require(x.size() == 4 && block > 0);
  const std::int64_t area = times(block, block);
  step.give(0, step.type == "SpaceToDepth"
                   ? Shape{x[0], times(x[1], area), x[2] / block, x[3] / block}
                   : Shape{x[0], x[1] / area, times(x[2], block), times(x[3], block)});
}

}  // namespace

std::vector<Rule> movement_rules() {
  return {{"Transpose", transpose},
          {"Slice", slice},
          {"Crop", crop},
          {"Concat", concat},
          {"QLinearConcat", quantized_concat},
          {"Split", split_up},
          {"Expand", expand},
          {"Tile", tile},
          {"Pad", pad},
          {"Gather", gather},

          {"GatherBlockQuantized", quantized_gather},
          {"GatherElements", gather_elements},
          {"GatherND", gather_nd},
          {"OneHot", one_hot},
          {"DepthToSpace SpaceToDepth", depth_and_space}};
}

}  // namespace tiletune::net
