// A list of tensors, as the host passes it: 64-bit words that hold the offset of the pointers in
// bytes, then for each tensor its rank (with its index in the high half) and extents, and then the
// pointers. The first high half may instead hold the number of tensors.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kListTensorDesc{
    "ListTensorDesc, TensorDesc",       kEveryType, kEveryType, {}, kEveryType,
    "GetDesc needs tensors of one rank"};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* extents) { extents_ = extents; }
  uint64_t GetDim() { return rank_; }
  uint64_t GetIndex() { return index_; }
  uint64_t GetShape(uint32_t axis, tiletune::emu::Site site = tiletune::emu::caller()) {
    tiletune::ascendc::lib::require(axis < rank_, "the axis of GetShape must be below the rank",
                                    site);
    return extents_[axis];
  }
  T* GetDataPtr() { return data_; }
  // Its size counts bytes, as on the chip.
  GlobalTensor<T> GetDataObj() {
    uint64_t bytes = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) bytes *= extents_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* extents_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
  using Site = tiletune::emu::Site;
  static constexpr uint32_t kUnchecked = 0xffffffff;

 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t bytes = kUnchecked, uint32_t tensors = kUnchecked,
                 Site site = tiletune::emu::caller()) {
    Init(list, bytes, tensors, site);
  }

  void Init(void* list, uint32_t bytes = kUnchecked, uint32_t tensors = kUnchecked,
            Site site = tiletune::emu::caller()) {
    tiletune::ascendc::offered(tiletune::ascendc::lib::kListTensorDesc, site);
    words_.SetGlobalBuffer(static_cast<uint64_t*>(list));
    first_pointer_ = words_.GetValue(0, site) / sizeof(uint64_t);
    const uint64_t head = words_.GetValue(1, site);
    rank_ = static_cast<uint32_t>(head);
    may_mix_ranks_ = head >> 32 != 0;
    size_ =
        static_cast<uint32_t>(may_mix_ranks_ ? head >> 32 : (first_pointer_ - 1) / words_of_one());
    tiletune::ascendc::lib::require(
        bytes == kUnchecked || tensors == kUnchecked ||
            (tensors == size_ && bytes == (first_pointer_ + size_) * sizeof(uint64_t)),
        "the list of tensors has another length or count than the kernel expects", site);
  }

  template <class T>
  void GetDesc(TensorDesc<T>& tensor, uint32_t index, Site site = tiletune::emu::caller()) {
    tiletune::ascendc::lib::require(tensor.extents_ != nullptr, "call SetShapeAddr before GetDesc",
                                    site);
    tensor.data_ = GetDataPtr<T>(index, site);
    tiletune::ascendc::lib::require(
        !may_mix_ranks_ || index == 0 ||
            words_.GetValue(1 + index * words_of_one(), site) == (uint64_t{index} << 32 | rank_),
        "GetDesc needs all tensors of a list to have one rank; give their shapes equally many "
        "extents",
        site);
    tensor.rank_ = rank_;
    tensor.index_ = index;
    for (uint32_t axis = 0; axis < rank_; ++axis)
      tensor.extents_[axis] = words_.GetValue(2 + index * words_of_one() + axis, site);
  }

  template <class T>
  T* GetDataPtr(uint32_t index, Site site = tiletune::emu::caller()) {
    tiletune::ascendc::lib::require(index < size_, "the index lies beyond the list of tensors",
                                    site);
    return __builtin_bit_cast(T*, words_.GetValue(first_pointer_ + index, site));
  }

  uint32_t GetSize() { return size_; }

 private:
  // A scalar still has one word for its extents.
  uint64_t words_of_one() const { return rank_ == 0 ? 2 : uint64_t{1} + rank_; }

  GlobalTensor<uint64_t> words_;
  uint64_t first_pointer_ = 0;
  uint32_t rank_ = 0;
  uint32_t size_ = 0;
  bool may_mix_ranks_ = false;
};

}  // namespace AscendC
