// A call of a row op, checked and described. C++11.
#pragma once

#include <set>

#include "planner/npu/common_host.h"
#include "planner/patterns/rows/rows_lookup.h"

namespace tiletune {
namespace operators {

struct Axes {
  std::size_t first, end;
};

// This axis and all after it.
inline Axes axes_from(const Operand& x, int64_t axis) {
  const int64_t rank = static_cast<int64_t>(x.shape.size());
  require(axis >= -rank && axis < rank, axis, " is no axis of ", x.shape);
  return {static_cast<std::size_t>((axis + rank) % rank), x.shape.size()};
}

inline Axes listed_axes(const Operand& x, const Extents& listed) {
  std::set<std::size_t> axes;
  for (const int64_t axis : listed) axes.insert(axes_from(x, axis).first);
  require(!axes.empty() && *axes.rbegin() - *axes.begin() + 1 == axes.size(),
          "the axes must be neighbours, unlike ", listed);
  return {*axes.begin(), *axes.rbegin() + 1};
}

inline rows::Dims dims_over(const Operand& x, Axes axes, float eps) {
  return rows::dims_between(x.shape.data(), x.shape.size(), bytes_of(x.type), axes.first, axes.end,
                            eps);
}

// The inputs after x have a value for each column, and the outputs after y one for each row.
inline Described<rows::Dims> describe_rows(const Operands& inputs, Axes axes, float eps,
                                           std::size_t results) {
  const Extents& x = inputs[0].shape;
  for (std::size_t i = 1; i < inputs.size(); ++i)
    require_shape(inputs[i], Extents(x.begin() + axes.first, x.begin() + axes.end));
  const rows::Dims dims = dims_over(inputs[0], axes, eps);
  std::vector<Extents> outputs(1 + results, Extents{static_cast<int64_t>(dims.rows * dims.inner)});
  outputs[0] = x;
  return {dims, outputs};
}

inline Described<rows::Dims> describe_sums(const Operands& inputs, Axes axes, bool keeps_axes) {
  const Extents& x = inputs[0].shape;
  Extents y(x.begin(), x.begin() + axes.first);
  if (keeps_axes) y.resize(axes.end, 1);
  y.insert(y.end(), x.begin() + axes.end, x.end());
  return {dims_over(inputs[0], axes, 0), std::vector<Extents>(1, y)};
}

}  // namespace operators
}  // namespace tiletune
