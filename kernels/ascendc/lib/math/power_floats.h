// AscendC::Power on floats: exp(y ln|x|) in f32, and then the signs and the special values.
#pragma once

#include "kernels/ascendc/lib/math/power_pass.h"

namespace tiletune::ascendc::lib {

template <class T>
class FloatPower : PowerPass {
  static constexpr bool kIsHalf = sizeof(T) == 2;
  static constexpr uint32_t kConstantBytes = 256;

 public:
  FloatPower(const PowerOperand<T>& base, const PowerOperand<T>& exponent, const Bits& temp)
      : PowerPass(
            temp.GetSize() > kConstantBytes ? temp.GetSize() - kConstantBytes : 0,
            (kIsHalf ? 3 : base.is_scalar + exponent.is_scalar) + (has_shifts_and_casts() ? 4 : 5)),
        base_(base),
        exponent_(exponent) {
    one_ = temp.ReinterpretCast<float>();
    nan_ = one_[8];
    Floats next = one_[kConstantBytes / 4];
    const auto cut = [&](bool wanted) {
      const Floats slot = next;
      if (wanted) next = next[slot_];
      return slot;
    };
    wide_x_ = cut(kIsHalf || base_.is_scalar);
    wide_y_ = cut(kIsHalf || exponent_.is_scalar);
    wide_z_ = cut(kIsHalf);
    a_ = cut(true);
    b_ = cut(true);
    c_ = cut(true);
    spare_ = cut(!has_shifts_and_casts());
    masks_ = next.ReinterpretCast<uint8_t>();
  }

  void run(const LocalTensor<T>& dst, int32_t count) {
    const bool has_scalar = base_.is_scalar || exponent_.is_scalar;
    Duplicate(one_, 1.0F, 8);
    Duplicate(nan_.ReinterpretCast<uint32_t>(), F32_NAN, 8);
    if (has_scalar) {
      if (!kIsHalf) barrier();
      Duplicate(base_.is_scalar ? wide_x_ : wide_y_,
                static_cast<float>((base_.is_scalar ? base_ : exponent_).scalar), slot_);
      if (!kIsHalf || base_.is_scalar) barrier();
    }
    for (int32_t at = 0; at < count; at += slot_) {
      n_ = count - at < slot_ ? count - at : slot_;
      x_ = operand(wide_x_, base_, at);
      y_ = operand(wide_y_, exponent_, at);
      z_ = kIsHalf ? wide_z_ : dst[at].template ReinterpretCast<float>();
      if (kIsHalf || (!has_scalar && n_ == slot_)) barrier();
      barrier();
      magnitude();
      apply_sign();
      patch();
      if constexpr (kIsHalf) {
        narrow(dst[at], z_, n_);
        barrier();
      }
    }
  }

 private:
  Floats operand(const Floats& wide, const PowerOperand<T>& given, int32_t at) const {
    if constexpr (kIsHalf) {
      if (!given.is_scalar) widen(wide, given.tensor[at], n_);
      return wide;
    } else {
      return given.is_scalar ? wide : given.tensor[at];
    }
  }

  Bits mask(int32_t index) const { return masks_[index * slot_]; }
  Bits whole() const { return mask(1); }

  // Every step of these is followed by a barrier.
  void absolute(const Floats& to, const Floats& from) const {
    Abs(to, from, n_);
    barrier();
  }
  void scale(const Floats& to, const Floats& from, float factor) const {
    Muls(to, from, factor, n_);
    barrier();
  }
  void subtract(const Floats& from, const Floats& what) const {
    Sub(from, from, what, n_);
    barrier();
  }
  void test(const Bits& to, const Floats& from, CMPMODE relation, float scalar) const {
    compare(to, from, relation, scalar);
    barrier();
  }
  void both(const Bits& to, const Bits& other) const {
    And(words(to), words(to), words(other), DivCeil(n_, 16));
    barrier();
  }
  void either(const Bits& to, const Bits& other) const {
    Or(words(to), words(to), words(other), DivCeil(n_, 16));
    barrier();
  }

