// The dimensions that a model leaves open, and the user's values for them.
//
// A dimension goes by the model's name for it, or by its place: `image.0` is the first axis of the
// input `image`. A name that is arithmetic, such as "past + sequence", follows from its terms.
#pragma once

#include "readers/models/onnx/model.h"

namespace tiletune::net {

class Dimensions {
 public:
  // Throws InputError if one is missing or unknown, or if an input's shape is absurd.
  Dimensions(const Graph& graph, const std::map<std::string, std::int64_t>& given,
             const std::string& path);

  [[nodiscard]] const Tensor& input(const std::string& name) const { return inputs_.at(name); }
  // Empty unless all of it is known.
  [[nodiscard]] std::optional<Shape> shape_of(const Declaration& declared) const;

 private:
  [[nodiscard]] std::optional<std::int64_t> value_of(const std::string& name) const;
  Tensor close(const std::string& name, const Declaration& declared);

  std::map<std::string, std::int64_t> given_;  // as all names here, in a form that can be typed
  std::map<std::string, Tensor> inputs_;
  std::vector<std::string> open_;      // to be asked for, in the model's order
  std::vector<std::string> missing_;   // of those
  std::vector<std::string> examples_;  // of inputs that have a missing one: "ids is [batch, 128]"
  std::vector<std::string> accepted_;  // those, and the other names that --dim may have
};

}  // namespace tiletune::net
