// An operator's attributes, which host code reads by their place in the OpDef.
#pragma once

#include "kernels/ascendc/framework/exchange.h"

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(const void* elements, size_t count) : elements_(elements), count_(count) {}

  size_t GetSize() const { return count_; }
  size_t GetCapacity() const { return count_; }
  const void* GetData() const { return elements_; }

 private:
  const void* elements_;
  size_t count_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
 public:
  size_t GetSize() const { return lists.size(); }
  const ContinuousVector* Get(size_t index) const {
    return index < lists.size() ? &lists[index] : nullptr;
  }

  std::vector<ContinuousVector> lists;
};

class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(const std::vector<tiletune::framework::Attribute>& all);

  size_t GetAttrNum() const { return values_.size(); }
  // As with the vendor's, nothing checks the type.
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return static_cast<const T*>(index < values_.size() ? values_[index] : nullptr);
  }

  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  auto* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  auto* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  auto* GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

 private:
  // The process ends with the call, so nothing is freed.
  static const void* lasting_value(const tiletune::framework::Attribute& one);

  std::vector<const void*> values_;
};

}  // namespace gert
