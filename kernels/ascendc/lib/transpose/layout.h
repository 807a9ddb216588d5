// Shapes and strides as tuples, as far as TransData needs them.
#pragma once

#include <tuple>

namespace AscendC {

template <class ShapeType, class StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  [[nodiscard]] constexpr const ShapeType& GetShape() const { return shape_; }
  [[nodiscard]] constexpr const StrideType& GetStride() const { return stride_; }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class... Extents>
constexpr std::tuple<Extents...> MakeShape(const Extents&... extents) {
  return {extents...};
}

template <class... Strides>
constexpr std::tuple<Strides...> MakeStride(const Strides&... strides) {
  return {strides...};
}

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape,
                                                   const StrideType& stride) {
  return {shape, stride};
}

}  // namespace AscendC
