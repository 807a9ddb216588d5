// One node as it runs: with its tensors, and with the means that shape rules need.
#pragma once

#include <functional>
#include <stdexcept>

#include "readers/models/onnx/model.h"

namespace tiletune::net {

// Why a step has no shapes or is not tuned. It stops no other step. So does the std::out_of_range
// from at(), with which rules read whatever a damaged model may lack.
struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs the work, and returns what stopped it, if anything did.
std::string obstacle_to(const std::function<void()>& work);

// Throws an Obstacle unless it holds.
void require(bool holds, const char* otherwise = "its inputs and attributes do not fit together");

const Shape& known_shape(const Tensor& tensor);  // or an Obstacle

struct Step {
  // All of these throw an Obstacle for what is absent or unknown.
  [[nodiscard]] bool has_input(std::size_t index) const;
  [[nodiscard]] const Tensor& input(std::size_t index) const;
  [[nodiscard]] const Shape& shape(std::size_t index = 0) const;
  [[nodiscard]] std::int64_t rank(std::size_t index = 0) const { return std::ssize(shape(index)); }
  [[nodiscard]] const Numbers& values(std::size_t index) const;
  [[nodiscard]] const Shape& result_shape() const;

  [[nodiscard]] bool has(const std::string& name) const { return attributes.contains(name); }
  [[nodiscard]] Number number(const std::string& name, Number otherwise) const;
  [[nodiscard]] std::int64_t integer(const std::string& name, std::int64_t otherwise) const;
  [[nodiscard]] std::string text(const std::string& name, const std::string& otherwise = "") const;
  [[nodiscard]] Shape integers(const std::string& name, Shape otherwise = {}) const;
  // A list that older opsets have as an attribute, and newer ones as an input.
  [[nodiscard]] Shape list(const std::string& name, std::size_t index, Shape otherwise = {}) const;

  // Describes an output, if the node has it. Its type is that of the first input unless given.
  void give(std::size_t index, Shape made, std::optional<Element> element = {});
  // Works out its values too, if the inputs have values and it is small.
  void fold(std::size_t index, const std::function<Number(const Shape& position)>& value_at);
  // The one output is the first input's elements, as they lie.
  void give_view(Shape made);

  std::string type;
  bool is_contrib = false;
  std::int64_t opset = 0;
  std::map<std::string, const Attribute*> attributes{};
  std::vector<Tensor*> inputs{};  // an absent one is null
  std::vector<Tensor*> outputs{};
  std::int64_t most_folded = -1;  // elements of a result; negative if an input has no values

  // What the rule found, for those who come later.
  std::map<std::string, Shape> resolved{};  // such as "axes", counted from the front
  Numbers scales{};                         // of a resize, for each axis
  Number eps = 0;
  bool is_view = false;
  std::string failure{};

  std::size_t order = 0;
  std::int64_t calls = 1;
  std::int64_t nodes = 1;  // that launch work, if it stands for a chain
  bool is_absorbed = false;
  std::vector<std::string> assumed{};
};

// Cut to ±2^50, so that sums of a few do not overflow.
std::int64_t whole(Number number);
Shape wholes(const Numbers& numbers);
// Throws an Obstacle past 2^50.
std::int64_t times(std::int64_t a, std::int64_t b);

// From the front. Both throw an Obstacle if there is no such axis.
std::int64_t axis_in(std::int64_t rank, std::int64_t axis);
Shape axes_in(std::int64_t rank, Shape axes);  // sorted
Shape axes_from(std::int64_t first, std::int64_t rank);
// Of the axes from `first` to before `end`.
std::int64_t extent_of(const Shape& shape, std::int64_t first, std::int64_t end);
Shape with_ones_at(Shape shape, const Shape& axes);

// NumPy's rule. Throws an Obstacle.
Shape broadcast(Shape a, Shape b);
// The tensor may be broadcast to the position's shape.
Number value_in(const Tensor& tensor, const Shape& position);

}  // namespace tiletune::net
