#include "readers/models/onnx/offers.h"

#include <fmt/format.h>

#include <cmath>

namespace tiletune::net {

Offer Offer::with(std::string_view attribute, std::string_view text) const {
  Offer more = *this;
  more.attrs.push_back(fmt::format("{}={}", attribute, text));
  return more;
}

Offer Offer::with(std::string_view attribute, Number number) const {
  return with(attribute, number_text(number));
}

Offer Offer::with(std::string_view attribute, const Shape& list) const {
  return with(attribute, fmt::to_string(fmt::join(list, ":")));
}

TensorType type_of(const Tensor& tensor) {
  const Shape& shape = known_shape(tensor);
  const std::optional<DType> dtype = dtype_of(tensor.element);
  if (!dtype) {
    throw Obstacle(fmt::format("no op takes its type (ONNX's number {})",
                               static_cast<std::int32_t>(tensor.element)));
  }
  return {shape.empty() ? Shape{1} : shape, *dtype};
}

TensorType operand(const Step& step, std::size_t index) { return type_of(step.input(index)); }

std::vector<TensorType> operands(const Step& step) {
  std::vector<TensorType> all;
  for (const Tensor* one : step.inputs) {
    if (one != nullptr) all.push_back(type_of(*one));
  }
  return all;
}

std::string number_text(Number number) {
  return number == whole(number) ? fmt::to_string(whole(number))
                                 : fmt::to_string(static_cast<float>(number));
}

}  // namespace tiletune::net
