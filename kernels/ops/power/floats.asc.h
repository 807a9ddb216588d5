// Our own methods for float Power. Each gives what C's pow gives for every special value.
#pragma once

#include "kernels/ops/power/pass.asc.h"
#include "kernels/ops/power/subnormals.asc.h"

namespace tiletune::power {

// Turns -inf into +inf and keeps every other sign. With a fractional exponent a finite negative
// base must give NaN, as its logarithm does, but -inf must not.
template <class T>
__aicore__ inline void lift_minus_infinity(const LocalTensor<T>& to, const LocalTensor<T>& x,
                                           int32_t count) {
  Muls(to, x, T(-0.5F), count);
  barrier();
  Adds(to, to, T(sizeof(T) == 2 ? -65504.0F : -3.40282347e38F), count);
  barrier();
  Max(to, to, x, count);
  barrier();
}

template <class T>
__aicore__ inline void square_root(const Pass<T>& p, bool keeps_subnormals = true) {
  lift_minus_infinity(p.z, p.x, p.count);
  take_in_place<Function::kSqrt>(p.z, p.count, keeps_subnormals);
  barrier();
  Adds(p.z, p.z, T(0), p.count);  // the root of -0 is -0, where pow gives +0
}

// What the vendor's operator (hicann/ops-math) does for a few exponents. It may destroy x, and its
// roots are wrong for -0 and -inf.
__aicore__ inline void stock_shortcut(const Pass<float>& p, float exponent) {
  if (exponent >= 1) return multiply_out(p, static_cast<uint32_t>(static_cast<int32_t>(exponent)));
  if (exponent == 0.5F) return Sqrt(p.z, p.x, p.count);
  if (exponent == -2) Mul(p.x, p.x, p.x, p.count);
  if (exponent == -0.5F) Sqrt(p.x, p.x, p.count);
  Duplicate(p.z, 1.0F, p.count);
  barrier();
  Div(p.z, p.z, p.x, p.count);
}

class FloatMethods {
 public:
  __aicore__ explicit FloatMethods(const Tiling& tiling)
      : t_(tiling), constant_(in_ub<float>(tiling.areas[kConstant])) {
    if (t_.method == kGeneral) {
      Duplicate(constant_.ReinterpretCast<int32_t>(), INT32_MIN, kBlockFloats);
    } else if (t_.areas[kConstant].bytes != 0) {
      Duplicate(constant_, 1.0F, kBlockFloats);
    }
  }

  __aicore__ void run(const Pass<float>& p) const {
    const float scalar = t_.dims.real;
    if (t_.method == kGeneral) return general(p);
    if (t_.method == kChain) {
      multiply_out(p, static_cast<uint32_t>(static_cast<int32_t>(scalar < 0 ? -scalar : scalar)));
    } else if (t_.method == kRoot) {
      square_root(p, has_subnormals());
    } else {
      if (t_.method == kLog) {
        lift_minus_infinity(p.z, p.x, p.count);
        take_in_place<Function::kLn>(p.z, p.count, has_subnormals());
        barrier();
        Muls(p.z, p.z, scalar, p.count);
      } else {
        Muls(p.z, p.y, t_.dims.log_base, p.count);
      }
      barrier();
      return take_in_place<Function::kExp>(p.z, p.count, has_subnormals());
    }
    if (scalar > 0) return;
    barrier();
    if (flushes_subnormals())
      return take_in_place<Function::kReciprocal>(p.z, p.count, has_subnormals());
    const Counted<> all(p.count);
    all([&](uint32_t at, uint32_t repeats) __aicore__ {
      issue<RowOp::kDiv>(p.z[at], constant_, p.z[at], repeats,
                         BinaryRepeatParams(1, 0, 1, 8, 0, 8));
    });
    SetMaskNorm();
  }

 private:
  // No f16 is a subnormal float.
  __aicore__ bool has_subnormals() const { return t_.dims.element_bytes == 4; }

  // The distance from |y| to the nearest even number: 0 if y is even, and 1 if it is odd. From 2^24
  // on, floats are 2 apart, so adding that rounds to even on either generation.
  __aicore__ static void measure_parity(const Floats& distance, const Floats& size, int32_t count) {
    constexpr float kEvenFrom = 16777216.0F;
    Mins(distance, size, kEvenFrom, count);
    barrier();
    Adds(size, distance, kEvenFrom, count);
    barrier();
    Adds(size, size, -kEvenFrom, count);
    barrier();
    Sub(distance, distance, size, count);
    barrier();
    Abs(distance, distance, count);
  }

  __aicore__ static void keep_or_zero(const Floats& to, const Bits& keep, const Floats& from,
                                      int32_t count) {
    Select(to, keep, from, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  }

  __aicore__ void general(const Pass<float>& p) const {
    const int32_t n = p.count;
    const Floats size = in_ub<float>(t_.areas[kWork0]);
    const Floats parity = in_ub<float>(t_.areas[kWork1]);
    const Floats log = in_ub<float>(t_.areas[kWork2]);
    const Bits y_counts = in_ub<uint8_t>(t_.areas[kMasks]);
    const Bits odd = y_counts[y_counts.GetSize() / 3];
    const Bits whole = odd[y_counts.GetSize() / 3];
    const int32_t ragged = n % kRepeatFloats;
    for (uint32_t id = kWork0; id <= kWork2 && ragged != 0; ++id) {
      Duplicate(in_ub<float>(t_.areas[id])[n - ragged], 0.0F, kRepeatFloats);  // for compare()
    }
    Abs(size, p.y, n);
    Abs(log, p.x, n);
    lift_minus_infinity(p.z, p.x, n);
    compare(y_counts, size, CMPMODE::NE, 0.0F, n);
    measure_parity(parity, size, n);
    barrier();
    compare(odd, parity, CMPMODE::EQ, 1.0F, n);
    compare(whole, parity, CMPMODE::EQ, 0.0F, n);
    barrier();
    Or(words(whole), words(whole), words(odd), DivCeil(n, 16));
    keep_or_zero(parity, odd, p.x, n);
    barrier();
    Select(log, whole, log, p.z, SELMODE::VSEL_TENSOR_TENSOR_MODE, n);
    and_block(parity, parity, constant_.ReinterpretCast<int32_t>(), n);
    barrier();
    take_in_place<Function::kLn>(log, n, has_subnormals());
    barrier();

    // Where one factor of y ln x is 0, the result is 1 even if the other is inf or NaN.
    const Bits& x_counts = odd;
    compare(x_counts, log, CMPMODE::NE, 0.0F, n);
    keep_or_zero(log, y_counts, log, n);
    barrier();
    keep_or_zero(p.z, x_counts, p.y, n);
    barrier();
    Mul(p.z, p.z, log, n);
    barrier();
    take_in_place<Function::kExp>(p.z, n, has_subnormals());
    barrier();
    Or(words(p.z), words(p.z), words(parity), 2 * n);
  }

  const Tiling& t_;
  Floats constant_;
};

}  // namespace tiletune::power
