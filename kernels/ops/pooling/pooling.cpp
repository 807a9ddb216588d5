#include "kernels/ops/pooling/tasks.h"

namespace tiletune {
namespace {

using pooling::Habits;
using windows::Direction;
using windows::Method;
using enum Direction;

Op op_of(Method method, Direction direction, OpInfo info,
         const std::vector<std::pair<std::string, Habits>>& types) {
  info.profiler_types = pooling::types_of(method, direction, types);
  return windows::make_op(method, direction, std::move(info));
}

Habits tensorflow(std::string inputs = "t", std::vector<std::string> assumed = {}) {
  return {std::move(inputs), false, "nchw", std::move(assumed)};
}
Habits assuming(std::vector<std::string> assumed, std::string inputs = "t") {
  return {std::move(inputs), true, "nchw", std::move(assumed)};
}

std::vector<Op> maxima() {
  const std::vector<Example> with_argmax{
      {"2x1x13x11x16", "f32", "kernel=3;stride=2;format=nc1hwc0"},
      {"1x19x9x10", "f16", "kernel=3;stride=2;pads=1"}};
  return {
      op_of(Method::kMax, kForward,
            {.name = "max_pool",
             .summary = "Takes the largest pixel of each window",
             .aliases = {"max_pool2d", "MaxPoolExt2"},
             .examples = {{"1x19x14x21", "f16", "kernel=3;stride=2;pads=1"},
                          {"2x1x9x9x16", "f32", "kernel=5;stride=1;pads=2;format=nc1hwc0"}}},
            {{"MaxPool", tensorflow()},
             {"MaxPoolV2", tensorflow("tii")},
             {"MaxPoolV3", {}},
             {"MaxPool3D", {}}}),
      op_of(Method::kArgmax, kForward,
            {.name = "max_pool_with_argmax",
             .summary = "Takes the largest pixel of each window, and says where it was",
             .aliases = {"max_pool_with_mask", "max_pool2d_with_indices", "aclnnMaxPool2dWithMask"},
             .examples = with_argmax},
            {{"MaxPoolWithArgmax", tensorflow()},
             {"MaxPoolWithArgmaxV1", {}},
             {"MaxPoolWithArgmaxV2", {}},
             {"MaxPoolWithArgmaxV3", {}},
             {"MaxPool3DWithArgmaxV2", {}}}),
      op_of(Method::kArgmax, kGradient,
            {.name = "max_pool_grad",
             .summary = "Sends each gradient back to where its maximum was",
             .aliases = {"max_pool2d_with_indices_backward", "aclnnMaxPool2dWithMaskBackward"},
             .examples = with_argmax},
            {{"MaxPoolGradWithArgmax", tensorflow("ttt")},
             {"MaxPoolGradWithArgmaxV1", {"ttt"}},
             {"MaxPoolGradWithArgmaxV2", {"ttt"}},
             {"MaxPoolGradWithArgmaxV3", {"ttt"}},
             {"MaxPool3DGradWithArgmax", {"ttt"}}})};
}

std::vector<Op> averages() {
  const std::string counts = "count_include_pad=1", excludes = "count_include_pad=0";
  return {op_of(Method::kAverage, kForward,
                {.name = "avg_pool",
                 .summary = "Takes the mean of each window",
                 .aliases = {"avg_pool2d", "AveragePool"},
                 .examples = {{"2x9x11x20", "f16", "kernel=3;stride=2;pads=1;format=nhwc"}}},
                {{"AvgPool", tensorflow("t", {excludes})},
                 {"AvgPoolV2", assuming({excludes})},
                 {"AvgPool3D", assuming({counts})}}),
          op_of(Method::kAverage, kGradient,
                {.name = "avg_pool_grad",
                 .summary = "Spreads each gradient over its window",
                 .aliases = {"avg_pool2d_backward"},
                 .examples = {{"1x5x5x6", "f32", "size=9:11;kernel=3;stride=2;pads=1"}}},
                {{"AvgPoolGrad", tensorflow("it", {excludes})},
                 {"AvgPoolV2Grad", assuming({excludes}, "it")},
                 {"AvgPool3DGrad", assuming({counts}, "it")}}),
          op_of(Method::kAdaptive, kForward,
                {.name = "adaptive_avg_pool",
                 .summary = "Takes means over windows that give the size that is asked for",
                 .aliases = {"adaptive_avg_pool2d"},
                 .examples = {{"1x20x13x10", "bf16", "size=6:4"}}},
                {{"AdaptiveAvgPool2d", {}}, {"AdaptiveAvgPool3d", {"t", true, "nhwc"}}}),
          op_of(Method::kAdaptive, kGradient,
                {.name = "adaptive_avg_pool_grad",
                 .summary = "Spreads each gradient over its adaptive window",
                 .aliases = {"adaptive_avg_pool2d_backward", "adaptive_avg_pool3d_backward"},
                 .examples = {{"1x3x4x72", "f32", "size=7:6;format=nhwc"}}},
                {{"AdaptiveAvgPool2dGrad", {}}, {"AdaptiveAvgPool3dGrad", {"ti", true, "nhwc"}}})};
}

// The type tells the mode, so only the alignment is a guess.
std::vector<Op> resizing() {
  const auto of = [](const char* mode, const char* inputs = "t") {
    return Habits{.inputs = inputs, .assumed = {"align_corners=0"}, .mode = mode};
  };
  return {op_of(Method::kResize, kForward,
                {.name = "resize",
                 .summary = "Resizes images, to the nearest pixel or bilinearly",
                 .aliases = {"interpolate", "Upsample", "upsample_nearest2d"},
                 .examples = {{"1x18x5x7", "f16", "size=10:14"},
                              {"1x1x9x6x16", "f32", "size=5:13;mode=linear;format=nc1hwc0"}}},
                {{"ResizeNearestNeighborV2", of("nearest", "ti")},
                 {"ResizeNearestNeighborV2D", of("nearest")},
                 {"UpsampleNearest", of("nearest")},
                 {"UpsampleNearest3d", of("nearest")},
                 {"ResizeBilinearV2", of("linear", "ti")},
                 {"ResizeBilinearV2D", of("linear")},
                 {"UpsampleBilinear2d", of("linear")}}),
          op_of(Method::kResize, kGradient,
                {.name = "resize_grad",
                 .summary = "Sends each gradient back to the pixels that it was resized from",
                 .aliases = {"upsample_nearest2d_backward"},
                 .examples = {{"1x6x11x8", "f16", "size=4:5;mode=linear"}}},
                {{"ResizeNearestNeighborV2Grad", of("nearest", "ti")},
                 {"ResizeNearestNeighborV2GradD", of("nearest")},
                 {"UpsampleNearest2dGrad", of("nearest")},
                 {"UpsampleNearest3dGrad", of("nearest")},
                 {"ResizeBilinearV2Grad", of("linear", "ti")},
                 {"UpsampleBilinear2dGrad", of("linear")}})};
}

}  // namespace

std::vector<Op> pooling_ops() {
  std::vector<Op> all;
  for (const std::vector<Op>& family : {maxima(), averages(), resizing()}) {
    for (const Op& op : family) all.push_back(op);
  }
  return all;
}

}  // namespace tiletune
