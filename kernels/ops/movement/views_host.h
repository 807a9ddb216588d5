// Copies of one strided view of the input. C++11.
#pragma once

#include "kernels/patterns/copy/copy_host.h"

namespace tiletune {
namespace operators {

inline DescribedCopy describe_copy(const Operands& inputs) {
  const Extents shape = first_shape(inputs);
  return describe_view(inputs, inputs[0].shape, shape, strides_of(shape), 0);
}

inline DescribedCopy describe_transpose(const Operands& inputs, const Extents& perm) {
  const Extents shape = first_shape(inputs), dense = strides_of(shape);
  one_for_each_axis("perm", perm, shape, 0);
  std::vector<bool> is_named(shape.size());
  Extents result, strides;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t axis =
        perm.empty() ? shape.size() - 1 - i : axis_within("perm", perm[i], shape.size());
    require(!is_named[axis], "perm names axis ", axis, " twice");
    is_named[axis] = true;
    result.push_back(shape[axis]);
    strides.push_back(dense[axis]);
  }
  return describe_view(inputs, result, result, strides, 0);
}

inline DescribedCopy describe_broadcast_to(const Operands& inputs, const Extents& to) {
  Extents shape = first_shape(inputs);
  require_addressable("the result", to);
  require(shape.size() <= to.size(), shape, " cannot be broadcast to ", to);
  shape.insert(shape.begin(), to.size() - shape.size(), 1);
  Extents strides = strides_of(shape);
  for (std::size_t axis = 0; axis < to.size(); ++axis) {
    require(shape[axis] == to[axis] || shape[axis] == 1, shape, " cannot be broadcast to ", to);
    if (shape[axis] == 1) strides[axis] = 0;
  }
  return describe_view(inputs, to, to, strides, 0);
}

// As in NumPy, the shorter of the shape and the multiples starts with ones.
inline DescribedCopy describe_tile(const Operands& inputs, Extents multiples) {
  Extents shape = first_shape(inputs);
  require_addressable("multiples", multiples);
  const std::size_t rank = std::max(shape.size(), multiples.size());
  shape.insert(shape.begin(), rank - shape.size(), 1);
  multiples.insert(multiples.begin(), rank - multiples.size(), 1);
  const Extents dense = strides_of(shape);
  Extents result, extents, strides;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    result.push_back(multiples[axis] * shape[axis]);
    extents.insert(extents.end(), {multiples[axis], shape[axis]});
    strides.insert(strides.end(), {0, dense[axis]});
  }
  return describe_view(inputs, result, extents, strides, 0);
}

inline DescribedCopy describe_repeat_interleave(const Operands& inputs, int64_t repeats,
                                                int64_t given_axis) {
  Extents result = first_shape(inputs);
  const std::size_t axis = axis_within("axis", given_axis, result.size());
  const int64_t inner = strides_of(result)[axis];
  const int64_t outer = static_cast<int64_t>(elements_in(result)) / inner;
  result[axis] *= repeats;
  return describe_view(inputs, result, {outer, repeats, inner}, {inner, 0, 1}, 0);
}

inline DescribedCopy describe_as_strided(const Operands& inputs, const Extents& size,
                                         const Extents& stride, int64_t offset) {
  const int64_t elements = static_cast<int64_t>(elements_in(first_shape(inputs)));
  require_addressable("the result", size);
  require(!stride.empty(), "stride is empty");
  const Extents strides = one_for_each_axis("stride", stride, size, 1);
  int64_t lowest = offset, highest = offset;
  for (std::size_t axis = 0; axis < size.size(); ++axis)
    (strides[axis] < 0 ? lowest : highest) += (size[axis] - 1) * strides[axis];
  require(lowest >= 0 && highest < elements, "the view reaches from element ", lowest, " to ",
          highest, ", but x has ", elements);
  return describe_view(inputs, size, size, strides, offset);
}

}  // namespace operators
}  // namespace tiletune
