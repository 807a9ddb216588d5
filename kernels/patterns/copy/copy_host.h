// From an op's own account of a copy to the boxes that the kernel takes. C++11.
#pragma once

#include "kernels/patterns/copy/copy_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

using DescribedCopy = Described<copying::Dims>;

// A strided part of an input, or of the constant, and its place in an output.
struct Piece {
  struct Axis {
    int64_t extent;
    int64_t from_stride;
    int64_t to_stride;
  };

  std::size_t source;  // or copying::kNoSource
  int64_t from;
  std::size_t target;
  int64_t to;
  std::vector<Axis> axes;  // in any order
};

// One piece, or several that follow each other along their last axis and agree on the others.
using Strip = std::vector<Piece>;

// The way back.
inline Piece inverse(Piece piece) {
  std::swap(piece.from, piece.to);
  for (Piece::Axis& axis : piece.axes) std::swap(axis.from_stride, axis.to_stride);
  return piece;
}

// The constant, at the same place in the output.
inline Piece as_constant(Piece piece) {
  piece.source = copying::kNoSource;
  piece.from = 0;
  for (Piece::Axis& axis : piece.axes) axis.from_stride = 0;
  return piece;
}

// With one more axis, and moved on by so many elements on each side.
inline Piece extended(Piece piece, Piece::Axis axis, int64_t from = 0, int64_t to = 0) {
  piece.axes.push_back(axis);
  piece.from += from;
  piece.to += to;
  return piece;
}

