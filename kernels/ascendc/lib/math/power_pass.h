// What the float and the integer half of AscendC::Power share.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

// The base or the exponent: a tensor, or a scalar of its type.
template <class T>
struct PowerOperand {
  PowerOperand(const LocalTensor<T>& given) : tensor(given) {}
  PowerOperand(const T& given) : is_scalar(true), scalar(given) {}

  [[nodiscard]] Argument argument() const { return is_scalar ? Argument(scalar) : tensor; }

  bool is_scalar = false;
  LocalTensor<T> tensor;
  T scalar{};
};

// The temp buffer is cut into slots, and a pass takes as many elements as a slot holds.
class PowerPass {
 protected:
  using Ints = LocalTensor<int32_t>;
  using Bits = LocalTensor<uint8_t>;

  PowerPass(uint32_t temp_bytes, uint32_t slots) : slot_(temp_bytes / 4 / slots / 32 * 32) {
    ASSERT(slot_ > 0);
  }

  // A chip that lacks shifts and most casts needs a slot more to work round them.
  static bool has_shifts_and_casts() { return chip().shifts && chip().all_casts; }

  template <class T>
  static LocalTensor<uint16_t> words(const LocalTensor<T>& tensor) {
    return tensor.template ReinterpretCast<uint16_t>();
  }
  template <class T>
  void compare(const Bits& to, const LocalTensor<T>& from, CMPMODE relation, T scalar) const {
    CompareScalar(to, from, scalar, relation, AlignUp(n_, 64));
  }
  // Compare reads whole repeats. The vendor's goes past the end of a short tensor, and drops those
  // bits; this one reads a copy then.
  template <class T>
  LocalTensor<T> comparable(const LocalTensor<T>& values, const LocalTensor<T>& spare) const {
    if (values.GetSize() >= AlignUp(n_, 64)) return values;
    Muls(spare, values, T{1}, n_);
    barrier();
    return spare;
  }
  void count_lanes() const {
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, n_);
  }

  int32_t slot_;   // elements
  int32_t n_ = 0;  // of this pass
};

}  // namespace tiletune::ascendc::lib
