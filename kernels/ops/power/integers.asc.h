// Our own methods for integer Power. They wrap like the chip, and need neither shifts nor masks,
// so they are the same on every generation.
#pragma once

#include "kernels/ops/power/pass.asc.h"

namespace tiletune::power {

class IntegerMethods {
 public:
  __aicore__ explicit IntegerMethods(const Tiling& tiling) : t_(tiling) {}

  __aicore__ void run(const Pass<int32_t>& p) const {
    if (t_.method == kChain) return multiply_out(p, t_.dims.integer);
    if (t_.method == kBits) return square_and_multiply(p);
    is_no_unit(p.z, p.x, p.count);
    Muls(p.z, p.z, -1, p.count);
    barrier();
    Adds(p.z, p.z, 1, p.count);
    if (t_.dims.integer % 2 == 0) return;
    barrier();
    Mul(p.z, p.z, p.x, p.count);
  }

 private:
  // 0 for 1 and -1, and 1 for all else: min((clamp(x, -2, 2)^2 - 1)^2, 1).
  __aicore__ static void is_no_unit(const Ints& to, const Ints& x, int32_t count) {
    Mins(to, x, 2, count);
    barrier();
    Maxs(to, to, -2, count);
    barrier();
    Mul(to, to, to, count);
    barrier();
    Adds(to, to, -1, count);
    barrier();
    Mul(to, to, to, count);
    barrier();
    Mins(to, to, 1, count);
    barrier();
  }

  __aicore__ void keep_bit(const Ints& to, const Ints& from, int32_t bit, int32_t count) const {
    const Ints mask = in_ub<int32_t>(t_.areas[kConstant]);
    Duplicate(mask, bit, kBlockFloats);
    barrier();
    and_block(to, from, mask, count);
    barrier();
  }

  // Rounding may overstate it, which only costs a turn.
  __aicore__ float largest_of(const Ints& values, const Floats& a, const Floats& b,
                              int32_t count) const {
    const Floats cell = in_ub<float>(t_.areas[kConstant])[kBlockFloats];
    Cast(a, values, RoundMode::CAST_NONE, count);
    barrier();
    fold<RowOp::kMax>(b, a, count);
    barrier();
    uint32_t left = DivCeil(count, kBlockFloats);
    for (; left > kBlockFloats; left = DivCeil(left, kBlockFloats)) {
      fold<RowOp::kMax>(b, b, left);
      barrier();
    }
    fold<RowOp::kMax>(cell, b, left);
    order<HardEvent::V_S>();
    return cell.GetValue(0);
  }

  __aicore__ void square_and_multiply(const Pass<int32_t>& p) const {
    const int32_t n = p.count;
    const Ints exponent = in_ub<int32_t>(t_.areas[kWork0]);
    const Ints step = in_ub<int32_t>(t_.areas[kWork1]);
    const Ints less_one = in_ub<int32_t>(t_.areas[kWork2]);  // x^(2^turn) - 1

    // Of a negative exponent only the parity counts, and it leaves 0 unless x is 1 or -1.
    keep_bit(exponent, p.y, 1, n);
    Max(exponent, exponent, p.y, n);
    barrier();
    const float largest =
        largest_of(exponent, step.ReinterpretCast<float>(), less_one.ReinterpretCast<float>(), n);
    Mins(p.z, p.y, 0, n);
    barrier();
    Maxs(p.z, p.z, -1, n);
    is_no_unit(step, p.x, n);
    Mul(p.z, p.z, step, n);
    barrier();
    Adds(p.z, p.z, 1, n);

    for (int32_t turn = 0; turn < 31 && static_cast<float>(1 << turn) <= largest; ++turn) {
      if (turn == 0) {
        Adds(less_one, p.x, -1, n);
      } else {
        Adds(step, less_one, 2, n);
        barrier();
        Mul(less_one, less_one, step, n);
      }
      keep_bit(step, exponent, 1 << turn, n);
      Mins(step, step, 1, n);
      barrier();
      Mul(step, step, less_one, n);
      barrier();
      Mul(step, step, p.z, n);
      barrier();
      Add(p.z, p.z, step, n);
    }
  }

  const Tiling& t_;
};

}  // namespace tiletune::power
