// A model of the vendor's Power call on integers (CANN asc-devkit 9.1.0), written from a
// description of its instruction sequence, with its defects. It squares up to the exponent's
// highest bit, and then multiplies once for each unit that is left.
#pragma once

#include "kernels/ops/power/pass.asc.h"

namespace tiletune::power {

class StockIntegers {
 public:
  __aicore__ explicit StockIntegers(const Tiling& tiling)
      : dims_(tiling.dims), slot_(tiling.pass_elements) {
    scalar_ = in_ub<int32_t>(tiling.areas[kWork0]);
    left_ = scalar_[dims_.mode == kTensorTensor ? 0 : slot_];
    size_ = left_[slot_];
    reached_ = size_[slot_];
    a_ = reached_[slot_];
    b_ = a_[slot_];
    c_ = b_[slot_];
    negative_ = c_[is_v220() ? 0 : slot_].ReinterpretCast<uint8_t>();
    done_ = negative_[slot_];
    cell_ = done_[slot_].ReinterpretCast<int32_t>();
  }

  __aicore__ void call(const Pass<int32_t>& all) {
    if (dims_.mode != kTensorTensor) {
      barrier();
      Duplicate(scalar_, dims_.integer, slot_);
      barrier();
    }
    for (int32_t at = 0; at < all.count; at += slot_) {
      n_ = least(slot_, all.count - at);
      x_ = dims_.mode == kScalarTensor ? scalar_ : all.x[at];
      y_ = dims_.mode == kTensorScalar ? scalar_ : all.y[at];
      z_ = all.z[at];
      if (dims_.mode == kTensorTensor && n_ < slot_) barrier();
      barrier();
      set_up();
      square();
      multiply();
      invert();
    }
  }

 private:
  __aicore__ static Floats real(const Ints& tensor) { return tensor.ReinterpretCast<float>(); }

  __aicore__ void to_real(const Ints& to, const Ints& from) const {
    Cast(real(to), from, RoundMode::CAST_NONE, n_);
    barrier();
  }

  __aicore__ void select(const Ints& to, const Bits& bits, const Ints& yes, const Ints& no) const {
    Duplicate(cell_, static_cast<int32_t>(bits.GetPhyAddr()), 1);
    barrier();
    SetCmpMask(cell_);
    barrier();
    set_count(n_);
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(real(to), real(yes), real(no), 1,
                                                    BinaryRepeatParams());
    SetMaskNorm();
  }

  // v200 compares only floats. Moved to around 1.0, small integers are all different ones.
  __aicore__ void mark_zeros(const Ints& values, bool exactly = false) const {
    constexpr int32_t kBitsOfOne = 0x3f800000;
    if (is_v220()) {
      compare(done_, values, CMPMODE::EQ, 0, n_);
    } else if (exactly) {
      Adds(c_, values, kBitsOfOne, n_);
      barrier();
      compare(done_, real(c_), CMPMODE::EQ, 1.0F, n_);
    } else {
      compare(done_, real(values), CMPMODE::EQ, 0.0F, n_);
    }
    barrier();
  }

  __aicore__ void halve_left() const {
    if (is_v220()) {
      ShiftRight(left_, left_, 1, n_);
      return barrier();
    }
    Duplicate(c_, -2, n_);
    barrier();
    And(words(c_), words(c_), words(left_), 2 * n_);
    barrier();
    to_real(c_, c_);
    Muls(real(c_), real(c_), 0.5F, n_);
    barrier();
    Cast(left_, real(c_), RoundMode::CAST_RINT, n_);
    barrier();
  }

  __aicore__ bool any_left() const {
    const Floats total = real(cell_)[kBlockFloats];
    to_real(a_, left_);
    ReduceSum(total, real(a_), real(b_), n_);
    barrier();
    return total.GetValue(0) != 0;
  }

  __aicore__ void set_up() const {
    to_real(a_, y_);
    compare(negative_, real(a_), CMPMODE::LT, 0.0F, n_);
    barrier();
    Muls(a_, y_, -1, n_);
    barrier();
    select(size_, negative_, a_, y_);
    barrier();
    Muls(left_, size_, 1, n_);
    barrier();
    mark_zeros(size_);
    Duplicate(a_, 1, n_);
    barrier();
    Duplicate(reached_, 1, n_);
    barrier();
    select(z_, done_, a_, x_);
    select(reached_, done_, size_, reached_);
    halve_left();
    mark_zeros(left_);
  }

  __aicore__ void square() const {
    while (any_left()) {
      Mul(a_, z_, z_, n_);
      Muls(b_, reached_, 2, n_);
      barrier();
      select(z_, done_, z_, a_);
      select(reached_, done_, reached_, b_);
      halve_left();
      mark_zeros(left_, true);
    }
  }

  __aicore__ void multiply() const {
    Sub(left_, size_, reached_, n_);
    barrier();
    mark_zeros(left_);
    while (any_left()) {
      Mul(a_, z_, x_, n_);
      barrier();
      Adds(b_, left_, -1, n_);
      barrier();
      select(z_, done_, z_, a_);
      select(left_, done_, left_, b_);
      mark_zeros(left_);
    }
  }

  __aicore__ void invert() const {
    mark_zeros(z_, true);
    to_real(a_, z_);
    Duplicate(real(b_), 1.0F, n_);
    barrier();
    Div(real(a_), real(b_), real(a_), n_);
    barrier();
    Cast(a_, real(a_), RoundMode::CAST_TRUNC, n_);
    barrier();
    select(z_, negative_, a_, z_);
    Duplicate(b_, 0, n_);
    barrier();
    select(z_, done_, b_, z_);
    barrier();
  }

  const Dims& dims_;
  int32_t slot_;
  int32_t n_ = 0;
  Ints scalar_, left_, size_, reached_, a_, b_, c_, cell_, x_, y_, z_;
  Bits negative_, done_;
};

}  // namespace tiletune::power
