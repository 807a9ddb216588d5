// AscendC::Erf and Erfc, as quotients of polynomials that were fitted for the least relative error.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kErf{"Erf", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kErfc{"Erfc", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

namespace math {

// erf(x) / x in powers of x^2, up to 4. From there on it rounds to 1, and the quotient passes 1.
inline void error_function(Work& w) {
  constexpr float kAbove[]{1.1283791F,    0.19354366F,    0.053101562F,
                           0.0038832838F, 0.00028456454F, 1.9867932e-06F};
  constexpr float kBelow[]{
      1, 0.50485617F, 0.11534942F, 0.015207131F, 0.0011855565F, 3.7420217e-05F};
  Register square = w.spare(0), above = w.spare(1), below = w.spare(2);
  confine(w.y, w.x, -5, 5);
  square = w.y * w.y;
  polynomial(above, square, kAbove);
  polynomial(below, square, kBelow);
  above /= below;
  w.y *= above;
  confine(w.y, w.y, -1, 1);
}

// erfc(x) e^(x^2) in powers of x, up to where erfc underflows.
inline void complementary_error_function(Work& w) {
  constexpr float kAbove[]{1, 1.2384291F, 0.7316237F, 0.22922814F, 0.032798488F};
  constexpr float kBelow[]{1, 2.366809F, 2.402272F, 1.3254051F, 0.40632272F, 0.05813311F};
  Register size = w.spare(0), tail = w.spare(1), t = w.spare(2), coarse = w.spare(3),
           fine = w.spare(4);
  size = magnitude(w.x);
  size = lesser(size, 11);
  polynomial(tail, size, kAbove);
  polynomial(t, size, kBelow);
  tail /= t;

  // The exponential would magnify the rounding of x^2, but the square of 12 bits is exact.
  snap(coarse, size, 0x1p-8F);
  fine = coarse - size;
  t = coarse + size;
  fine *= t;
  fine = e_to_the(fine);
  tail *= fine;
  coarse *= coarse;
  coarse = -coarse;
  coarse = e_to_the(coarse);
  tail *= coarse;

  // erfc(-x) is 2 - erfc(x). Where t is not yet a sign, the tail is 1.
  t = w.x * 0x1p100F;
  confine(t, t, -1, 1);
  w.y = -t;
  w.y += 1;
  w.y.add_product(t, tail);
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

TILETUNE_FORMULA(Erf, error_function)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Erf)

// One formula serves for both.
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig{};
TILETUNE_FORMS_WITH_CONFIG(Erf, ErfConfig, Erf<T>)

TILETUNE_FORMULA(Erfc, complementary_error_function)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Erfc)

}  // namespace AscendC
