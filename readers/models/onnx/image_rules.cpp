// Ops that slide a window over images or signals, or resample them.
#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

// Along one axis.
struct Window {
  Window(const Step& step, const Shape& kernel, std::size_t axis) {
    const auto entry = [&](const char* name, std::size_t index, std::int64_t otherwise) {
      const Shape list = step.integers(name);
      return list.empty() ? otherwise : list.at(index);
    };
    span = times(kernel.at(axis) - 1, entry("dilations", axis, 1)) + 1;
    stride = entry("strides", axis, 1);
    require(span > 0 && stride > 0);
    if (step.text("auto_pad") == "VALID") return;
    before = entry("pads", axis, 0);
    after = entry("pads", kernel.size() + axis, 0);
  }

  std::int64_t span;
  std::int64_t stride;
  std::int64_t before = 0;
  std::int64_t after = 0;
};

// The input's shape with the numbers of windows. Resolves the windows too.
Shape slide(Step& step, const Shape& kernel, std::size_t first_axis) {
  require(step.shape().size() == kernel.size() + 2);
  Shape shape = step.shape();
  step.resolved["kernel"] = kernel;
  const std::string automatic = step.text("auto_pad");
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    Window window(step, kernel, i);
    std::int64_t& extent = shape[first_axis + i];
    if (automatic.starts_with("SAME")) {
      const std::int64_t last_start = (ceil_div(extent, window.stride) - 1) * window.stride;
      const std::int64_t padding = std::max<std::int64_t>(last_start + window.span - extent, 0);
      window.before = automatic == "SAME_UPPER" ? padding / 2 : padding - padding / 2;
      window.after = padding - window.before;
    }
    const std::int64_t room = extent + window.before + window.after - window.span;
    const bool rounds_up = step.integer("ceil_mode", 0) != 0;
    const std::int64_t reach = room + (rounds_up ? window.stride - 1 : 0);
    require(reach >= 0, "its window is larger than its input");
    // No window may start in the padding at the end.
    const std::int64_t moves = reach / window.stride;
    extent = rounds_up && moves * window.stride >= extent + window.before ? moves : moves + 1;
    step.resolved["stride"].push_back(window.stride);
    step.resolved["before"].push_back(window.before);
    step.resolved["after"].push_back(window.after);
  }
  return shape;
}

Shape kernel_in(const Shape& weights, std::size_t first_axis) {
  require(weights.size() > 2);
  return {weights.begin() + first_axis, weights.end() - (2 - first_axis)};
}

void convolution(Step& step) {
  const bool is_linear = step.type == "QLinearConv";
  const Shape& weights = step.shape(is_linear ? 3 : 1);
  const bool is_nhwc = step.type == "NhwcConv";
  const bool has_channels_last = is_nhwc || step.integer("channels_last", 0) != 0;
  Shape shape = slide(step, kernel_in(weights, is_nhwc ? 1 : 2), has_channels_last ? 1 : 2);
  (has_channels_last ? shape.back() : shape[1]) = weights[0];
  step.give(0, shape,
            step.type == "ConvInteger" ? Element::kI32 : step.input(is_linear ? 7 : 0).element);
}

void transposed_convolution(Step& step) {
  const Shape kernel = kernel_in(step.shape(1), 2);
  const Shape extra = step.integers("output_padding", Shape(kernel.size(), 0));
  const Shape wanted = step.integers("output_shape");
  Shape shape = step.shape();
  shape.at(1) = times(step.shape(1)[1], step.integer("group", 1));
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const Window window(step, kernel, i);
    std::int64_t& extent = shape.at(2 + i);
    if (!wanted.empty()) {
      extent = wanted.at(wanted.size() - kernel.size() + i);
    } else if (step.text("auto_pad").starts_with("SAME")) {
      extent = times(extent, window.stride);
    } else {
      extent = times(extent - 1, window.stride) + window.span + extra.at(i) - window.before -
               window.after;
    }
  }
  step.give(0, shape);
}

void pool(Step& step) {
  const Shape shape =
      slide(step, step.integers("kernel_shape"), step.integer("channels_last", 0) != 0 ? 1 : 2);
  step.give(0, shape);
  step.give(1, shape, Element::kI64);
}

