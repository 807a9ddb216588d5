// Trades an image's channels for pixels, and back.
#include "kernels/ops/movement/movement.h"
#include "kernels/ops/movement/pixels_host.h"

namespace tiletune::movement {
namespace {

constexpr const char* kPixelsHeader = "kernels/ops/movement/pixels_host.h";

Definition shuffled(const Problem& problem, bool to_space) {
  const bool is_nhwc = problem.attrs.text("format") == "nhwc";
  const bool is_dcr = problem.attrs.text("mode") == "dcr";
  const std::size_t c = is_nhwc ? 3 : 1, h = is_nhwc ? 1 : 2, w = h + 1;
  const std::int64_t b = problem.attrs.integer("block");
  const std::int64_t channels = problem.shape()[c] / (to_space ? b * b : 1);  // of the wide image
  return [=, x = problem.shape()](std::size_t, Index at) {
    std::array<std::int64_t, 4> from{at[0]};
    if (to_space) {
      const std::int64_t pixel = at[h] % b * b + at[w] % b;
      from.at(c) = is_dcr ? pixel * channels + at[c] : at[c] * b * b + pixel;
      from.at(h) = at[h] / b;
      from.at(w) = at[w] / b;
    } else {
      const std::int64_t pixel = is_dcr ? at[c] / channels : at[c] % (b * b);
      from.at(c) = is_dcr ? at[c] % channels : at[c] / (b * b);
      from.at(h) = at[h] * b + pixel / b;
      from.at(w) = at[w] * b + pixel % b;
    }
    return Origin{0, position_in(x, [&](std::size_t axis) { return from.at(axis); })};
  };
}

std::vector<Parameter> pixel_attributes() {
  return {
      {.name = "block", .meaning = "side of a block of pixels", .most = 1024, .alias = "blocksize"},
      choice_of("mode", "order of the channels; crd is PyTorch's", {"dcr", "crd"}),
      choice_of("format", "order of the axes", {"nchw", "nhwc"})};
}

// Axis 2 is a side of the image in either format.
void read_pixels(const Task& task, Reading& reading) {
  const Shape x = shape_of(task.input(0)), y = shape_of(task.output());
  if (x.size() != 4 || y.size() != 4 || task.input(0).is_blocked())
    throw inexact("Input Shapes", "they are not those of plain images");
  reading.set("block", std::max(x[2] / y[2], y[2] / x[2]));
  reading.set("format", x[1] * y[2] == y[1] * x[2] ? "nhwc" : "nchw");
}

}  // namespace

Op depth_to_space() {
  return make_op(
      {.name = "depth_to_space",
       .summary = "Spreads an image's channels over blocks of pixels",
       .attributes = pixel_attributes(),
       .profiler_types = {{"DepthToSpace", "t", {"mode=dcr"}, read_pixels}},
       .examples = {{"2x12x5x19", "f16", "block=2;mode=crd"}}},
      {host(kPixelsHeader, "describe_depth_to_space", operators::describe_depth_to_space),
       [](const Problem& problem) { return shuffled(problem, true); }});
}

Op space_to_depth() {
  return make_op(
      {.name = "space_to_depth",
       .summary = "Gathers blocks of an image's pixels into channels",
       .attributes = pixel_attributes(),
       .profiler_types = {{"SpaceToDepth", "t", {}, read_pixels}},
       .examples = {{"2x6x10x19", "f32", "block=2;format=nhwc"}}},
      {host(kPixelsHeader, "describe_space_to_depth", operators::describe_space_to_depth),
       [](const Problem& problem) { return shuffled(problem, false); }});
}

}  // namespace tiletune::movement
