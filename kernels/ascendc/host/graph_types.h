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
  DT_STRING = 13,
  DT_DUAL_SUB_INT8 = 14,
  DT_DUAL_SUB_UINT8 = 15,
  DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17,
  DT_QINT8 = 18,
  DT_QINT16 = 19,
  DT_QINT32 = 20,
  DT_QUINT8 = 21,
  DT_QUINT16 = 22,
  DT_RESOURCE = 23,
  DT_STRING_REF = 24,
  DT_DUAL = 25,
  DT_VARIANT = 26,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_UINT1 = 30,
  DT_INT2 = 31,
  DT_UINT2 = 32,
  DT_COMPLEX32 = 33,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E5M2 = 35,
  DT_FLOAT8_E4M3FN = 36,
  DT_FLOAT8_E8M0 = 37,
  DT_FLOAT6_E3M2 = 38,
  DT_FLOAT6_E2M3 = 39,
  DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2 = 41,
  DT_HIFLOAT4 = 42,
  DT_MAX,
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
  uint32_t SetDim(std::size_t axis, int64_t extent) {
    if (axis >= dims_.size()) return ~0U;
    dims_[axis] = extent;
    return 0;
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
