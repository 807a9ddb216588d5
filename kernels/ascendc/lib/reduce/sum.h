// AscendC::Sum, over the last axis.
#pragma once

#include "kernels/ascendc/lib/reduce/tree_sums.h"

namespace tiletune::ascendc::lib {
inline constexpr Interface kSum{"Sum", kHalfAndFloat, kHalfAndFloat,
                                {},    kHalfAndFloat, "f16 is summed in f16"};
}  // namespace tiletune::ascendc::lib

namespace AscendC {

struct SumParams {
  uint32_t outter = 1, inner, n;  // rows, their length with the padding, and without
};

// The last three template arguments do nothing, as in the vendor's.
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const SumParams& sumParams,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kSum, T>(site);
  matrix::require_padded_rows<T>(sumParams.n, sumParams.inner);
  if (uses_registers())
    return matrix::sum_in_registers(dstTensor, srcTensor, {}, sharedTmpBuffer,
                                    {sumParams.outter, sumParams.n, sumParams.inner},
                                    tiletune::ascendc::dtype_of<T>());
  SetMaskCount();
  matrix::sum_each_row(dstTensor, srcTensor, sharedTmpBuffer.ReinterpretCast<T>(),
                       {sumParams.outter, sumParams.n, sumParams.inner});
  SetMaskNorm();
  ResetMask();
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
         const SumParams& sumParams, tiletune::emu::Site site = tiletune::emu::caller()) {
  Sum(dstTensor, srcTensor, tiletune::ascendc::lib::stack_buffer(), sumParams, site);
}

}  // namespace AscendC
