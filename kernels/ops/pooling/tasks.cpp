#include "kernels/ops/pooling/tasks.h"

#include <cmath>

namespace tiletune::pooling {
namespace {

using windows::Direction;
using windows::Method;
using Pair = std::array<std::int64_t, 2>;

std::string format_of(const Task::Operand& image, const Habits& habits) {
  const std::string& given = image.format;
  if (given == "NC1HWC0" || given == "NDC1HWC0") return "nc1hwc0";
  if (image.is_blocked() || given == "HWCN")
    throw inexact("Formats", "no kernel pools or resizes " + given);
  if (given == "NHWC" || given == "NDHWC") return "nhwc";
  // Operators that only take channels last are given views, whose format means nothing.
  return given.starts_with("NC") && habits.plain_format == "nchw" ? "nchw" : habits.plain_format;
}

// Removes the height and the width.
Pair take_pixels(Shape& shape, const std::string& format) {
  const std::int64_t inner = format == "nchw" ? 2 : 3;
  if (std::ssize(shape) < inner) throw inexact("Input Shapes", "an image has too few axes");
  const auto at = shape.end() - inner;
  const Pair pixels{at[0], at[1]};
  shape.erase(at, at + 2);
  if (std::ranges::min(pixels) < 1) throw inexact("Input Shapes", "an image is empty");
  return pixels;
}

struct Window {
  std::int64_t kernel, stride, before, after;
};

// The stride that is nearest to the ratio of the sizes. A kernel that no mask gives away is the one
// that needs no padding, or else 3.
Window likely_window(std::int64_t from, std::int64_t to, std::int64_t known_kernel,
                     bool pads_evenly) {
  const std::int64_t nearest = (from + to / 2) / to;
  for (const std::int64_t stride :
       {to == 1 ? from : nearest, nearest - 1, nearest + 1, std::int64_t{1}, std::int64_t{2}}) {
    if (stride < 1) continue;
    const std::int64_t unpadded = from - (to - 1) * stride;
    const std::int64_t usual = unpadded >= std::max<std::int64_t>(stride, 2) || to == 1
                                   ? unpadded
                                   : std::max<std::int64_t>(stride, 3);
    const std::int64_t kernel = known_kernel != 0 ? known_kernel : usual;
    const std::int64_t padding = std::max<std::int64_t>(kernel - unpadded, 0);
    const std::int64_t after = padding - padding / 2;
    if (unpadded < 1 || unpadded - kernel >= stride || 2 * after > kernel) continue;
    return {kernel, stride, pads_evenly && stride > 1 ? after : padding / 2, after};
  }
  throw inexact("Output Shapes", fmt::format("no usual window pools {} to {}", from, to));
}

// The mask ends in the places of a window, and its words by sixteens.
Pair kernel_of(const Task::Operand& mask, Pair from) {
  if (mask.shape.size() < 5) throw inexact("Shapes", "its mask has too few axes");
  const std::int64_t places = mask.shape[mask.shape.size() - 3];
  const std::int64_t side = std::llround(std::sqrt(places));
  if (from[0] == 1) return {1, places};
  if (from[1] == 1) return {places, 1};
  if (side * side == places) return {side, side};
  throw inexact("Shapes", fmt::format("its mask is of a window of {}, which is no square", places));
}

void assume_window(Reading& reading, Pair from, Pair to, Pair kernel, const Habits& habits) {
  const Window down = likely_window(from[0], to[0], kernel[0], habits.pads_evenly);
  const Window across = likely_window(from[1], to[1], kernel[1], habits.pads_evenly);
  reading.assume("kernel", fmt::format("{}:{}", down.kernel, across.kernel));
  reading.assume("stride", fmt::format("{}:{}", down.stride, across.stride));
  reading.assume("pads",
                 fmt::format("{}:{}:{}:{}", down.before, across.before, down.after, across.after));
}

// PyTorch allocates a mask far larger than the operator fills, and a gradient's row shows that.
void shrink_mask(Task::Operand& mask, const Shape& dy) {
  Shape used = dy;
  std::copy(mask.shape.end() - 3, mask.shape.end(), used.end() - 3);
  if (element_count(used) <= mask.elements()) mask.shape = used;
}

void read_task(Method method, Direction direction, const Habits& habits, const Task& task,
               Reading& reading) {
  const bool goes_back = direction == Direction::kGradient, has_argmax = method == Method::kArgmax;
  const Task::Operand& given = reading.inputs.at(has_argmax && goes_back ? 1 : 0);
  const std::string format = format_of(given, habits);
  if (format_of(task.output(), habits) != format)
    throw inexact("Formats", "its result has another format");
  Shape read = given.shape, written = task.output().shape;
  Pair from = take_pixels(read, format), to = take_pixels(written, format);
  if (read != written)
    throw inexact("Output Shapes", "it changes another axis than the height and the width");
  reading.set("format", format);
  if (method > Method::kAverage || (method == Method::kAverage && goes_back))
    reading.set("size", Shape{to[0], to[1]});
  if (!habits.mode.empty()) reading.set("mode", habits.mode);
  if (method > Method::kAverage) return;
  if (goes_back) std::swap(from, to);
  Pair kernel{};
  if (has_argmax && format == "nc1hwc0") {
    kernel = kernel_of(goes_back ? task.input(2) : task.output(1), from);
    if (goes_back) shrink_mask(reading.inputs[2], given.shape);
    reading.assumed.emplace_back("the layout of the mask");
  } else if (has_argmax && !habits.pads_evenly) {
    throw inexact("Formats", "its indices count the channels too, as TensorFlow's do");
  }
  assume_window(reading, from, to, kernel, habits);
}

}  // namespace

std::vector<ProfilerType> types_of(Method method, Direction direction,
                                   const std::vector<std::pair<std::string, Habits>>& types) {
  std::vector<ProfilerType> all;
  all.reserve(types.size());
  for (const auto& [name, habits] : types)
    all.push_back({name, habits.inputs, habits.assumed,
                   std::bind_front(read_task, method, direction, habits)});
  return all;
}

}  // namespace tiletune::pooling
