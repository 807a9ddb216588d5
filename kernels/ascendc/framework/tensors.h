// Shapes and tensors, as the contexts hand them out.
#pragma once

#include <initializer_list>
#include <limits>

#include "kernels/ascendc/framework/exchange.h"
#include "kernels/ascendc/framework/graph.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> extents) {
    for (const int64_t extent : extents) AppendDim(extent);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }

  // An axis beyond the rank is not refused.
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

  void SetDim(size_t axis, int64_t extent) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = extent;
    if (rank_ <= axis) rank_ = axis + 1;
  }
  Shape& AppendDim(int64_t extent) {
    SetDim(rank_, extent);
    return *this;
  }

  int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(elements, dims_[axis], &elements)) return kInvalidDimValue;
    }
    return elements;
  }

  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ && __builtin_memcmp(dims_, other.dims_, rank_ * sizeof *dims_) == 0;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum]{};
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

 private:
  Shape origin_;
  Shape storage_;
};

class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format) : format_(format) {}
  ge::Format GetOriginFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  explicit CompileTimeTensorDesc(const tiletune::framework::Tensor& given)
      : dtype_(static_cast<ge::DataType>(given.dtype)),
        format_(static_cast<ge::Format>(given.format)) {}

  ge::DataType GetDataType() const { return dtype_; }
  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  ge::DataType dtype_;
  StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  explicit Tensor(const tiletune::framework::Tensor& given)
      : CompileTimeTensorDesc(given), elements_(given.elements) {
    for (const int64_t extent : given.shape) MutableOriginShape().AppendDim(extent);
    MutableStorageShape() = GetOriginShape();
  }

  const StorageShape& GetShape() const { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(GetDataType()); }

  const void* GetAddr() const { return elements_; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(elements_);
  }

 private:
  StorageShape shape_;
  const void* elements_;
};

}  // namespace gert
