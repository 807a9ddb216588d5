// AscendC::Sinh, Cosh and Tanh, from the exponential.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kSinh{"Sinh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kCosh{"Cosh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kTanh{"Tanh", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

namespace math {

// Below this, 1 - e^-x has lost more bits than a straight line through 0 does.
inline constexpr float kStraightBelow = 0x1p-8F;

// Starts an odd function as f(max(|x|, kStraightBelow)) times a ramp. The ramp, in y, goes from
// `height` down to -height, and `decay` becomes e^(-rate * that argument).
inline void ramp_and_decay(Register& y, Register& decay, Operand x, float height, float rate) {
  decay = magnitude(x);
  decay *= -rate;
  y = x * (-height / kStraightBelow);
  decay = lesser(decay, -rate * kStraightBelow);
  y = greater(y, -height);
  decay = e_to_the(decay);
  y = lesser(y, height);
}

// y may be x.
inline void hyperbolic_tangent(Register& y, Operand x, Register& spare) {
  ramp_and_decay(y, spare, x, 1, 2);
  spare -= 1;
  y *= spare;
  spare += 2;
  y /= spare;
}

inline void tanh_formula(Work& w) {
  Register t = w.spare(0);
  hyperbolic_tangent(w.y, w.x, t);
}

// (1 - u^2) / 2u with u = e^-|x|, which overflows no sooner than the result.
inline void sinh_formula(Work& w) {
  Register u = w.spare(0);
  ramp_and_decay(w.y, u, w.x, 0.5F, 1);
  w.y /= u;
  u *= u;
  u -= 1;
  w.y *= u;
}

// Halved in the exponent, for the same reason.
inline void cosh_formula(Work& w) {
  Register rising = w.spare(0), falling = w.spare(1);
  falling = -w.x;
  rising = w.x - kLn2;
  falling -= kLn2;
  rising = e_to_the(rising);
  falling = e_to_the(falling);
  w.y = rising + falling;
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

TILETUNE_FORMULA(Sinh, sinh_formula)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Sinh)
TILETUNE_FORMULA(Cosh, cosh_formula)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Cosh)
TILETUNE_FORMULA(Tanh, tanh_formula)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Tanh)

// One formula serves for both.
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG{};
TILETUNE_FORMS_WITH_CONFIG(Tanh, TanhConfig, Tanh<T>)

}  // namespace AscendC
