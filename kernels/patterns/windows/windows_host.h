// Checks a call of an op on the Windows pattern, and describes it. C++11.
#pragma once

#include "kernels/patterns/windows/windows_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace windows {

using operators::Extents;
using operators::require;

enum class Method { kMax, kArgmax, kAverage, kAdaptive, kResize };

// Attributes that the op lacks are empty.
struct Call {
  Method method;
  bool is_gradient;
  std::string format;
  Extents kernel;
  Extents stride;
  Extents pads;
  bool ceil_mode;
  bool count_include_pad;
  Extents size;
  std::string mode;
  bool align_corners;
};

constexpr int64_t kMostLines = 1 << 20;

// A shorter list is repeated.
inline int64_t entry_of(const char* name, const Extents& list, std::size_t at, int64_t least) {
  require(list.size() == 1 || list.size() == 2 || (least == 0 && list.size() == 4), name,
          least == 0 ? " must have 1, 2 or 4 numbers, not " : " must have 1 or 2 numbers, not ",
          list);
  operators::require_within(name, list[at % list.size()], least, kMostLines);
  return list[at % list.size()];
}

inline Lines sliding(const Call& call, std::size_t axis, int64_t sources) {
  const int64_t window = entry_of("kernel", call.kernel, axis, 1);
  const int64_t step = call.stride.empty() ? window : entry_of("stride", call.stride, axis, 1);
  const int64_t before = call.pads.empty() ? 0 : entry_of("pads", call.pads, axis, 0);
  const int64_t after = call.pads.empty() ? 0 : entry_of("pads", call.pads, axis + 2, 0);
  require(before < window && after < window, "pads must be smaller than the kernel");
  const int64_t room = sources + before + after - window + (call.ceil_mode ? step - 1 : 0);
  require(room >= 0, "the kernel is larger than the padded image");
  int64_t results = room / step + 1;
  if ((results - 1) * step >= sources + before) --results;  // it would hold nothing but padding
  return {sources, results, step, -before, window - before, 1, after};
}

inline Lines resampling(const Call& call, int64_t from, int64_t to) {
  if (call.method == Method::kAdaptive) return {from, to, from, 0, from + to - 1, to, 0};
  const bool is_linear = call.mode.compare(0, 6, "linear") == 0;
  Lines l = {from, to, 2 * from, 0, 0, 2 * to, 0};
  if (!call.align_corners) {
    l.begin = call.mode == "linear" ? from - to : call.mode == "nearest_exact" ? from : 0;
  } else if (from > 1 && to > 1) {
    l = {from, to, 2 * (from - 1), is_linear ? 0 : to - 1, 0, 2 * (to - 1), 0};
  }
  l.end = l.begin + (is_linear ? 2 : 1) * l.divisor;
  return l;
}

inline Lines lines_of(const Call& call, std::size_t axis, int64_t given) {
  operators::require_within(axis == 0 ? "the height" : "the width", given, 1, kMostLines);
  if (call.method <= Method::kArgmax || (call.method == Method::kAverage && !call.is_gradient))
    return sliding(call, axis, given);
  const int64_t size = entry_of("size", call.size, axis, 1);
  if (call.method != Method::kAverage)
    return call.is_gradient ? resampling(call, size, given) : resampling(call, given, size);
  const Lines l = sliding(call, axis, size);
  require(l.results == given, "a size of ", size, " is pooled to ", l.results, ", but dy has ",
          given);
  return l;
}

inline Fold fold_of(const Call& call) {
  if (call.method <= Method::kArgmax) return kLargest;
  if (call.method != Method::kResize) return call.count_include_pad ? kPaddedMean : kMean;
  operators::require_among("mode", call.mode,
                           {"nearest", "linear", "nearest_exact", "linear_asymmetric"});
  return call.mode.compare(0, 6, "linear") == 0 ? kBlend : kSum;
}

// Of the forward op.
struct Shapes {
  Dims dims;
  Extents source;
  Extents result;
  Extents marks;
};

// From the first input alone.
inline Shapes shapes_of(const Call& call, const operators::Operand& first) {
  operators::require_among("format", call.format, {"nchw", "nhwc", "nc1hwc0"});
  const Extents& shape = first.shape;
  Dims d = Dims();
  d.has_planes = call.format == "nchw";
  const std::size_t inner = d.has_planes != 0 ? 2 : 3;
  require(shape.size() >= inner, "an image in ", call.format, " has at least ", inner, " axes");
  const std::size_t at = shape.size() - inner;
  d.rows = lines_of(call, 0, shape[at]);
  d.columns = lines_of(call, 1, shape[at + 1]);
  d.images = d.has_planes != 0 ? 1 : product(shape.data(), 0, at);
  d.channels = d.has_planes != 0 ? product(shape.data(), 0, at) : shape.back();
  d.element_bytes = operators::bytes_of(first.type);
  d.grain = kBlockBytes / d.element_bytes;
  d.fold = fold_of(call);
  d.marks = call.method != Method::kArgmax ? kNoMarks : call.format == "nc1hwc0" ? kMask : kIndices;
  d.is_gradient = call.is_gradient;

  Shapes all = {d, shape, shape, {}};
  all.source[at] = d.rows.sources;
  all.source[at + 1] = d.columns.sources;
  all.result[at] = d.rows.results;
  all.result[at + 1] = d.columns.results;
  operators::require_size("the image", all.source);
  operators::require_size("the result", all.result);
  require(elements_of(d) / (d.has_planes != 0 ? d.channels : d.images) <= kMostStrideElements,
          "one image has more than 2^29 elements");
  if (d.marks == kNoMarks) return all;
  require(uint64_t{window_of(d.rows)} * window_of(d.columns) <= 1024,
          "with argmax, the kernel can have at most 1,024 elements");
  // Indices are worked out in f32.
  require(
      (d.rows.sources + window_of(d.rows)) * d.columns.sources + window_of(d.columns) <= 1 << 24,
      "with argmax, an image can have at most 2^24 pixels");
  all.marks = all.result;
  if (d.marks == kIndices) return all;
  require(d.channels == kMaskChannels, "a mask needs a last axis of 16, not ", d.channels);
  all.marks[at] = taps_of(d);
  all.marks[at + 1] = static_cast<int64_t>(mask_words(d) / 16);
  return all;
}

inline operators::Element marks_type(const Dims& d) {
  return d.marks == kMask ? operators::kU16 : operators::kI32;
}

// The gradient of a maximum takes x, dy and argmax. All others take one tensor.
inline operators::Described<Dims> describe(const operators::Operands& inputs, const Call& call) {
  const Shapes all = shapes_of(call, inputs[0]);
  if (!call.is_gradient) return {all.dims, {all.result, all.marks}};
  if (all.dims.marks != kNoMarks) {
    operators::require_shape(inputs[1], all.result);
    operators::require_shape(inputs[2], all.marks);
    require(inputs[1].type == inputs[0].type, "dy must have the type of x");
    require(inputs[2].type == marks_type(all.dims), "in ", call.format, ", argmax must be of ",
            operators::name_of(marks_type(all.dims)));
  }
  return {all.dims, {all.source}};
}

}  // namespace windows
}  // namespace tiletune
