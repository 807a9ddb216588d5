// The ready-made InferShape functions of the vendor's library for operators.
#pragma once

#include "kernels/ascendc/framework/optional/constants.h"
#include "kernels/ascendc/framework/optional/shapes.h"

namespace Ops::Base {

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  std::vector<int64_t> reversed;
  for (const gert::Shape* shape : shapes) {
    if (shape == nullptr) return false;
    const size_t rank = shape->GetDimNum();
    reversed.resize(std::max(reversed.size(), rank), 1);
    for (size_t i = 0; i < rank; ++i) {
      const int64_t extent = (*shape)[rank - 1 - i];
      if (reversed[i] == 1) reversed[i] = extent;
      OP_CHECK_IF(extent != 1 && extent != reversed[i],
                  OP_LOGE(, "the shapes %s do not broadcast", ToString(shapes)), return false);
    }
  }
  result->SetScalar();
  for (size_t i = reversed.size(); i-- > 0;) result->AppendDim(reversed[i]);
  return true;
}

inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  return BroadcastShape({a, b}, result);
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (size_t i = 0; i < inputs; ++i) shapes.push_back(context->GetInputShape(i));
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 1);
}

template <class Axis>
ge::graphStatus tiletune_reduce(gert::Shape input, const Axis* axes, int32_t count, bool keeps_axes,
                                gert::Shape* result) {
  const int64_t rank = input.GetDimNum();
  std::set<int64_t> reduced;
  for (int32_t i = 0; i < count; ++i) {
    OP_CHECK_IF(!CheckAxisBounds(std::max<int64_t>(rank, 1), axes[i]),
                OP_LOGE(, "%s has no axis %ld", ToString(input), int64_t{axes[i]}),
                return ge::GRAPH_FAILED);
    reduced.insert(axes[i] < 0 ? axes[i] + rank : axes[i]);
  }
  result->SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (reduced.count(axis) == 0 || keeps_axes)
      result->AppendDim(reduced.count(axis) == 0 ? input[axis] : 1);
  }
  return ge::GRAPH_SUCCESS;
}

template <class Axis>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const Axis* axes, int32_t count,
                                       gert::Shape* result) {
  return tiletune_reduce(*input, axes, count, true, result);
}

template <class Axis>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const Axis* axes, int32_t count,
                                          gert::Shape* result) {
  return tiletune_reduce(*input, axes, count, false, result);
}

template <class Axis>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, int32_t count,
                           bool keeps_axes, gert::Shape* result) {
  return tiletune_reduce(*input, axes->GetData<Axis>(), count, keeps_axes, result);
}

// The axes are input 1, and attribute 0 says whether they are kept.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const gert::Tensor* given = context->GetInputTensor(1);
  const bool* keeps_axes = context->GetAttrs()->GetBool(0);
  std::vector<int64_t> axes;
  if (given == nullptr || keeps_axes == nullptr ||
      (given->GetShapeSize() != 0 && !tiletune::framework::read_wholes(given, axes)))
    return ge::GRAPH_FAILED;
  return tiletune_reduce(*context->GetInputShape(0), axes.data(), axes.size(), *keeps_axes,
                         context->GetOutputShape(0));
}

}  // namespace Ops::Base
