// The members of an argument that is a list of tensors. It reads the table itself, since the
// vendor's headers have no ListTensorDesc for v300.
#pragma once

#include "kernels/ops/common/generations.asc.h"

namespace tiletune::asc {

// The table's first word is the offset of its pointers in bytes, and the shapes lie in between. The
// second has the first rank in its low half, and in its high half the size of the list, or 0.
class TensorList {
 public:
  __aicore__ void open(GM_ADDR table) {
    words_.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(table));
    first_pointer_ = words_.GetValue(0) / sizeof(uint64_t);
    head_ = words_.GetValue(1);
  }

  __aicore__ uint32_t size() const {
    if (head_ >> 32 != 0) return head_ >> 32;
    const uint64_t words_of_a_shape = head_ == 0 ? 2 : 1 + head_;  // a scalar has one extent
    return (first_pointer_ - 1) / words_of_a_shape;
  }
  __aicore__ GM_ADDR operator[](uint32_t member) const {
    return reinterpret_cast<GM_ADDR>(words_.GetValue(first_pointer_ + member));
  }

 private:
  GlobalTensor<uint64_t> words_;
  uint64_t first_pointer_ = 0;
  uint64_t head_ = 0;
};

}  // namespace tiletune::asc
