// The shapes and element types that the library's host functions take.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace ge {

enum DataType {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
};

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

  [[nodiscard]] std::vector<int64_t> GetDims() const { return dims_; }
  [[nodiscard]] std::size_t GetDimNum() const { return dims_.size(); }
  [[nodiscard]] int64_t GetDim(std::size_t axis) const {
    return axis < dims_.size() ? dims_[axis] : 0;
  }
  [[nodiscard]] int64_t GetShapeSize() const {
    int64_t elements = dims_.empty() ? 0 : 1;
    for (const int64_t extent : dims_) elements *= extent;
    return elements;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge

using ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT8, ge::DT_INT32, ge::DT_UINT8, ge::DT_INT16,
    ge::DT_UINT16, ge::DT_UINT32, ge::DT_INT64, ge::DT_UINT64, ge::DT_DOUBLE, ge::DT_BOOL,
    ge::DT_BF16;

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC
