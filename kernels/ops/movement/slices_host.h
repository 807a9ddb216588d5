// Copies that treat each axis on its own: they pick from it, reorder it or pad it. C++11.
#pragma once

#include "kernels/patterns/copy/copy_host.h"

namespace tiletune {
namespace operators {

// Evenly spaced indices of one axis.
struct Stretch {
  int64_t first;
  int64_t count;
  int64_t step;
};
using Stretches = std::vector<Stretch>;

inline bool is_whole_axis(const Stretches& along, int64_t extent) {
  return along.size() == 1 && along[0].count == extent && (along[0].step == 1 || extent == 1);
}

// Each axis of the output is some stretches of that of the input, one after another.
inline DescribedCopy describe_stretches(const Operands& inputs, std::vector<Stretches> axes) {
  const Extents shape = first_shape(inputs);
  Extents result;
  std::size_t last = 0;  // after it, all is taken as it is
  for (Stretches& along : axes) {
    const auto is_empty = [](const Stretch& one) { return one.count == 0; };
    along.erase(std::remove_if(along.begin(), along.end(), is_empty), along.end());
    if (!is_whole_axis(along, shape[result.size()])) last = result.size();
    result.push_back(0);
    for (const Stretch& one : along) result.back() += one.count;
  }
  require_addressable("the result", result);
  const Extents from = strides_of(shape), to = strides_of(result);
  const int64_t inner = to[last];
  const bool is_one_row = std::all_of(
      axes[last].begin(), axes[last].end(),
      [=](const Stretch& one) { return inner == 1 || one.step == 1 || one.count == 1; });
  std::vector<Strip> strips(1, Strip(1, Piece{0, 0, 0, 0, {}}));
  for (std::size_t axis = 0; axis <= last; ++axis) {
    require(strips.size() <= copying::kMostBoxes, "it falls into more than 32 parts");
    std::vector<Strip> finer;
    for (const Strip& outer : strips) {
      int64_t done = 0;
      for (const Stretch& one : axes[axis]) {
        const bool joins = axis == last && is_one_row;
        const Piece::Axis along = joins
                                      ? Piece::Axis{one.count * inner, inner == 1 ? one.step : 1, 1}
                                      : Piece::Axis{one.count, one.step * from[axis], to[axis]};
        Piece piece = extended(outer[0], along, one.first * from[axis], done * to[axis]);
        if (axis == last && !joins) piece = extended(piece, {inner, 1, 1});
        if (!joins || done == 0) finer.emplace_back();
        finer.back().push_back(piece);
        done += one.count;
      }
    }
    strips = finer;
  }
  return describe_strips(inputs, {result}, strips);
}

// Checks a slice of this shape. A negative begin counts from the end, and a size of -1 is the rest.
inline Stretches stretches_of_slice(const Extents& shape, const Extents& begin, const Extents& size,
                                    const Extents& step) {
  const Extents steps = one_for_each_axis("step", step, shape, 1);
  const Extents firsts = one_for_each_axis("begin", begin, shape, 0);
  const Extents counts = one_for_each_axis("size", size, shape, -1);
  Stretches all;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    require(steps[axis] != 0, "a step cannot be 0");
    require_within("begin", firsts[axis], -shape[axis], shape[axis] - 1);
    const int64_t first = firsts[axis] + (firsts[axis] < 0 ? shape[axis] : 0);
    const int64_t most = 1 + (steps[axis] > 0 ? shape[axis] - 1 - first : -first) / steps[axis];
    const int64_t count = counts[axis] == -1 ? most : counts[axis];
    require(count >= 1 && count <= most, "axis ", axis, " of ", shape, " has room for 1 to ", most,
            " elements of the slice, not ", count);
    all.push_back({first, count, count == 1 ? 1 : steps[axis]});
  }
  return all;
}

inline DescribedCopy describe_slice(const Operands& inputs, const Extents& begin,
                                    const Extents& size, const Extents& step) {
  std::vector<Stretches> axes;
  for (const Stretch& one : stretches_of_slice(first_shape(inputs), begin, size, step))
    axes.push_back({one});
  return describe_stretches(inputs, axes);
}

inline std::vector<Stretches> whole_axes(const Extents& shape) {
  std::vector<Stretches> axes;
  for (const int64_t extent : shape) axes.push_back({{0, extent, 1}});
  return axes;
}

inline DescribedCopy describe_flip(const Operands& inputs, const Extents& flipped) {
  const Extents shape = first_shape(inputs);
  std::vector<Stretches> axes = whole_axes(shape);
  for (const int64_t given : flipped) {
    Stretch& one = axes[axis_within("axes", given, shape.size())][0];
    require(one.step == 1, "axes names axis ", given, " twice");
    one = {one.count - 1, one.count, -1};
  }
  return describe_stretches(inputs, axes);
}

inline DescribedCopy describe_roll(const Operands& inputs, const Extents& given) {
  const Extents shape = first_shape(inputs), shifts = one_for_each_axis("shifts", given, shape, 0);
  std::vector<Stretches> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t extent = shape[axis], shift = (shifts[axis] % extent + extent) % extent;
    axes.push_back({{extent - shift, shift, 1}, {0, extent - shift, 1}});
  }
  return describe_stretches(inputs, axes);
}

