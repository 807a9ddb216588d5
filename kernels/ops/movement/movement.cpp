#include "kernels/ops/movement/movement.h"

namespace tiletune {
namespace movement {

Parameter axis_attribute(std::string meaning, std::optional<Value> fallback) {
  return {.name = "axis",
          .meaning = std::move(meaning),
          .least = -i64(kMaxRank),
          .most = kMaxRank - 1,
          .fallback = std::move(fallback),
          .alias = "dim"};
}

std::size_t axis_in(const Problem& problem, std::size_t rank) {
  return (problem.attrs.integer("axis") + rank) % rank;
}

Shape list_or(const Problem& problem, std::string_view attribute, std::int64_t otherwise) {
  Shape list = list_in(problem, attribute);
  list.resize(problem.shape().size(), otherwise);
  return list;
}

Shape shape_of(const Task::Operand& operand) {
  if (operand.elements() == 0) throw inexact("Shapes", "a tensor is empty");
  return operand.shape.empty() ? Shape{1} : operand.shape;
}

void require_one_format(const Reading& reading) {
  std::vector<Task::Operand> all = reading.inputs;
  all.insert(all.end(), reading.outputs.begin(), reading.outputs.end());
  const auto is_like_first = [&](const Task::Operand& one) { return one.format == all[0].format; };
  if (std::ranges::any_of(all, &Task::Operand::is_blocked) &&
      !std::ranges::all_of(all, is_like_first))
    throw inexact("Formats", "it also converts to or from a blocked format");
}

void choose(Reading& reading, std::string_view attribute, const Shape& choices) {
  if (choices.empty()) throw inexact("Output Shapes", fmt::format("no {} gives them", attribute));
  if (choices.size() == 1) return reading.set(attribute, choices[0]);
  reading.assume(attribute, choices[0]);
}

}  // namespace movement

std::vector<Op> movement_ops() {
  return {movement::copy(),
          movement::transpose(),
          movement::trans_data(),
          movement::slice(),
          movement::slice_grad(),
          movement::pad(),
          movement::concat(),
          movement::stack(),
          movement::split(),
          movement::unstack(),
          movement::broadcast_to(),
          movement::tile(),
          movement::repeat_interleave(),
          movement::flip(),
          movement::roll(),
          movement::depth_to_space(),
          movement::space_to_depth(),
          movement::as_strided()};
}

}  // namespace tiletune
