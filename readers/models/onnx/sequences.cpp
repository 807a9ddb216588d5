// A sequence is a list of tensors that the trace knows, so only splitting and joining are work.
#include <algorithm>

#include "base/arithmetic.h"
#include "readers/models/onnx/trace.h"

namespace tiletune::net {
namespace {

using Items = std::vector<Tensor*>;

constexpr std::int64_t kMostItems = 1024;
constexpr const char* kTooManyItems = "its sequence has more than 1,024 tensors";

const Items& items_in(const Step& step) {
  require(step.input(0).items.has_value(), "the tensors of its sequence are unknown");
  return *step.input(0).items;
}

Tensor* sequence_of(Items items, Trace& trace) {
  require(std::ssize(items) <= kMostItems, kTooManyItems);
  require(std::ranges::count(items, nullptr) == 0);
  return trace.add({.why_unknown = "an input is a sequence", .items = std::move(items)});
}

Items run_as(Step step, const char* type, Items inputs, std::size_t outputs, Trace& trace) {
  step.type = type;
  step.inputs = std::move(inputs);
  return trace.run(std::move(step), outputs);
}

Tensor* split_to_sequence(const Step& step, Trace& trace) {
  const std::int64_t axis = axis_in(step.rank(), step.integer("axis", 0));
  const std::int64_t extent = step.shape()[axis];
  Shape sizes = step.list("split", 1, {1});
  if (!step.has_input(1) || step.rank(1) == 0) {
    const std::int64_t size = sizes.at(0);
    require(size > 0 && extent > 0);
    require(ceil_div(extent, size) <= kMostItems, kTooManyItems);
    sizes.assign(ceil_div(extent, size), size);
    sizes.back() = (extent - 1) % size + 1;
  }
  Items items =
      run_as(step, "Split", {step.inputs[0], trace.add_integers({std::ssize(sizes)}, sizes)},
             sizes.size(), trace);
  for (Tensor*& item : items) {
    if (!step.has_input(1) && step.integer("keepdims", 1) == 0)
      item = run_as(step, "Squeeze", {item, trace.add_integers({1}, {axis})}, 1, trace)[0];
  }
  return sequence_of(items, trace);
}

Tensor* concat_from_sequence(const Step& step, Trace& trace) {
  Items items = items_in(step);
  Tensor* const axis = trace.add_integers({1}, {step.integer("axis", 0)});
  for (Tensor*& item : items) {
    if (step.integer("new_axis", 0) != 0)
      item = run_as(step, "Unsqueeze", {item, axis}, 1, trace)[0];
  }
  return run_as(step, "Concat", items, 1, trace)[0];
}

Tensor* changed_sequence(const Step& step, Trace& trace) {
  Items items = items_in(step);
  const std::int64_t size = std::ssize(items);
  if (step.type == "SequenceErase") {
    items.erase(items.begin() + axis_in(size, step.list("position", 1, {-1}).at(0)));
  } else {
    const std::int64_t at = step.list("position", 2, {size}).at(0);
    items.insert(items.begin() + (at == size ? at : axis_in(size, at)), step.inputs.at(1));
  }
  return sequence_of(items, trace);
}

}  // namespace

Tensor* sequence_result(const Step& step, Trace& trace) {
  const std::string& type = step.type;
  if (type == "SequenceEmpty" || type == "SequenceConstruct")
    return sequence_of(step.inputs, trace);
  if (type == "SequenceInsert" || type == "SequenceErase") return changed_sequence(step, trace);
  if (type == "SequenceLength") return trace.add_integers({}, {std::ssize(items_in(step))});
  if (type == "SequenceAt")
    return items_in(step)[axis_in(std::ssize(items_in(step)), whole(step.values(1).at(0)))];
  if (type == "SplitToSequence") return split_to_sequence(step, trace);
  if (type == "ConcatFromSequence") return concat_from_sequence(step, trace);
  if (type == "Identity" && step.input(0).items) return step.inputs[0];
  return nullptr;
}

}  // namespace tiletune::net
