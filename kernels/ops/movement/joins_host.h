// Joins tensors along an axis, and takes one apart. C++11.
#pragma once

#include "kernels/patterns/copy/copy_host.h"

namespace tiletune {
namespace operators {

// From each part to its place in the whole. The parts have these extents on the axis.
inline Strip parts_of(const Extents& whole, std::size_t axis, const Extents& extents) {
  require(extents.size() <= copying::kMostBoxes, "it has more than 32 parts");
  require_addressable("the result", whole);
  const int64_t inner = strides_of(whole)[axis], row = whole[axis] * inner;
  const int64_t rows = static_cast<int64_t>(elements_in(whole)) / row;
  Strip parts;
  int64_t start = 0;
  for (const int64_t extent : extents) {
    parts.push_back(
        {parts.size(), 0, 0, start, {{rows, extent * inner, row}, {extent * inner, 1, 1}}});
    start += extent * inner;
  }
  return parts;
}

inline DescribedCopy describe_concat(const Operands& inputs, int64_t given_axis) {
  Extents result = first_shape(inputs), extents;
  const std::size_t axis = axis_within("axis", given_axis, result.size());
  int64_t total = 0;
  for (const Operand& input : inputs) {
    if (input.shape.size() == result.size()) result[axis] = input.shape[axis];
    require(input.shape == result, input.shape, " differs from ", inputs[0].shape,
            " elsewhere than on axis ", axis);
    extents.push_back(result[axis]);
    total += result[axis];
  }
  result[axis] = total;
  return describe_strips(inputs, {result}, {parts_of(result, axis, extents)});
}

inline DescribedCopy describe_stack(const Operands& inputs, int64_t given_axis) {
  first_shape(inputs);
  Extents result = inputs[0].shape;
  for (const Operand& input : inputs)
    require(input.shape == result, input.shape, " differs from ", result);
  const std::size_t axis = axis_within("axis", given_axis, result.size() + 1);
  result.insert(result.begin() + static_cast<int64_t>(axis), static_cast<int64_t>(inputs.size()));
  return describe_strips(inputs, {result}, {parts_of(result, axis, Extents(inputs.size(), 1))});
}

inline DescribedCopy describe_parts(const Operands& inputs, std::size_t axis,
                                    const Extents& extents) {
  Extents shape = first_shape(inputs);
  std::vector<Strip> strips;
  std::vector<Extents> results;
  for (Piece part : parts_of(shape, axis, extents)) {
    std::swap(part.source, part.target);
    strips.push_back({inverse(part)});
    shape[axis] = extents[results.size()];
    results.push_back(shape);
  }
  return describe_strips(inputs, results, strips);
}

// Either the sizes, of which one may be -1 for the rest, or a count of equal parts.
inline DescribedCopy describe_split(const Operands& inputs, int64_t given_axis, Extents sizes,
                                    int64_t count) {
  const Extents shape = first_shape(inputs);
  const std::size_t axis = axis_within("axis", given_axis, shape.size());
  require(sizes.empty() != (count == 0), "it needs either sizes or num_split");
  if (sizes.empty()) sizes.assign(static_cast<std::size_t>(count), shape[axis] / count);
  int64_t rest = shape[axis];
  for (const int64_t size : sizes) rest -= std::min(std::max<int64_t>(size, 0), shape[axis] + 1);
  const auto open = std::find(sizes.begin(), sizes.end(), -1);
  if (open != sizes.end()) *open = rest;
  require((rest == 0 || open != sizes.end()) && *std::min_element(sizes.begin(), sizes.end()) > 0,
          "parts of ", sizes, " do not make up the ", shape[axis], " of axis ", axis);
  return describe_parts(inputs, axis, sizes);
}

inline DescribedCopy describe_unstack(const Operands& inputs, int64_t given_axis) {
  const Extents shape = first_shape(inputs);
  const std::size_t axis = axis_within("axis", given_axis, shape.size());
  require(shape[axis] <= copying::kMostBoxes, "it has more than 32 parts");
  DescribedCopy copy =
      describe_parts(inputs, axis, Extents(static_cast<std::size_t>(shape[axis]), 1));
  for (Extents& part : copy.outputs) part.erase(part.begin() + static_cast<int64_t>(axis));
  return copy;
}

}  // namespace operators
}  // namespace tiletune
