// Pooling and resizing. The ops work on the last two axes.
#include <algorithm>
#include <cmath>

#include "readers/models/onnx/offers.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

Offers pool_offers(const Step& step) {
  require(step.rank() == 3 || step.rank() == 4, "the op pools over one or two axes");
  const Shape dilations = step.integers("dilations");
  require(std::ranges::count(dilations, 1) == std::ssize(dilations), "its window is dilated");
  // A signal is an image of one row.
  const auto of_both = [&](const char* name, std::int64_t of_one_row) {
    const Shape& list = step.resolved.at(name);
    return Shape{list.size() == 2 ? list[0] : of_one_row, list.back()};
  };
  TensorType x = operand(step);
  if (step.rank() == 3) x.shape.insert(x.shape.begin() + 2, 1);
  const Shape before = of_both("before", 0);
  const Shape after = of_both("after", 0);
  const Offer pool = Offer{step.type == "MaxPool" ? "max_pool" : "avg_pool", {x}}
                         .with("kernel", of_both("kernel", 1))
                         .with("stride", of_both("stride", 1))
                         .with("pads", Shape{before[0], before[1], after[0], after[1]})
                         .with("ceil_mode", step.integer("ceil_mode", 0));
  if (step.type == "MaxPool") return {pool};
  return {pool.with("count_include_pad", step.integer("count_include_pad", 0))};
}

// ONNX has many ways to say where a pixel comes from, and they often agree. So the places
// themselves are compared with those of the op's modes.
struct Stretch {
  Number from;  // pixels
  Number to;
  Number scale;

  [[nodiscard]] Number place(const std::string& transformation, Number pixel) const {
    if (transformation == "asymmetric") return pixel / scale;
    if (transformation == "align_corners")
      return to > 1 ? pixel * (from - 1) / (from * scale - 1) : 0;
    if (transformation == "pytorch_half_pixel" && to == 1) return 0;
    if (transformation == "tf_half_pixel_for_nn") return (pixel + 0.5) / scale;
    require(transformation.ends_with("half_pixel"), "the op has no such coordinate transformation");
    return (pixel + 0.5) / scale - 0.5;
  }
};

struct Sampling {
  std::string transformation;
  std::string rounding;  // empty if it interpolates

  [[nodiscard]] Number source(const Stretch& stretch, Number pixel) const {
    constexpr Number kSlack = 1e-9;  // so that a place that should be whole is
    Number at = stretch.place(transformation, pixel);
    if (rounding == "floor") at = std::floor(at + kSlack);
    if (rounding == "ceil") at = std::ceil(at - kSlack);
    if (rounding == "round_prefer_floor") at = std::ceil(at - 0.5 - kSlack);
    if (rounding == "round_prefer_ceil") at = std::floor(at + 0.5 + kSlack);
    return std::clamp<Number>(at, 0, stretch.from - 1);
  }
};

bool samples_alike(const Step& step, const Sampling& theirs, const Sampling& ours) {
  constexpr std::int64_t kMostPixels = 1 << 16;
  constexpr Number kTolerance = 1e-3;  // pixels; scales are only f32
  for (const std::int64_t axis : axes_from(step.rank() - 2, step.rank())) {
    const auto from = static_cast<Number>(step.shape()[axis]);
    const std::int64_t pixels = step.result_shape()[axis];
    const Stretch even{from, static_cast<Number>(pixels), pixels / from};
    const Number scale = step.scales.at(axis);
    const bool is_even = std::abs(scale / even.scale - 1) < 1e-6;
    require(pixels <= kMostPixels, "an axis of its result passes 65,536 pixels");
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
      const Number source = theirs.source(is_even ? even : Stretch{from, even.to, scale}, pixel);
      if (std::abs(source - ours.source(even, pixel)) > kTolerance) return false;
    }
  }
  return true;
}

Offers resize_offers(const Step& step) {
  const std::string mode = step.text("mode", "nearest");
  if (mode != "nearest" && !mode.ends_with("linear")) throw Obstacle("the op has no mode " + mode);
  require(step.integer("antialias", 0) == 0, "the op does not antialias");
  const Shape& size = step.result_shape();
  require(size.size() >= 2 && std::equal(size.begin(), size.end() - 2, step.shape().begin()),
          "the op resizes only the last two axes");
  const bool is_old = step.type == "Upsample" || step.opset < 11;
  const Sampling theirs{
      is_old ? "asymmetric" : step.text("coordinate_transformation_mode", "half_pixel"),
      mode != "nearest" ? "" : step.text("nearest_mode", is_old ? "floor" : "round_prefer_floor")};
  const std::pair<const char*, Sampling> modes[]{
      {"nearest", {"asymmetric", "floor"}},
      {"nearest_exact", {"half_pixel", "round_prefer_ceil"}},
      {"linear", {"half_pixel", ""}},
      {"linear_asymmetric", {"asymmetric", ""}},
      {"linear", {"align_corners", ""}}};
  for (const auto& [name, ours] : modes) {
    if (ours.rounding.empty() != theirs.rounding.empty() || !samples_alike(step, theirs, ours))
      continue;
    const Offer resize = Offer{"resize", {operand(step)}}
                             .with("size", Shape(size.end() - 2, size.end()))
                             .with("mode", name);
    return {ours.transformation == "align_corners" ? resize.with("align_corners", 1) : resize};
  }
  throw Obstacle("it takes its pixels from other places than any mode of the op");
}

}  // namespace

Offers image_offers(const Step& step) {
  if (is_among(step.type, "MaxPool AveragePool")) return pool_offers(step);
  if (is_among(step.type, "Resize Upsample")) return resize_offers(step);
  return {};
}

}  // namespace tiletune::net
