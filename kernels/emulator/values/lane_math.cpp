// Exp and Ln of lane_kernels.h.
#include <array>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/emulator/values/lane_math.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/emulator/values/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tiletune::emu::HWY_NAMESPACE {
namespace {

using Doubles = hn::Vec<Tag<double>>;

// 2^k x e^r. Highway's Exp takes twice as long, for a range that floats do not have.
HWY_INLINE Doubles exponential(Doubles x) {
  // Of (e^r - 1 - r) / r^2, through ten Chebyshev nodes within ln(2) / 2. The error is under 2^-55.
  constexpr std::array kCoefficients{0x1.af38a0d2d9620p-26,
                                     0x1.28917e2c43a66p-22,
                                     0x1.71de0db21e27fp-19,
                                     0x1.a019b9133a48ap-16,
                                     0x1.a01a01a7c327ap-13,
                                     0x1.6c16c1788a49bp-10,
                                     0x1.11111111109b4p-7,
                                     0x1.5555555553d67p-5,
                                     0x1.5555555555556p-3,
                                     0x1.0000000000001p-1,
                                     1.0,
                                     1.0};
  const Tag<double> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const Doubles shifter = hn::Set(d, 0x1.8p52);  // leaves k in the low bits
  x = hn::Min(hn::Max(x, hn::Set(d, -200)), hn::Set(d, 200));
  const Doubles shifted = hn::MulAdd(x, hn::Set(d, std::numbers::log2e), shifter);
  const Doubles k = hn::Sub(shifted, shifter);
  const Doubles r = hn::NegMulAdd(k, hn::Set(d, 0x1.a39ef35793c76p-33),
                                  hn::NegMulAdd(k, hn::Set(d, 0x1.62e42feep-1), x));
  Doubles sum = hn::Set(d, kCoefficients[0]);
#pragma GCC unroll 16
  for (std::size_t i = 1; i < kCoefficients.size(); ++i)
    sum = hn::MulAdd(sum, r, hn::Set(d, kCoefficients[i]));
  return hn::BitCast(d, hn::Add(hn::BitCast(du, sum), hn::ShiftLeft<52>(hn::BitCast(du, shifted))));
}

// Highway's Log knows nothing of inf, zero or negative numbers.
HWY_INLINE Doubles logarithm(Doubles x) {
  const Tag<double> d;
  const Doubles infinity = hn::Set(d, HUGE_VAL);
  Doubles y = hn::IfThenElse(hn::Eq(x, infinity), x, hn::Log(d, x));
  y = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Neg(infinity), y);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, NAN), y);
}

template <Opcode kOpcode>
void through_doubles(const float* from, float* to, std::size_t count) {
  const Tag<double> d;
  const hn::Rebind<float, decltype(d)> df;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Doubles x = hn::PromoteTo(d, hn::LoadU(df, from + i));
    const Doubles y =
        hn::IfThenElse(hn::IsNaN(x), x, kOpcode == Opcode::kExp ? exponential(x) : logarithm(x));
    if constexpr ((HWY_TARGET & (HWY_SCALAR | HWY_EMU128)) != 0) {
      double lanes[kLaneGranule];  // their DemoteTo saturates
      hn::StoreU(y, d, lanes);
      std::copy_n(lanes, hn::Lanes(d), to + i);
    } else {
      hn::StoreU(hn::DemoteTo(df, y), df, to + i);
    }
  }
}

void transcend(Opcode opcode, const float* from, float* to, std::size_t count) {
  (opcode == Opcode::kExp ? through_doubles<Opcode::kExp> : through_doubles<Opcode::kLn>)(from, to,
                                                                                          count);
}

}  // namespace
}  // namespace tiletune::emu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tiletune::emu {

HWY_EXPORT(transcend);

void transcend_lanes(Opcode opcode, const float* from, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(transcend)(opcode, from, to, count);
}

}  // namespace tiletune::emu
#endif
