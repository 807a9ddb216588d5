// Shapes and tensors, as the contexts hand them out.
#pragma once

#include <cstdio>
#include <initializer_list>
#include <limits>

#include "kernels/ascendc/framework/exchange.h"
#include "kernels/ascendc/framework/graph.h"

namespace gert {

struct Shape {
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> extents) {
    for (const int64_t extent : extents) AppendDim(extent);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = meant_rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { SetDimNum(0); }

  // An axis beyond the rank is not refused.
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

  // As with the vendor's, an axis beyond the rank stays beyond it, by one.
  void SetDim(size_t axis, int64_t extent) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = extent;
    if (axis >= meant_rank_) meant_rank_ = axis + 1;
    if (rank_ < axis) rank_ = axis;
  }
  Shape& AppendDim(int64_t extent) {
    if (rank_ < kMaxDimNum) dims_[rank_++] = extent;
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

  // With the axis that SetDim left beyond the rank.
  size_t tiletune_meant_rank() const { return meant_rank_ > rank_ ? meant_rank_ : rank_; }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum]{};
  size_t meant_rank_ = 0;
};

struct Stride : Shape {
  int64_t GetStride(size_t axis) const { return GetDim(axis); }
};

template <class T>
class Range {
 public:
  Range(T* least, T* most) : least_(least), most_(most) {}
  explicit Range(T* both = nullptr) : Range(both, both) {}

  T* GetMin() const { return least_; }
  T* GetMax() const { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_;
  T* most_;
};

struct StorageShape {
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  const Shape& GetShape() const { return origin_; }
  Shape& MutableShape() { return origin_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

struct StorageFormat {
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format_(format) {}
  ge::Format GetOriginFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_; }
  bool operator==(const StorageFormat& other) const { return format_ == other.format_; }
  bool operator!=(const StorageFormat& other) const { return format_ != other.format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc() = default;
  explicit CompileTimeTensorDesc(const tiletune::framework::Tensor& given)
      : dtype_(static_cast<ge::DataType>(given.dtype)),
        format_(static_cast<ge::Format>(given.format)) {}

  ge::DataType GetDataType() const { return dtype_; }
  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  ge::DataType dtype_ = ge::DT_FLOAT;
  StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() = default;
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
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  TensorPlacement GetPlacement() const { return elements_ != nullptr ? kOnHost : kOnDeviceHbm; }

  void* GetAddr() const {
    static bool is_hinted = false;
    if (elements_ == nullptr && !std::exchange(is_hinted, true))
      std::fprintf(stderr,
                   "%sit asked for a tensor's values, which are on the device; except on a "
                   "310B, that needs ValueDepend in the OpDef\n",
                   tiletune::framework::kHintMark);
    return const_cast<void*>(elements_);
  }
  template <class T>
  T* GetData() const {
    return static_cast<T*>(GetAddr());
  }

 private:
  StorageShape shape_;
  const void* elements_ = nullptr;
};

}  // namespace gert