// So many elements of the constant, so far into each of the rows that `outer` starts.
inline Piece constant_rows(const Piece& outer, int64_t start, int64_t elements) {
  return as_constant(extended(outer, {elements, 0, 1}, 0, start));
}

// The input's rows, so far into those that `outer` starts, with the constant up to `end`.
inline Strip framed_rows(const Piece& outer, Piece::Axis row, int64_t start, int64_t end) {
  return {constant_rows(outer, 0, start), extended(outer, row, 0, start),
          constant_rows(outer, start + row.extent, end - start - row.extent)};
}

// The input lies at these places of the output, and the constant everywhere else.
inline DescribedCopy describe_embedding(const Operands& inputs, const Extents& result,
                                        const Stretches& places, float constant) {
  const Extents from = strides_of(first_shape(inputs)), to = strides_of(result);
  std::size_t last = 0;
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    if (!is_whole_axis({places[axis]}, result[axis])) last = axis;
  }
  std::vector<Strip> strips;
  Piece outer = {0, 0, 0, 0, {}};
  for (std::size_t axis = 0; axis <= last; ++axis) {
    const Stretch place = places[axis];
    const int64_t count = place.count, step = std::abs(place.step), unit = to[axis];
    const int64_t first = std::min(place.first, place.first + (count - 1) * place.step);
    const int64_t stride = place.step < 0 ? -from[axis] : from[axis], end = result[axis] * unit;
    if (place.step < 0) outer.from += (count - 1) * from[axis];
    if (axis == last && step == 1 && (unit == 1 || place.step == 1)) {
      strips.push_back(framed_rows(outer, {count * unit, place.step, 1}, first * unit, end));
    } else if (axis == last) {
      // Whole periods of a row and its gap, which start as early as they can.
      const int64_t lead = std::min(first, step - 1), start = first - lead;
      const int64_t periods = std::min(count, (result[axis] - start) / step);
      const int64_t rest = (start + periods * step) * unit;
      strips.push_back({constant_rows(outer, 0, start * unit)});
      strips.push_back(framed_rows(extended(outer, {periods, stride, step * unit}, 0, start * unit),
                                   {unit, 1, 1}, lead * unit, step * unit));
      strips.push_back(periods == count
                           ? Strip{constant_rows(outer, rest, end - rest)}
                           : framed_rows(extended(outer, {1, 0, 0}, periods * stride, rest),
                                         {unit, 1, 1}, lead * unit, end - rest));
    } else {
      const int64_t after = (first + (count - 1) * step + 1) * unit;
      strips.push_back({constant_rows(outer, 0, first * unit)});
      strips.push_back({constant_rows(extended(outer, {count - 1, 0, step * unit}),
                                      (first + 1) * unit, (step - 1) * unit)});
      strips.push_back({constant_rows(outer, after, end - after)});
      outer = extended(outer, {count, stride, step * unit}, 0, first * unit);
    }
  }
  return describe_strips(inputs, {result}, strips, constant);
}

inline DescribedCopy describe_slice_grad(const Operands& inputs, const Extents& to,
                                         const Extents& begin, const Extents& step) {
  const Extents shape = first_shape(inputs);
  require_addressable("the result", to);
  require(to.size() == shape.size(), "to must have as many axes as ", shape, ", but is ", to);
  return describe_embedding(inputs, to, stretches_of_slice(to, begin, shape, step), 0);
}

inline DescribedCopy describe_pad(const Operands& inputs, const Extents& given_before,
                                  const Extents& given_after, const std::string& mode,
                                  float value) {
  require_among("mode", mode, {"constant", "reflect", "symmetric", "edge", "wrap"});
  const Extents shape = first_shape(inputs);
  const Extents before = one_for_each_axis("before", given_before, shape, 0);
  const Extents after = one_for_each_axis("after", given_after, shape, 0);
  const int64_t skipped = mode == "reflect" ? 1 : 0;  // of the edge
  Extents result;
  Stretches places;
  std::vector<Stretches> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t n = shape[axis], b = before[axis], a = after[axis];
    const int64_t most = mode == "constant" || mode == "edge" ? INT32_MAX : n - skipped;
    require_within("before", b, 0, most);
    require_within("after", a, 0, most);
    result.push_back(b + n + a);
    places.push_back({b, n, 1});
    axes.push_back({{b - 1 + skipped, b, -1}, {0, n, 1}, {n - 1 - skipped, a, -1}});
    if (mode == "edge") axes.back() = {{0, b, 0}, {0, n, 1}, {n - 1, a, 0}};
    if (mode == "wrap") axes.back() = {{n - b, b, 1}, {0, n, 1}, {0, a, 1}};
  }
  require_addressable("the result", result);
  return mode == "constant" ? describe_embedding(inputs, result, places, value)
                            : describe_stretches(inputs, axes);
}

}  // namespace operators
}  // namespace tiletune
