// One pass of Power: some elements of z = x^y, and the steps that all methods share.
#pragma once

#include "kernels/ops/common/transfers.asc.h"
#include "kernels/ops/common/vector_rows.asc.h"
#include "kernels/ops/power/plan/power_tiling.h"

namespace tiletune::power {

using namespace asc;
using Ints = LocalTensor<int32_t>;
using Bits = LocalTensor<uint8_t>;

template <class T>
struct Pass {
  LocalTensor<T> z, x, y;
  int32_t count;
};

template <class T>
__aicore__ inline LocalTensor<uint16_t> words(const LocalTensor<T>& tensor) {
  return tensor.template ReinterpretCast<uint16_t>();
}

// Runs whole repeats, so it reads up to 63 lanes past `count`.
template <class T>
__aicore__ inline void compare(const Bits& to, const LocalTensor<T>& from, CMPMODE relation,
                               T scalar, int32_t count) {
  CompareScalar(to, from, scalar, relation, AlignUp(count, kRepeatFloats));
}

// to = from & the one block `mask`, for 32-bit elements.
template <class T>
__aicore__ inline void and_block(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                 const Ints& mask, int32_t count) {
  const Counted<uint16_t> all(2 * count);
  all([&](uint32_t at, uint32_t repeats) __aicore__ {
    CurrentMask lanes;
    And<uint16_t, false>(words(to)[at], words(from)[at], words(mask), lanes.bits, repeats,
                         BinaryRepeatParams(1, 1, 0, 8, 8, 0));
  });
  SetMaskNorm();
}

// z = x^exponent for an exponent of 1 or more, from its highest bit down. No barrier follows.
template <class T>
__aicore__ inline void multiply_out(const Pass<T>& p, uint32_t exponent) {
  if (exponent == 1) return Muls(p.z, p.x, T(1), p.count);
  LocalTensor<T> so_far = p.x;
  for (uint32_t bit = power_of_two_within(exponent) / 2; bit != 0; bit /= 2) {
    Mul(p.z, so_far, so_far, p.count);
    so_far = p.z;
    if (bit > 1 || (exponent & bit) != 0) barrier();
    if ((exponent & bit) == 0) continue;
    Mul(p.z, p.z, p.x, p.count);
    if (bit > 1) barrier();
  }
}

}  // namespace tiletune::power
