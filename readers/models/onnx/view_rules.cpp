// Ops that launch nothing: views, constants, and questions about shapes.
#include <algorithm>
#include <cmath>

#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

void identity(Step& step) { step.give_view(step.shape()); }

void reshape(Step& step) {
  Shape shape = step.list("shape", 1);
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == 0 && step.integer("allowzero", 0) == 0) shape[i] = step.shape().at(i);
  }
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    const std::int64_t rest = extent_of(shape, 0, std::ssize(shape));
    *open = rest == 0 ? 0 : element_count(step.shape()) / rest;
  }
  step.give_view(shape);
}

void flatten(Step& step) {
  const std::int64_t given = step.integer("axis", 1);
  const std::int64_t axis = given == step.rank() ? given : axis_in(step.rank(), given);
  step.give_view({extent_of(step.shape(), 0, axis), extent_of(step.shape(), axis, step.rank())});
}

void squeeze(Step& step) {
  const Shape axes = axes_in(step.rank(), step.list("axes", 1));
  Shape shape;
  for (std::int64_t axis = 0; axis < step.rank(); ++axis) {
    const std::int64_t extent = step.shape()[axis];
    if (axes.empty() ? extent != 1 : std::ranges::count(axes, axis) == 0) shape.push_back(extent);
  }
  step.give_view(shape);
}

void unsqueeze(Step& step) {
  const Shape axes = step.list("axes", 1);
  Shape shape = step.shape();
  for (const std::int64_t axis : axes_in(step.rank() + std::ssize(axes), axes))
    shape.insert(shape.begin() + axis, 1);
  step.give_view(shape);
}

void give_numbers(Step& step, Shape shape, Element element, const Numbers& numbers) {
  step.give(0, std::move(shape), element);
  step.outputs.at(0)->values = numbers;
}

void constant(Step& step) {
  require(step.attributes.size() == 1);
  const auto& [name, value] = *step.attributes.begin();
  if (const std::optional<Tensor>& tensor = value->tensor) {
    step.give(0, tensor->shape.value(), tensor->element);
    step.outputs.at(0)->values = tensor->values;
    return;
  }
  const bool is_list = name.ends_with('s');
  require(is_list || value->numbers.size() == 1, "it holds no numbers");
  give_numbers(step, is_list ? Shape{std::ssize(value->numbers)} : Shape{},
               name.starts_with("value_int") ? Element::kI64 : Element::kF32, value->numbers);
}

void shape_itself(Step& step) {
  const auto bound = [&](const char* name, std::int64_t otherwise) {
    const std::int64_t given = step.integer(name, otherwise);
    return std::clamp<std::int64_t>(given < 0 ? given + step.rank() : given, 0, step.rank());
  };
  const std::int64_t start = bound("start", 0);
  const Numbers extents(step.shape().begin() + start,
                        step.shape().begin() + std::max(start, bound("end", step.rank())));
  give_numbers(step, {std::ssize(extents)}, Element::kI64, extents);
}

void size_itself(Step& step) {
  give_numbers(step, {}, Element::kI64, {static_cast<Number>(element_count(step.shape()))});
}

void constant_of_shape(Step& step) {
  Tensor value{Element::kF32, Shape{}, Numbers{0}};
  if (step.has("value")) value = step.attributes.at("value")->tensor.value_or(value);
  step.give(0, wholes(step.values(0)), value.element);
  if (const auto number = value.scalar()) step.fold(0, [&](const Shape&) { return *number; });
}

void range(Step& step) {
  const Number start = step.values(0).at(0);
  const Number delta = step.has_input(2) ? step.values(2).at(0) : 1;
  step.give(0,
            {std::max<std::int64_t>(0, whole(std::ceil((step.values(1).at(0) - start) / delta)))});
  step.fold(0, [&](const Shape& position) { return start + delta * position[0]; });
}

// Older exporters write arange as NonZero of ones.
void non_zero(Step& step) {
  const Numbers& values = step.values(0);
  Shape offsets;
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (values[i] != 0) offsets.push_back(i);
  }
  step.give(0, {step.rank(), std::ssize(offsets)}, Element::kI64);
  step.fold(0, [&](const Shape& position) {
    const std::int64_t stride = extent_of(step.shape(), position[0] + 1, step.rank());
    return offsets[position[1]] / stride % step.shape()[position[0]];
  });
}

void window_function(Step& step) { step.give(0, {whole(step.values(0).at(0))}, Element::kF32); }

void depends_on_data(Step&) {
  throw Obstacle("its shape depends on the values of the model's inputs");
}

}  // namespace

std::vector<Rule> view_rules() {
  return {{"Identity MemcpyFromHost MemcpyToHost", identity},
          {"Reshape", reshape},
          {"Flatten", flatten},
          {"Squeeze", squeeze},
          {"Unsqueeze", unsqueeze},
          {"Constant", constant},
          {"Shape", shape_itself},
          {"Size", size_itself},
          {"ConstantOfShape", constant_of_shape},
          {"Range", range},
          {"NonZero", non_zero},
          {"BlackmanWindow HammingWindow HannWindow", window_function},
          {"Compress NonMaxSuppression Unique", depends_on_data}};
}

}  // namespace tiletune::net
