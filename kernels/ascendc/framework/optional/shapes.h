// Helpers for shapes and InferShape in the vendor's library for operators.
#pragma once

#include "kernels/ascendc/framework/optional/operator_log.h"

namespace Ops::Base {

inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  if (rank >= 0) shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}
inline bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto signed_axis = static_cast<int64_t>(axis);
  return axis == 0 || (signed_axis < 0 ? ~signed_axis : signed_axis) < static_cast<int64_t>(rank);
}

}  // namespace Ops::Base
