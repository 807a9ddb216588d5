// One run of a model, as a flat list of steps. Functions are inlined, and branches and loops are
// followed as far as constants decide them.
#pragma once

#include <deque>
#include <set>

#include "readers/models/onnx/dimensions.h"
#include "readers/models/onnx/step.h"

namespace tiletune::net {

// Steps and tensors point at each other, and steps at the model's attributes.
class Trace {
 public:
  explicit Trace(std::optional<DType> float_type) : float_type_(float_type) {}
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  Tensor* add(Tensor tensor);
  Tensor* add_integers(Shape shape, const Shape& numbers);
  // Applies the step's rule, unless it has failed already. Returns its outputs, or the input that
  // one is in all but name.
  std::vector<Tensor*> run(Step step, std::size_t outputs);
  // A tensor like `made` that needs the sources, but no work of its own.
  Tensor* join(const Tensor& made, std::vector<Tensor*> sources);

  // Those that the outputs need and that are not constant, in order. Counts the tensors' readers.
  std::vector<Step*> live_steps();

  [[nodiscard]] Element retyped(Element element) const;
  [[nodiscard]] const std::deque<Step>& steps() const { return steps_; }

  std::vector<Tensor*> outputs;
  std::set<std::string> guesses;  // about branches and loops, a sentence each

 private:
  Step& append(Step step, std::size_t results);

  std::optional<DType> float_type_;
  std::deque<Tensor> tensors_;
  std::deque<Step> steps_;
  std::int64_t folded_numbers_ = 0;
};

// Throws InputError past the limits on nesting and steps.
void trace_model(const Model& model, const Dimensions& dimensions, const std::string& path,
                 Trace& trace);

// The result of an op on sequences, or null for any other. Throws an Obstacle.
Tensor* sequence_result(const Step& step, Trace& trace);

}  // namespace tiletune::net