  void round(const Floats& to, const Floats& from, RoundMode mode) const {
    if (has_shifts_and_casts()) {
      Cast(to, from, mode, n_);
    } else {
      const Ints whole_numbers = spare_.ReinterpretCast<int32_t>();
      Cast(whole_numbers, from, mode, n_);
      barrier();
      Cast(to, whole_numbers, RoundMode::CAST_NONE, n_);
    }
    barrier();
  }

  void keep_or(const Floats& values, const Bits& keep, const Floats& constant) const {
    SetCmpMask(constant);
    barrier();
    count_lanes();
    Select(values, keep, values, 1, BinaryRepeatParams());
    SetMaskNorm();
    barrier();
  }

  void magnitude() const {
    absolute(a_, x_);
    Ln(a_, a_, n_);
    barrier();
    Mul(a_, a_, y_, n_);
    barrier();
    Exp(z_, a_, n_);
    barrier();
  }

  void test_sign_bit(const Bits& to) const {
    if (has_shifts_and_casts()) {
      ShiftRight(b_.ReinterpretCast<uint32_t>(), x_.ReinterpretCast<uint32_t>(), 31U, n_);
      barrier();
      compare(to, b_.ReinterpretCast<int32_t>(), CMPMODE::EQ, 1);
      return barrier();
    }
    Duplicate(b_.ReinterpretCast<int32_t>(), INT32_MIN, n_);
    Duplicate(c_, 1.0F, n_);
    barrier();
    And(words(b_), words(b_), words(x_), 2 * n_);
    barrier();
    Or(words(b_), words(b_), words(c_), 2 * n_);
    barrier();
    test(to, b_, CMPMODE::LT, 0);
  }

  void apply_sign() const {
    absolute(a_, y_);
    round(a_, a_, RoundMode::CAST_RINT);
    scale(b_, a_, 0.5F);
    round(b_, b_, RoundMode::CAST_FLOOR);
    scale(b_, b_, 2);
    subtract(a_, b_);
    scale(a_, a_, -2);
    Adds(a_, a_, 1.0F, n_);
    barrier();
    round(a_, a_, RoundMode::CAST_RINT);

    test_sign_bit(mask(0));
    absolute(b_, y_);
    round(c_, b_, RoundMode::CAST_RINT);
    subtract(b_, c_);
    absolute(b_, b_);
    test(whole(), b_, CMPMODE::LT, 1e-8F);
    both(mask(0), whole());
    keep_or(a_, mask(0), one_);
    Mul(z_, z_, a_, n_);
    barrier();
  }

  void patch() const {
    const float infinity = __builtin_huge_valf();
    const Floats x = comparable(x_, b_), y = comparable(y_, c_);
    absolute(a_, y_);
    test(mask(0), y, CMPMODE::NE, 0);
    test(mask(2), x, CMPMODE::NE, 1);
    both(mask(0), mask(2));
    test(mask(2), x, CMPMODE::NE, -1);
    test(mask(3), a_, CMPMODE::NE, infinity);
    either(mask(2), mask(3));
    both(mask(0), mask(2));
    keep_or(z_, mask(0), one_);

    absolute(a_, y_);
    test(mask(0), a_, CMPMODE::EQ, infinity);
    Or(words(mask(0)), words(mask(0)), words(whole()), DivCeil(n_, 16));
    compare(mask(2), x, CMPMODE::GE, 0.0F);
    test(mask(3), x, CMPMODE::EQ, -infinity);
    either(mask(2), mask(3));
    either(mask(0), mask(2));
    keep_or(z_, mask(0), nan_);
  }

  PowerOperand<T> base_, exponent_;
  Floats one_, nan_, wide_x_, wide_y_, wide_z_, a_, b_, c_, spare_, x_, y_, z_;
  Bits masks_;
};

}  // namespace tiletune::ascendc::lib
