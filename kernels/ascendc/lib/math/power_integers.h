// AscendC::Power on integers. It squares up to the exponent's highest bit, and then multiplies once
// for each unit that is left.
#pragma once

#include "kernels/ascendc/lib/math/power_pass.h"

namespace tiletune::ascendc::lib {

template <class T>
class IntegerPower : PowerPass {
 public:
  IntegerPower(const PowerOperand<T>& base, const PowerOperand<T>& exponent, const Bits& temp)
      : PowerPass(temp.GetSize(),
                  base.is_scalar + exponent.is_scalar + (has_shifts_and_casts() ? 6 : 7)),
        base_(base),
        exponent_(exponent) {
    scalar_ = temp.ReinterpretCast<int32_t>();
    left_ = scalar_[has_scalar() ? slot_ : 0];
    size_ = left_[slot_];
    reached_ = size_[slot_];
    a_ = reached_[slot_];
    b_ = a_[slot_];
    c_ = b_[slot_];
    negative_ = c_[has_shifts_and_casts() ? 0 : slot_].template ReinterpretCast<uint8_t>();
    done_ = negative_[slot_];
    cell_ = done_[slot_].template ReinterpretCast<int32_t>();
  }

  void run(const Ints& dst, int32_t count) {
    if (has_scalar()) {
      barrier();
      Duplicate(scalar_, (base_.is_scalar ? base_ : exponent_).scalar, slot_);
      barrier();
    }
    for (int32_t at = 0; at < count; at += slot_) {
      n_ = count - at < slot_ ? count - at : slot_;
      x_ = base_.is_scalar ? scalar_ : base_.tensor[at];
      y_ = exponent_.is_scalar ? scalar_ : exponent_.tensor[at];
      z_ = dst[at];
      if (!has_scalar() && n_ < slot_) barrier();
      barrier();
      set_up();
      square();
      multiply();
      invert();
    }
  }

 private:
  bool has_scalar() const { return base_.is_scalar || exponent_.is_scalar; }
  static Floats real(const Ints& tensor) { return tensor.ReinterpretCast<float>(); }

  void to_real(const Ints& to, const Ints& from) const {
    Cast(real(to), from, RoundMode::CAST_NONE, n_);
    barrier();
  }

  void select(const Ints& to, const Bits& bits, const Ints& yes, const Ints& no) const {
    Duplicate(cell_, static_cast<int32_t>(bits.GetPhyAddr()), 4);  // all that SetCmpMask reads
    barrier();
    SetCmpMask(cell_);
    barrier();
    count_lanes();
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(real(to), real(yes), real(no), 1,
                                                    BinaryRepeatParams());
    SetMaskNorm();
  }

  // v200 compares only floats. Moved to around 1.0, small integers are all different ones.
  void mark_zeros(const Ints& values, bool exactly = false) const {
    constexpr int32_t kBitsOfOne = 0x3f800000;
    if (has_shifts_and_casts()) {
      compare(done_, comparable(values, b_), CMPMODE::EQ, 0);
    } else if (exactly) {
      Adds(c_, values, kBitsOfOne, n_);
      barrier();
      compare(done_, real(c_), CMPMODE::EQ, 1.0F);
    } else {
      compare(done_, real(values), CMPMODE::EQ, 0.0F);
    }
    barrier();
  }

  void halve_left() const {
    if (has_shifts_and_casts()) {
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

  bool any_left() const {
    const Floats total = real(cell_)[8];
    to_real(a_, left_);
    ReduceSum(total, real(a_), real(b_), n_);
    barrier();
    return total.GetValue(0) != 0;
  }

  void set_up() const {
    to_real(a_, y_);
    compare(negative_, real(a_), CMPMODE::LT, 0.0F);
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

  void square() const {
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

  void multiply() const {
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

  void invert() const {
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

  PowerOperand<T> base_, exponent_;
  Ints scalar_, left_, size_, reached_, a_, b_, c_, cell_, x_, y_, z_;
  Bits negative_, done_;
};

}  // namespace tiletune::ascendc::lib