void unpool(Step& step) {
  const Shape kernel = step.integers("kernel_shape");
  Shape shape = step.shape();
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    const Window window(step, kernel, i);
    shape[2 + i] =
        times(shape.at(2 + i) - 1, window.stride) + window.span - window.before - window.after;
  }
  step.give(0, step.list("output_shape", 2, shape));
}

Numbers scales_of(const Step& step) {
  if (step.has("scales")) return step.attributes.at("scales")->numbers;
  return step.values(step.type == "Upsample" || step.opset < 11 ? 1 : 2);
}

void resize(Step& step) {
  const Shape axes = step.integers("axes", axes_from(0, step.rank()));
  const bool has_sizes = step.has_input(3) && element_count(step.shape(3)) != 0;
  const Numbers given = has_sizes ? step.values(3) : scales_of(step);
  const std::string policy = step.text("keep_aspect_ratio_policy", "stretch");
  Shape shape = step.shape();
  Numbers scales = given;
  for (std::size_t i = 0; has_sizes && i < axes.size(); ++i)
    scales.at(i) /= shape[axis_in(step.rank(), axes[i])];
  require(!scales.empty());
  if (has_sizes && policy != "stretch") {
    scales.assign(axes.size(),
                  policy == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales));
  }
  step.scales.assign(shape.size(), 1);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::int64_t axis = axis_in(step.rank(), axes[i]);
    const Number extent = shape[axis] * (step.scales[axis] = scales.at(i));
    shape[axis] = whole(has_sizes ? std::round(extent) : static_cast<float>(extent));
  }
  step.give(0, shape);
  step.is_view = shape == step.shape();
}

void grid_sample(Step& step) {
  Shape shape = step.shape();
  for (std::size_t axis = 2; axis < shape.size(); ++axis) shape[axis] = step.shape(1).at(axis - 1);
  step.give(0, shape);
}

void affine_grid(Step& step) {
  Shape shape = wholes(step.values(1));
  require(shape.size() > 2);
  shape.erase(shape.begin() + 1);
  shape.push_back(std::ssize(shape) - 1);
  step.give(0, shape);
}

void roi_align(Step& step) {
  step.give(0, {step.shape(1).at(0), step.shape().at(1), step.integer("output_height", 1),
                step.integer("output_width", 1)});
}

void columns_to_image(Step& step) {
  const Shape block = wholes(step.values(2));
  const std::int64_t area = extent_of(block, 0, std::ssize(block));
  require(area > 0);
  Shape shape = wholes(step.values(1));
  shape.insert(shape.begin(), {step.shape().at(0), step.shape().at(1) / area});
  step.give(0, shape);
}

void short_time_transform(Step& step) {
  const std::int64_t hop = whole(step.values(1).at(0));
  const std::int64_t frame = step.has_input(3) ? whole(step.values(3).at(0)) : step.shape(2).at(0);
  require(hop > 0);
  step.give(0, {step.shape().at(0), (step.shape().at(1) - frame) / hop + 1,
                step.integer("onesided", 1) != 0 ? frame / 2 + 1 : frame, 2});
}

void fourier_transform(Step& step) {
  Shape shape = step.shape();
  std::int64_t& length =
      shape[axis_in(step.rank(), step.list("axis", 2, {step.opset < 20 ? 1 : -2}).at(0))];
  if (step.has_input(1)) length = whole(step.values(1).at(0));
  if (step.integer("onesided", 0) != 0) length = length / 2 + 1;
  shape.back() = 2;
  step.give(0, shape);
}

}  // namespace

std::vector<Rule> image_rules() {
  return {{"Conv ConvInteger DeformConv FusedConv NhwcConv QLinearConv", convolution},
          {"ConvTranspose", transposed_convolution},
          {"AveragePool LpPool MaxPool QLinearAveragePool", pool},
          {"MaxUnpool", unpool},
          {"Resize Upsample", resize},
          {"GridSample", grid_sample},
          {"AffineGrid", affine_grid},
          {"RoiAlign", roi_align},
          {"Col2Im", columns_to_image},
          {"STFT", short_time_transform},
          {"DFT", fourier_transform}};
}

}  // namespace tiletune::net
