// AscendC::Asinh, Acosh and Atanh. Each is a logarithm, which near 1 is mostly rounding error, so
// there each has a way of falling back on its argument.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kAsinh{"Asinh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kAcosh{"Acosh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kAtanh{"Atanh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

namespace math {

// With this for 1, ln(r + sqrt(r^2 + 1)) never comes out too low. Nor is r, so the lesser is best.
inline constexpr float kJustOverOne = 1 + 0x3p-23F;

inline void area_sine(Work& w) {
  Register size = w.spare(0), area = w.spare(1);
  size = magnitude(w.x);
  area = w.x * w.x;
  area += kJustOverOne;
  area = root(area);
  area += size;
  area = ln(area);
  // ln(2 + 2|x|) is a third upper bound, and exact where the square overflows.
  size += 1;
  size = ln(size);
  size += kLn2;
  area = lesser(area, size);
  w.y = lesser(w.x, area);
  size = -area;
  w.y = greater(w.y, size);
}

// Twice the asinh of sqrt((x - 1) / 2).
inline void area_cosine(Work& w) {
  Register r = w.spare(0);
  r = w.x - 1;
  r *= 0.5F;
  w.y = r + kJustOverOne;
  r = root(r);
  w.y = root(w.y);
  w.y += r;
  w.y = ln(w.y);
  w.y = lesser(w.y, r);
  w.y *= 2;
}

// x plus a correction, which is rounded so that mere noise becomes 0.
inline void area_tangent(Work& w) {
  Register t = w.spare(0);
  t = w.x + 1;
  if (w.is_half) {
    // There is no third slot, and no half is so near to 1 that this would cancel.
    t = w.x / t;
    t *= -2;
    t += 1;
  } else {
    Register rest = w.y.is(w.x) ? w.spare(1) : w.y;
    rest = -w.x;
    rest += 1;
    t = rest / t;
  }
  t = ln(t);
  t.add_product(w.x, 2);
  snap(t, t, 0x1p-21F);
  t *= -0.5F;
  w.y = w.x + t;
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kAsinh, T>(site);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count,
                      TempRule(kAsinhCopies, sizeof(T)).with_floats(3), lib::math::area_sine);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Asinh)

template <class T, bool isReuseSource = false>
void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kAcosh, T>(site);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count, acosh_rule(sizeof(T) == 2),
                      lib::math::area_cosine);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Acosh)

template <class T, bool isReuseSource = false>
void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kAtanh, T>(site);
  const TempRule rule(kAtanhCopies, sizeof(T));
  lib::math::evaluate(dst, src, sharedTmpBuffer, count,
                      lib::math::is_in_place(dst, src) ? rule.with_floats(2) : rule,
                      lib::math::area_tangent);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Atanh)

}  // namespace AscendC
