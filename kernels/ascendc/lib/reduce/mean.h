// AscendC::Mean, over the last axis.
#pragma once

#include "kernels/ascendc/lib/reduce/tree_sums.h"

namespace AscendC {
struct MeanParams {
  uint32_t outter = 1, inner, n;  // rows, their length with the padding, and without
};
}  // namespace AscendC

namespace tiletune::ascendc::lib {
inline constexpr Interface kMean{"Mean", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "accType is T or float"};
}  // namespace tiletune::ascendc::lib

namespace tiletune::ascendc::lib::matrix {

template <class T>
class MeanCall {
 public:
  MeanCall(const LocalTensor<T>& y, const LocalTensor<T>& x, const Floats& temp, MeanParams params)
      : y_(y),
        x_(x),
        temp_(temp),
        p_(params),
        reciprocal_(1.0F / static_cast<float>(static_cast<int32_t>(params.n))) {}

  template <class Sum>
  void run() const {
    if (uses_registers())
      return sum_in_registers(y_, x_, reciprocal_, temp_, {p_.outter, p_.n, p_.inner},
                              dtype_of<Sum>());
    SetMaskCount();
    if constexpr (std::is_same_v<T, Sum>) {
      in_own_type();
    } else {
      in_float();
    }
    SetMaskNorm();
    ResetMask();
  }

 private:
  void in_own_type() const {
    sum_each_row(y_, x_, temp_.template ReinterpretCast<T>(), {p_.outter, p_.n, p_.inner});
    recount(p_.outter);
    Muls<T, false>(y_, y_, T(reciprocal_), MASK_PLACEHOLDER, 1, UnaryRepeatParams());
  }

  // A sum of one element moves it to a place that need not start a block.
  void place(uint32_t row, const Floats& mean) const {
    Cast<T, float, false>(mean.ReinterpretCast<T>(), mean, RoundMode::CAST_NONE, MASK_PLACEHOLDER,
                          1, UnaryRepeatParams(1, 1, 4, 8));
    barrier();
    sum_repeats(y_[row], mean.ReinterpretCast<T>());
  }

  void in_float() const {
    const Floats total = temp_[p_.inner];
    for (uint32_t row = 0; row < p_.outter; ++row) {
      recount(p_.n);
      Cast<float, T, false>(temp_, x_[row * p_.inner], RoundMode::CAST_NONE, MASK_PLACEHOLDER, 1,
                            UnaryRepeatParams(1, 1, 8, 4));
      barrier();
      sum_repeats(total, temp_);
      barrier();
      sum_levels(total, total, DivCeil(p_.n, kRepeatFloats));
      recount(1);
      Muls<float, false>(total, total, reciprocal_, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
      barrier();
      place(row, total);
    }
  }

  LocalTensor<T> y_, x_;
  Floats temp_;
  MeanParams p_;
  float reciprocal_;
};

}  // namespace tiletune::ascendc::lib::matrix

namespace AscendC {

// The last three template arguments do nothing, as in the vendor's.
template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
          const LocalTensor<uint8_t>& sharedTmpBuffer, const MeanParams& meanParams,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kMean, T>(site);
  matrix::require_padded_rows<T>(meanParams.n, meanParams.inner);
  matrix::MeanCall<T>(dstTensor, srcTensor, sharedTmpBuffer.ReinterpretCast<float>(), meanParams)
      .template run<accType>();
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,
          int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
          const MeanParams& meanParams, tiletune::emu::Site site = tiletune::emu::caller()) {
  Mean<T, accType>(dstTensor, srcTensor, tiletune::ascendc::lib::stack_buffer(), meanParams, site);
}

}  // namespace AscendC
