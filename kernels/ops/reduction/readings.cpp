#include "kernels/ops/reduction/readings.h"

#include <algorithm>
#include <numeric>

#include "base/arithmetic.h"

namespace tiletune::rowwise {
namespace {

using Axes = std::vector<std::int64_t>;

// A matrix of M x N is stored as N/16 x M/16 x 16 x 16, where the last is of N.
bool is_fractal(const Task::Operand& x) { return x.format == "FRACTAL_NZ" && x.shape.size() >= 4; }
Axes axes_of_fractal_row(const Task::Operand& x) {
  return {std::ssize(x.shape) - 4, std::ssize(x.shape) - 1};
}

// Empty unless it is stored in blocks of channels.
Axes axes_of_channel_blocks(const Task::Operand& x) {
  if (x.format == "NC1HWC0" && x.shape.size() == 5) return {1, 4};
  if (x.format == "NDC1HWC0" && x.shape.size() == 6) return {2, 5};
  return {};
}

Axes all_axes_but(const Shape& shape, const Axes& kept = {}) {
  Axes axes(std::max<std::size_t>(shape.size(), 1));
  std::iota(axes.begin(), axes.end(), 0);
  std::erase_if(axes, [&](std::int64_t axis) { return std::ranges::count(kept, axis) != 0; });
  return axes;
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

std::int64_t elements_along(const Shape& shape, const Axes& axes) {
  std::int64_t count = 1;
  for (const std::int64_t axis : axes) count *= shape[axis];
  return count;
}

// The tensors of full size are walked together, so they must be stored alike.
void require_one_format(const Reading& reading) {
  const Task::Operand& x = reading.inputs.at(0);
  for (const auto* side : {&reading.inputs, &reading.outputs}) {
    for (const Task::Operand& one : *side) {
      if (one.elements() == x.elements() && (one.is_blocked() || x.is_blocked()) &&
          one.format != x.format)
        throw inexact("Formats", fmt::format("it mixes {} and {}", x.format, one.format));
    }
  }
}

InputError unknown_blocks(const Task::Operand& x) {
  return inexact("Formats", fmt::format("{} is a blocked format, and its axes cannot be told in it",
                                        x.format));
}

// Every set of axes whose loss makes y of x, those with the later axes first. `listed` is how many
// the call named, or 0. Axes of extent 1 are left out, unless no other is lost.
std::vector<Axes> ways_to_reduce(const Shape& x, const Shape& y, std::int64_t listed) {
  constexpr std::size_t kMostRank = 12;
  if (x.size() > kMostRank) throw inexact("Input Shapes", "it has too many axes");
  if (element_count(x) == element_count(y)) {
    const auto one = std::ranges::find(x, 1);
    return one == x.end() ? std::vector<Axes>{} : std::vector<Axes>(1, {one - x.begin()});
  }
  std::vector<Axes> ways;
  for (unsigned lost = 1U << x.size(); lost-- > 1;) {
    Axes axes;
    Shape rest = x;
    for (std::size_t axis = 0; axis < x.size(); ++axis) {
      if ((lost >> axis & 1) == 0) continue;
      axes.push_back(i64(axis));
      rest[axis] = 1;
    }
    const bool fits = x.size() == y.size() ? rest == y : without_ones(rest) == without_ones(y);
    const bool has_one = std::ranges::any_of(axes, [&](std::int64_t a) { return x[a] == 1; });
    if (fits && !has_one && (listed == 0 || std::ssize(axes) <= listed)) ways.push_back(axes);
  }
  return ways;
}

std::vector<Axes> ways_to_reduce_fractal(const Task::Operand& x, const Task::Operand& y) {
  const std::int64_t rows = std::ssize(x.shape) - 4;
  Shape matrices(x.shape.begin(), x.shape.end() - 4);
  matrices.push_back(x.shape[rows + 1] * x.shape[rows + 2]);
  matrices.push_back(x.shape[rows] * x.shape[rows + 3]);
  std::vector<Axes> ways;
  for (const Axes& logical : ways_to_reduce(matrices, y.shape, 0)) {
    if (logical.back() < rows) continue;  // the result would still be in blocks
    Axes& stored = ways.emplace_back();
    for (const std::int64_t axis : logical) {
      const Axes parts = axis < rows    ? Axes{axis}
                         : axis == rows ? Axes{rows + 1, rows + 2}
                                        : axes_of_fractal_row(x);
      stored.insert(stored.end(), parts.begin(), parts.end());
    }
    std::ranges::sort(stored);
  }
  return ways;
}

// Only axes outside the blocks may be lost if the result is in blocks too.
bool keeps_blocks(const Task::Operand& x, const Axes& lost) {
  if (is_fractal(x)) return lost.back() < std::ssize(x.shape) - 4;
  const Axes channels = axes_of_channel_blocks(x);
  return !channels.empty() && std::ranges::find_first_of(lost, channels) == lost.end();
}

}  // namespace

void read_reduction(const Task& task, Reading& reading) {
  const Task::Operand &x = task.input(0), &y = task.output();
  std::vector<Axes> ways;
  if (y.elements() == 1) {
    ways = {all_axes_but(x.shape)};
  } else if (!x.is_blocked() && !y.is_blocked()) {
    ways = ways_to_reduce(x.shape, y.shape, has_input(task, 1) ? task.input(1).elements() : 0);
  } else if (is_fractal(x) && !y.is_blocked()) {
    ways = ways_to_reduce_fractal(x, y);
  } else {
    if (x.format == y.format) ways = ways_to_reduce(x.shape, y.shape, 0);
    std::erase_if(ways, [&](const Axes& lost) { return !keeps_blocks(x, lost); });
    if (ways.empty()) throw unknown_blocks(x.is_blocked() ? x : y);
  }
  if (ways.empty()) throw inexact("Output Shapes", "no axes of its input reduce to it");
  reading.set("axes", ways[0]);
  if (ways.size() > 1) reading.assumed.emplace_back("axes");
  if (x.is_blocked() && !y.is_blocked()) reading.assumed.emplace_back("no padding");
  if (x.shape.size() == y.shape.size() && x.shape.size() > 1) reading.set("keepdims", 1);
}

void read_last_axis(const Task& /*task*/, Reading& reading) {
  require_one_format(reading);
  const Task::Operand& x = reading.inputs[0];
  if (x.is_blocked() && !is_fractal(x)) throw unknown_blocks(x);
  reading.assume("axes", x.is_blocked() ? axes_of_fractal_row(x) : Axes{-1});
  if (x.is_blocked()) reading.assumed.emplace_back("no padding");
}

void read_row_axes(Reading& reading, std::int64_t length) {
  require_one_format(reading);
  const Task::Operand& x = reading.inputs[0];
  if (x.is_blocked()) {
    if (!is_fractal(x)) throw unknown_blocks(x);
    if (elements_along(x.shape, axes_of_fractal_row(x)) != length)
      throw inexact("Formats", "its rows are padded, or span more than the last axis");
    return reading.set("axes", axes_of_fractal_row(x));
  }
  Axes axes;
  for (std::int64_t axis = std::ssize(x.shape); axis-- > 0;) {
    axes.insert(axes.begin(), axis);
    if (elements_along(x.shape, axes) == length) return reading.set("axes", axes);
  }
  throw inexact("Input Shapes", "gamma does not span the axes that it normalises");
}

void read_channel_axes(Reading& reading, std::int64_t channels, UsualChannels usual) {
  require_one_format(reading);
  const Task::Operand& x = reading.inputs[0];
  if (x.shape.size() < 2) throw inexact("Input Shapes", "it has no axis beside the channels");
  const Axes second{1}, last{std::ssize(x.shape) - 1};
  const bool is_named = x.format.starts_with("NC") || x.format.ends_with('C');
  const bool last_first = is_named ? x.format.ends_with('C') : usual == UsualChannels::kLast;
  std::vector<Axes> places = last_first ? std::vector{last, second} : std::vector{second, last};
  if (x.is_blocked()) places = {is_fractal(x) ? axes_of_fractal_row(x) : axes_of_channel_blocks(x)};
  if (places[0].empty()) throw unknown_blocks(x);
  std::erase_if(places, [&](const Axes& one) { return elements_along(x.shape, one) != channels; });
  if (places.empty())
    throw inexact("Input Shapes", fmt::format("no axis holds just its {} channels", channels));
  reading.set("axes", all_axes_but(x.shape, places[0]));
  if (!is_named && places.front() != places.back()) reading.assumed.emplace_back("axes");
}

void require_plain(const Reading& reading) {
  for (const auto* side : {&reading.inputs, &reading.outputs}) {
    const auto blocked = std::ranges::find_if(*side, &Task::Operand::is_blocked);
    if (blocked != side->end()) throw unknown_blocks(*blocked);
  }
}

bool has_input(const Task& task, std::size_t index) {
  return index < task.inputs.size() && !task.inputs[index].is_absent();
}

bool has_output(const Task& task, std::size_t index) {
  return index < task.outputs.size() && !task.outputs[index].is_absent() &&
         !task.outputs[index].shape.empty() && task.outputs[index].elements() != 0;
}

void read_presence(const Task& task, Reading& reading, const std::string& input,
                   std::size_t index) {
  reading.set("has_" + input, has_input(task, index) ? 1 : 0);
}

std::vector<Task::Operand> picked(const std::vector<Task::Operand>& operands,
                                  const std::vector<std::size_t>& order) {
  std::vector<Task::Operand> chosen;
  for (const std::size_t index : order) {
    if (index >= operands.size()) throw inexact("Shapes", "an operand or a result is missing");
    if (!operands[index].is_absent()) chosen.push_back(operands[index]);
  }
  return chosen;
}

}  // namespace tiletune::rowwise
