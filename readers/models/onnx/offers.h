// The problems that would do a step's work. problems.h takes the first that an op really does.
#pragma once

#include "readers/models/onnx/step.h"

namespace tiletune::net {

struct Offer {
  Offer with(std::string_view attribute, std::string_view text) const;
  Offer with(std::string_view attribute, Number number) const;
  Offer with(std::string_view attribute, const Shape& list) const;

  std::string op;  // as users type it, so without _op
  std::vector<TensorType> inputs;
  std::vector<std::string> attrs{};     // KEY=VALUE
  std::vector<std::size_t> results{0};  // those of the step's outputs that it gives
  std::vector<std::string> assumed{};
  bool names_first_input_only = false;  // the op works the others out
};
using Offers = std::vector<Offer>;

// Each is empty for a step of another family, and throws an Obstacle if no op fits the attributes.
Offers elementwise_offers(const Step& step);
Offers row_offers(const Step& step);
Offers movement_offers(const Step& step);
Offers image_offers(const Step& step);

// These throw an Obstacle for a tensor of unknown shape or type.
TensorType type_of(const Tensor& tensor);
TensorType operand(const Step& step, std::size_t index = 0);
std::vector<TensorType> operands(const Step& step);  // all that are present

// The shortest text that gives its f32 back.
std::string number_text(Number number);

}  // namespace tiletune::net
