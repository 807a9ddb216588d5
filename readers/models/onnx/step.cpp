#include "readers/models/onnx/step.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.h"

namespace tiletune::net {
namespace {

constexpr std::int64_t kMostWhole = std::int64_t{1} << 50;

Number rounded_to(Element element, Number value) {
  if (element == Element::kBool) return value != 0 ? 1 : 0;
  if (element == Element::kF64) return static_cast<double>(value);
  return is_float(element) ? static_cast<float>(value) : std::trunc(value);
}

}  // namespace

const Shape& known_shape(const Tensor& tensor) {
  if (!tensor.shape) throw Obstacle("its shapes are unknown, since " + tensor.why_unknown);
  return *tensor.shape;
}

std::string obstacle_to(const std::function<void()>& work) {
  try {
    work();
  } catch (const Obstacle& obstacle) {
    return obstacle.what();
  } catch (const std::out_of_range&) {
    return "it lacks an input, an attribute or an axis that it needs";
  }
  return "";
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw Obstacle(otherwise);
}

bool Step::has_input(std::size_t index) const {
  return index < inputs.size() && inputs[index] != nullptr;
}

const Tensor& Step::input(std::size_t index) const {
  require(has_input(index), "it lacks an input");
  return *inputs[index];
}

const Shape& Step::shape(std::size_t index) const { return known_shape(input(index)); }
const Shape& Step::result_shape() const { return known_shape(*outputs.at(0)); }

const Numbers& Step::values(std::size_t index) const {
  const Tensor& tensor = input(index);
  known_shape(tensor);
  require(tensor.values.has_value(),
          tensor.is_constant ? "its shape depends on a constant that is external or not folded"
                             : "its shape depends on the values of the model's inputs");
  return *tensor.values;
}

Number Step::number(const std::string& name, Number otherwise) const {
  return has(name) ? attributes.at(name)->numbers.at(0) : otherwise;
}

std::int64_t Step::integer(const std::string& name, std::int64_t otherwise) const {
  return whole(number(name, otherwise));
}

std::string Step::text(const std::string& name, const std::string& otherwise) const {
  return has(name) ? attributes.at(name)->text : otherwise;
}

Shape Step::integers(const std::string& name, Shape otherwise) const {
  return has(name) ? wholes(attributes.at(name)->numbers) : std::move(otherwise);
}

Shape Step::list(const std::string& name, std::size_t index, Shape otherwise) const {
  return has_input(index) ? wholes(values(index)) : integers(name, std::move(otherwise));
}

void Step::give(std::size_t index, Shape made, std::optional<Element> element) {
  require(is_sound(made), "its result would have a negative extent, or pass the limits on shapes");
  if (index >= outputs.size()) return;
  outputs[index]->element = element ? *element : input(0).element;
  outputs[index]->shape = std::move(made);
}

void Step::fold(std::size_t index, const std::function<Number(const Shape&)>& value_at) {
  if (index >= outputs.size()) return;
  Tensor& made = *outputs[index];
  const Shape& extents = known_shape(made);
  const std::int64_t count = element_count(extents);
  if (count > most_folded) return;
  Numbers numbers;
  for (Shape position(extents.size()); std::ssize(numbers) < count;) {
    numbers.push_back(rounded_to(made.element, value_at(position)));
    for (std::size_t axis = extents.size(); axis-- > 0 && ++position[axis] == extents[axis];)
      position[axis] = 0;
  }
  made.values = std::move(numbers);
}

void Step::give_view(Shape made) {
  give(0, std::move(made));
  if (element_count(result_shape()) != element_count(shape())) {
    const std::string wanted = to_string(result_shape());
    outputs[0]->shape.reset();
    throw Obstacle(fmt::format("{} cannot be reshaped to {}", to_string(shape()), wanted));
  }
  outputs[0]->values = input(0).values;
  is_view = true;
}

std::int64_t whole(Number number) {
  if (std::isnan(number)) return 0;
  return static_cast<std::int64_t>(std::clamp<Number>(number, -kMostWhole, kMostWhole));
}

Shape wholes(const Numbers& numbers) {
  Shape list(numbers.size());
  std::ranges::transform(numbers, list.begin(), whole);
  return list;
}

std::int64_t times(std::int64_t a, std::int64_t b) {
  const auto product = checked_product(a, b);
  require(product && *product <= kMostWhole && *product >= -kMostWhole, "its sizes overflow");
  return *product;
}

std::int64_t axis_in(std::int64_t rank, std::int64_t axis) {
  require(axis >= -rank && axis < rank, "it names an axis that its input lacks");
  return axis < 0 ? axis + rank : axis;
}

Shape axes_in(std::int64_t rank, Shape axes) {
  for (std::int64_t& axis : axes) axis = axis_in(rank, axis);
  std::ranges::sort(axes);
  require(std::ranges::adjacent_find(axes) == axes.end(), "it names an axis twice");
  return axes;
}

Shape axes_from(std::int64_t first, std::int64_t rank) {
  Shape axes(std::max<std::int64_t>(rank - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

std::int64_t extent_of(const Shape& shape, std::int64_t first, std::int64_t end) {
  std::int64_t extent = 1;
  for (std::int64_t axis = first; axis < end; ++axis) extent = times(extent, shape.at(axis));
  return extent;
}

Shape with_ones_at(Shape shape, const Shape& axes) {
  for (const std::int64_t axis : axes) shape.at(axis) = 1;
  return shape;
}

Shape broadcast(Shape a, Shape b) {
  if (a.size() < b.size()) std::swap(a, b);
  Shape both = a;
  for (std::size_t i = 0; i < b.size(); ++i) {
    std::int64_t& extent = both[a.size() - b.size() + i];
    if (extent != b[i] && extent != 1 && b[i] != 1)
      throw Obstacle(fmt::format("{} and {} do not broadcast", to_string(a), to_string(b)));
    if (extent == 1) extent = b[i];
  }
  return both;
}

Number value_in(const Tensor& tensor, const Shape& position) {
  const Shape& shape = tensor.shape.value();
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::int64_t at = shape[i] == 1 ? 0 : position.at(position.size() - shape.size() + i);
    require(at >= 0 && at < shape[i], "an index is out of range");
    offset = offset * shape[i] + at;
  }
  return tensor.values.value().at(offset);
}

}  // namespace tiletune::net
