// A model of the vendor's Power call on floats (CANN asc-devkit 9.1.0), written from a description
// of its instruction sequence, with its defects. Also the shortcuts of its operator
// (hicann/ops-math).
#pragma once

#include "kernels/ops/power/pass.asc.h"

namespace tiletune::power {

template <class T>
class StockFloats {
  static constexpr bool kIsHalf = sizeof(T) == 2;

 public:
  __aicore__ explicit StockFloats(const Tiling& tiling)
      : dims_(tiling.dims), slot_(tiling.pass_elements) {
    one_ = in_ub<float>(tiling.areas[kWork0]);
    nan_ = one_[kBlockFloats];
    Floats next = one_[kRepeatFloats];
    const auto cut = [&](bool wanted) {
      const Floats slot = next;
      if (wanted) next = next[slot_];
      return slot;
    };
    wide_x_ = cut(kIsHalf || dims_.mode == kScalarTensor);
    wide_y_ = cut(kIsHalf || dims_.mode == kTensorScalar);
    wide_z_ = cut(kIsHalf);
    a_ = cut(true);
    b_ = cut(true);
    c_ = cut(true);
    spare_ = cut(!is_v220());
    masks_ = next.ReinterpretCast<uint8_t>();
  }

  __aicore__ void call(const Pass<T>& all) {
    Duplicate(one_, 1.0F, kBlockFloats);
    Duplicate(nan_.ReinterpretCast<uint32_t>(), F32_NAN, kBlockFloats);
    if (dims_.mode != kTensorTensor) {
      if (!kIsHalf) barrier();
      Duplicate(dims_.mode == kScalarTensor ? wide_x_ : wide_y_, dims_.real, slot_);
      if (!kIsHalf || dims_.mode == kScalarTensor) barrier();
    }
    for (int32_t at = 0; at < all.count; at += slot_) {
      n_ = least(slot_, all.count - at);
      x_ = operand(wide_x_, all.x[at], dims_.mode == kScalarTensor);
      y_ = operand(wide_y_, all.y[at], dims_.mode == kTensorScalar);
      z_ = kIsHalf ? wide_z_ : all.z[at].template ReinterpretCast<float>();
      if (kIsHalf || (dims_.mode == kTensorTensor && n_ == slot_)) barrier();
      barrier();
      magnitude();
      apply_sign();
      patch();
      if (!kIsHalf) continue;
      narrow(all.z[at], z_, n_);
      barrier();
    }
  }

 private:
  __aicore__ Floats operand(const Floats& wide, const LocalTensor<T>& given, bool is_scalar) const {
    if constexpr (kIsHalf) {
      if (!is_scalar) widen(wide, given, n_);
      return wide;
    } else {
      return is_scalar ? wide : given;
    }
  }

  __aicore__ Bits mask(int32_t index) const { return masks_[index * slot_]; }
  __aicore__ Bits whole() const { return mask(1); }

  // Every step of these is followed by a barrier.
  __aicore__ void absolute(const Floats& to, const Floats& from) const {
    Abs(to, from, n_);
    barrier();
  }
  __aicore__ void scale(const Floats& to, const Floats& from, float factor) const {
    Muls(to, from, factor, n_);
    barrier();
  }
  __aicore__ void subtract(const Floats& from, const Floats& what) const {
    Sub(from, from, what, n_);
    barrier();
  }
  __aicore__ void test(const Bits& to, const Floats& from, CMPMODE relation, float scalar) const {
    compare(to, from, relation, scalar, n_);
    barrier();
  }
  __aicore__ void both(const Bits& to, const Bits& other) const {
    And(words(to), words(to), words(other), DivCeil(n_, 16));
    barrier();
  }
  __aicore__ void either(const Bits& to, const Bits& other) const {
    Or(words(to), words(to), words(other), DivCeil(n_, 16));
    barrier();
  }

  __aicore__ void round(const Floats& to, const Floats& from, RoundMode mode) const {
    if (is_v220()) {
      Cast(to, from, mode, n_);
    } else {
      const Ints whole_numbers = spare_.ReinterpretCast<int32_t>();
      Cast(whole_numbers, from, mode, n_);
      barrier();
      Cast(to, whole_numbers, RoundMode::CAST_NONE, n_);
    }
    barrier();
  }

  __aicore__ void keep_or(const Floats& values, const Bits& keep, const Floats& constant) const {
    SetCmpMask(constant);
    barrier();
    set_count(n_);
    Select(values, keep, values, 1, BinaryRepeatParams());
    SetMaskNorm();
    barrier();
  }

  __aicore__ void magnitude() const {
    absolute(a_, x_);
    Ln(a_, a_, n_);
    barrier();
    Mul(a_, a_, y_, n_);
    barrier();
    Exp(z_, a_, n_);
    barrier();
  }

  __aicore__ void test_sign_bit(const Bits& to) const {
    if (is_v220()) {
      ShiftRight(b_.ReinterpretCast<uint32_t>(), x_.ReinterpretCast<uint32_t>(), 31U, n_);
      barrier();
      compare(to, b_.ReinterpretCast<int32_t>(), CMPMODE::EQ, 1, n_);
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

  __aicore__ void apply_sign() const {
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

  __aicore__ void patch() const {
    const float infinity = __builtin_huge_valf();
    absolute(a_, y_);
    test(mask(0), y_, CMPMODE::NE, 0);
    test(mask(2), x_, CMPMODE::NE, 1);
    both(mask(0), mask(2));
    test(mask(2), x_, CMPMODE::NE, -1);
    test(mask(3), a_, CMPMODE::NE, infinity);
    either(mask(2), mask(3));
    both(mask(0), mask(2));
    keep_or(z_, mask(0), one_);

    absolute(a_, y_);
    test(mask(0), a_, CMPMODE::EQ, infinity);
    Or(words(mask(0)), words(mask(0)), words(whole()), DivCeil(n_, 16));
    compare(mask(2), x_, CMPMODE::GE, 0.0F, n_);
    test(mask(3), x_, CMPMODE::EQ, -infinity);
    either(mask(2), mask(3));
    either(mask(0), mask(2));
    keep_or(z_, mask(0), nan_);
  }

  const Dims& dims_;
  int32_t slot_;
  int32_t n_ = 0;
  Floats one_, nan_, wide_x_, wide_y_, wide_z_, a_, b_, c_, spare_, x_, y_, z_;
  Bits masks_;
};

// It may destroy x. Its roots are wrong for -0 and -inf.
__aicore__ inline void stock_shortcut(const Pass<float>& p, float exponent) {
  if (exponent >= 1) return multiply_out(p, static_cast<uint32_t>(static_cast<int32_t>(exponent)));
  if (exponent == 0.5F) return Sqrt(p.z, p.x, p.count);
  if (exponent == -2) Mul(p.x, p.x, p.x, p.count);
  if (exponent == -0.5F) Sqrt(p.x, p.x, p.count);
  Duplicate(p.z, 1.0F, p.count);
  barrier();
  Div(p.z, p.z, p.x, p.count);
}

}  // namespace tiletune::power
