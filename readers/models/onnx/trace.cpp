#include "readers/models/onnx/trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

constexpr std::int64_t kMostFolded = 4096;  // elements of one constant
// Past this many in all, only constants as small as a shape are worked out.
constexpr std::int64_t kMostFoldedInAll = 1 << 19;

bool gives_constants(const Step& step) {
  if (step.type == "Shape" || step.type == "Size" || step.type == "Constant") return true;
  if (step.type.starts_with("Random") || step.type == "Bernoulli") return false;
  return !step.inputs.empty() && std::ranges::all_of(step.inputs, [](const Tensor* one) {
    return one == nullptr || one->is_constant;
  });
}

bool has_all_values(const Step& step) {
  const auto is_known = [](const Tensor* one) { return one == nullptr || one->values; };
  if (step.type == "CastLike") return step.has_input(0) && is_known(step.inputs[0]);
  return std::ranges::all_of(step.inputs, is_known);
}

// The first cause, however far back it lies.
std::string why_no_shape(const Step& step) {
  for (const Tensor* one : step.inputs) {
    if (one != nullptr && !one->shape && !one->why_unknown.empty()) return one->why_unknown;
  }
  return fmt::format("those of an earlier {} are ({})", step.type,
                     step.failure.empty() ? "no rule covers that output" : step.failure);
}

void count_reader(Tensor* tensor) {
  if (tensor == nullptr) return;
  ++tensor->readers;
  for (Tensor* item : tensor->items.value_or(std::vector<Tensor*>{})) ++item->readers;
}

}  // namespace

Element Trace::retyped(Element element) const {
  return is_usual_float(element) && float_type_ ? element_of(*float_type_) : element;
}

Tensor* Trace::add(Tensor tensor) {
  tensor.element = retyped(tensor.element);
  tensor.maker = nullptr;
  return &tensors_.emplace_back(std::move(tensor));
}

Tensor* Trace::add_integers(Shape shape, const Shape& numbers) {
  return add({Element::kI64, std::move(shape), Numbers(numbers.begin(), numbers.end()), true});
}

Step& Trace::append(Step step, std::size_t results) {
  step.order = steps_.size();
  Step& added = steps_.emplace_back(std::move(step));
  while (added.outputs.size() < results) added.outputs.emplace_back(add({}))->maker = &added;
  return added;
}

std::vector<Tensor*> Trace::run(Step given, std::size_t results) {
  Step& step = append(std::move(given), results);
  const std::int64_t most =
      folded_numbers_ < kMostFoldedInAll ? kMostFolded : 2 * std::int64_t{kMaxRank};
  if (has_all_values(step)) step.most_folded = most;
  if (step.failure.empty()) step.failure = obstacle_to([&] { apply_rule(step); });
  const bool is_constant = gives_constants(step);
  for (Tensor* made : step.outputs) {
    made->element = retyped(made->element);
    made->is_constant = is_constant;
    if (!made->shape) made->why_unknown = why_no_shape(step);
    if (made->values && std::ssize(*made->values) > most) made->values.reset();
    if (made->values) folded_numbers_ += std::ssize(*made->values);
  }
  std::vector<Tensor*> made = step.outputs;
  if (!step.failure.empty() || !step.has_input(0)) return made;
  if (step.type == "CastLike") step.type = "Cast";
  if (step.type == "Cast") step.is_view = made[0]->element == step.input(0).element;
  if (step.is_view && made[0]->shape == step.input(0).shape && !is_constant)
    made[0] = step.inputs[0];
  return made;
}

Tensor* Trace::join(const Tensor& made, std::vector<Tensor*> sources) {
  Step& step = append({.type = "Join", .inputs = std::move(sources), .is_view = true}, 1);
  *step.outputs[0] = {.element = made.element,
                      .shape = made.shape,
                      .why_unknown = made.why_unknown,
                      .items = made.items,
                      .maker = &step};
  return step.outputs[0];
}

std::vector<Step*> Trace::live_steps() {
  for (Tensor& tensor : tensors_) tensor.readers = 0;
  std::ranges::for_each(outputs, count_reader);
  std::vector<Step*> live;
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    const auto is_needed = [](const Tensor* one) { return one->readers != 0 && !one->is_constant; };
    if (std::ranges::none_of(step->outputs, is_needed)) continue;
    std::ranges::for_each(step->inputs, count_reader);
    live.push_back(&*step);
  }
  std::ranges::reverse(live);
  return live;
}

}  // namespace tiletune::net