// Of a dense tensor, whose size has been checked.
inline Extents strides_of(const Extents& shape) {
  Extents strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

inline void require_addressable(const char* name, const Extents& shape) {
  require(shape.size() <= 16, name, " has more than 16 axes");
  require(elements_in(shape) != 0 && elements_in(shape) <= INT32_MAX, name,
          " must have from 1 to 2^31 - 1 elements, but its shape is ", shape);
}

// The first input's shape, once all inputs are checked. A scalar has one axis.
inline Extents first_shape(const Operands& inputs) {
  for (const Operand& input : inputs) require_addressable(input.name, input.shape);
  return inputs[0].shape.empty() ? Extents(1, 1) : inputs[0].shape;
}

// A negative one counts from the end.
inline std::size_t axis_within(const char* name, int64_t axis, std::size_t rank) {
  const int64_t count = static_cast<int64_t>(rank);
  require_within(name, axis, -count, count - 1);
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

// An empty list stands for `otherwise` on every axis.
inline Extents one_for_each_axis(const char* name, const Extents& list, const Extents& shape,
                                 int64_t otherwise) {
  require(list.empty() || list.size() == shape.size(), name,
          " must have a number for each axis of ", shape, ", but is ", list);
  for (const int64_t number : list) require_within(name, number, -INT32_MAX, INT32_MAX);
  return list.empty() ? Extents(shape.size(), otherwise) : list;
}

// Rounds to the nearest, and to the even one of two.
inline uint64_t float_bits(float value, int exponent_bits, int fraction_bits) {
  const int bias = (1 << (exponent_bits - 1)) - 1;
  const uint64_t infinity = static_cast<uint64_t>(2 * bias + 1) << fraction_bits;
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (exponent_bits + fraction_bits) : 0;
  if (std::isnan(value)) return infinity | uint64_t{1} << (fraction_bits - 1);
  if (std::isinf(value) || value == 0) return value == 0 ? sign : sign | infinity;
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  const double steps =
      std::nearbyint(std::ldexp(std::fabs(double{value}), fraction_bits - exponent));
  return sign | std::min(infinity, (static_cast<uint64_t>(exponent + bias - 1) << fraction_bits) +
                                       static_cast<uint64_t>(steps));
}

inline uint64_t element_bits(Element type, float value) {
  if (type == kF16) return float_bits(value, 5, 10);
  if (type == kBf16) return float_bits(value, 8, 7);
  if (type == kF32) return float_bits(value, 8, 23);
  const bool is_signed = type == kI8 || type == kI16 || type == kI32 || type == kI64;
  const int bits = type == kBool ? 1 : static_cast<int>(8 * bytes_of(type)) - (is_signed ? 1 : 0);
  // The value travels as an f32, which holds every whole number below 2^24.
  const float end = std::ldexp(1.0F, std::min(bits, 24));
  require(value == std::trunc(value) && value < end && value >= (is_signed ? -end : 0),
          "the value ", value, " is no whole number that both ", name_of(type), " and f32 hold");
  return static_cast<uint64_t>(static_cast<int64_t>(value));
}

inline copying::Pattern pattern_of(Element type, float value) {
  uint64_t bits = element_bits(type, value);
  for (uint32_t width = 8 * bytes_of(type); width < 64; width *= 2)
    bits = (bits & ((uint64_t{1} << width) - 1)) | bits << width;
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

// Leaves each piece with the fewest axes, and those from the output's innermost on.
inline Strip simplified(const Strip& strip) {
  const std::vector<Piece::Axis>& given = strip[0].axes;
  const bool has_seam = strip.size() > 1;
  std::vector<std::size_t> order;
  for (std::size_t axis = 0; axis + (has_seam ? 1 : 0) < given.size(); ++axis) {
    if (given[axis].extent != 1) order.push_back(axis);
  }
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return given[a].to_stride < given[b].to_stride; });
  Strip result = strip;
  for (Piece& piece : result) {
    Piece::Axis row = has_seam ? piece.axes.back() : Piece::Axis{1, 1, 1};
    if (row.extent == 1) row.from_stride = piece.source == copying::kNoSource ? 0 : 1;
    piece.axes.assign(1, row);
  }
  for (const std::size_t axis : order) {
    const bool is_first = result[0].axes.size() == 1;
    const bool replaces = is_first && !has_seam && result[0].axes[0].extent == 1;
    bool merges = !(is_first && has_seam);
    for (std::size_t i = 0; i < strip.size(); ++i) {
      const Piece::Axis &inner = result[i].axes.back(), &outer = strip[i].axes[axis];
      merges = merges && outer.to_stride == inner.to_stride * inner.extent &&
               (replaces || outer.from_stride == inner.from_stride * inner.extent);
    }
    for (std::size_t i = 0; i < strip.size(); ++i) {
      if (!merges) {
        result[i].axes.push_back(strip[i].axes[axis]);
      } else if (replaces) {
        result[i].axes.back() = strip[i].axes[axis];
      } else {
        result[i].axes.back().extent *= strip[i].axes[axis].extent;
      }
    }
  }
  return result;
}

inline bool is_empty_piece(const Piece& piece) {
  return std::any_of(piece.axes.begin(), piece.axes.end(),
                     [](const Piece::Axis& axis) { return axis.extent == 0; });
}

// The strips must cover the outputs once. Their pieces may be empty.
inline DescribedCopy describe_strips(const Operands& inputs, const std::vector<Extents>& outputs,
                                     std::vector<Strip> strips, float constant = 0) {
  for (const Extents& shape : outputs) require_addressable("the result", shape);
  copying::Dims d = copying::Dims();
  d.element_bytes = bytes_of(inputs[0].type);
  d.constant = pattern_of(inputs[0].type, constant);
  std::size_t edges = 0;
  for (Strip& strip : strips) {
    strip.erase(std::remove_if(strip.begin(), strip.end(), is_empty_piece), strip.end());
    if (strip.empty()) continue;
    const uint32_t first_box = d.box_count;
    for (const Piece& piece : simplified(strip)) {
      require(piece.axes.size() <= copying::kMostRank,
              "it has more than 8 axes that cannot be merged");
      require(d.box_count < copying::kMostBoxes && edges + piece.axes.size() <= copying::kMostEdges,
              "it falls into more than 32 parts, or they have more than 64 axes in all");
      const bool is_read = piece.source != copying::kNoSource;
      d.boxes[d.box_count] = {
          static_cast<uint32_t>(piece.from),
          static_cast<uint32_t>(piece.to),
          static_cast<uint32_t>(is_read ? elements_in(inputs[piece.source].shape) : 0),
          d.box_count == first_box ? 0U : 1U,
          static_cast<uint8_t>(piece.source),
          static_cast<uint8_t>(piece.target),
          static_cast<uint8_t>(edges),
          static_cast<uint8_t>(piece.axes.size())};
      ++d.box_count;
      for (const Piece::Axis& axis : piece.axes) {
        d.edges[edges++] = {static_cast<uint32_t>(axis.extent),
                            static_cast<int32_t>(axis.from_stride),
                            static_cast<int32_t>(axis.to_stride)};
      }
    }
  }
  return {d, outputs};
}

// The one output holds this view of the one input, in the view's order.
inline DescribedCopy describe_view(const Operands& inputs, const Extents& result,
                                   const Extents& extents, const Extents& strides, int64_t offset) {
  require_addressable("the result", result);
  const Extents dense = strides_of(extents);
  Piece piece = {0, offset, 0, 0, {}};
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    piece.axes.push_back({extents[axis], strides[axis], dense[axis]});
  return describe_strips(inputs, {result}, {Strip(1, piece)});
}

}  // namespace operators
}  // namespace tiletune
