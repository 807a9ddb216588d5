// AscendC::Lgamma and Digamma. Both add up the same four parts, of which the last three are 0 where
// they do not apply:
// - a polynomial for 1 plus the fraction of |x|, with the function's zeros as factors
// - the recurrence from there to |x|, up to a limit
// - what Stirling's series gains from that limit to |x|
// - the reflection to a negative x
// A limit of 8 would do. The higher ones make a call take about as long as the vendor's.
#pragma once

#include "kernels/ascendc/lib/math/sine.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kLgamma{"Lgamma", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kDigamma{"Digamma", kHalfAndFloat, kHalfAndFloat,
                                    {},        kHalfAndFloat, "f32 in place only on v350"};

namespace math {

// All floats below it are whole, and so poles like it.
inline constexpr float kFarthestPole = -0x1p23F;

// Makes it 1 where it is positive, and 0 elsewhere.
inline void mark_positive(Register& values) {
  values *= 0x1p100F;
  values *= 0x1p100F;
  confine(values, values, 0, 1);
}

// For a negative x, how far -x lies above the nearest whole number; otherwise 0.
inline void offset_from_pole(Register& to, Operand x, Register& spare) {
  to = -x;
  to = greater(to, 0);
  spare = to - kFarthestPole;
  spare += kFarthestPole;
  to -= spare;
}

// Adds `gain` where `far`, which is at least the limit, is beyond it.
inline void add_beyond(Register& sum, Operand gain, Register& far, float limit) {
  far -= limit;
  mark_positive(far);
  sum.add_product(gain, far);
}

inline void log_gamma_of_size(Work& w, Register& sum, Operand size) {
  // lgamma(1 + f) / (f (f - 1))
  constexpr float kNear[]{0.5772157F,   -0.2452509F, 0.15541825F,   -0.11493008F, 0.090712525F,
                          -0.07090634F, 0.04936547F, -0.026622599F, 0.009307035F, -0.0015247003F};
  const int limit = w.is_half ? 14 : 32;
  const float stirling_at_limit = w.is_half ? 22.133225F : 77.673285F;
  Register a = w.spare(2), t = w.spare(3), u = w.spare(4), product = w.spare(5);
  a = lesser(size, static_cast<float>(limit));
  t = whole(a, RoundMode::CAST_FLOOR);
  t = a - t;
  polynomial(sum, t, kNear);
  sum *= t;
  t -= 1;
  sum *= t;

  for (int step = 1; step < limit; ++step) {
    Register& factor = step == 1 ? product : t;
    factor = a - static_cast<float>(step);
    factor = greater(factor, 1);
    if (step != 1) product *= factor;
  }
  product = ln(product);
  sum += product;
  a = lesser(a, 1);
  a = ln(a);
  sum -= a;

  // (a - 1/2) (ln a - 1) + 1 / 12a - 1 / 360a^3; the constant of the series drops out.
  a = greater(size, static_cast<float>(limit));
  t.fill(1);
  t /= a;
  u = t * t;
  u *= -1.0F / 360;
  u += 1.0F / 12;
  u *= t;
  t = ln(a);
  t -= 1;
  product = a - 0.5F;
  u.add_product(t, product);
  u -= stirling_at_limit;
  add_beyond(sum, u, a, static_cast<float>(limit));
}

// lgamma(-a) = -lgamma(a) - ln(a) - ln|sin(pi a) / pi|
inline void log_gamma(Work& w) {
  Register sum = w.spare(0), size = w.spare(1), is_positive = w.spare(2), t = w.spare(3),
           u = w.spare(4), offset = w.spare(5);
  w.y = greater(w.x, kFarthestPole);
  size = magnitude(w.y);
  log_gamma_of_size(w, sum, size);

  t = -w.y;
  size = greater(t, 0);
  mark_positive(t);
  is_positive = -t;
  is_positive += 1;
  t = is_positive - t;
  sum *= t;
  size += is_positive;
  size = ln(size);
  sum -= size;

  offset_from_pole(offset, w.y, t);
  u = offset * kPi;
  u *= u;
  polynomial(t, u, kSineOverAngle);
  t *= offset;
  t = magnitude(t);
  t += is_positive;
  t = ln(t);
  w.y = sum - t;
}

// Leaves out the -1 / size of a size under 1, and marks those in `is_small`.
inline void digamma_of_size(Work& w, Register& sum, Register& is_small) {
  // psi(1 + f) / (f - zero), with the zero in two parts.
  constexpr float kNear[]{1.2503802F,  -0.8546922F,   0.7524198F,  -0.7137435F,
                          0.69149894F, -0.65549237F,  0.56794095F, -0.40793914F,
                          0.21579354F, -0.071977295F, 0.01111864F};
  constexpr float kZero[]{0.46163213F, 1.243815e-08F};
  constexpr int kLimit = 24;
  constexpr float kPsiAtLimit = 3.1570758F;
  Register steps = w.spare(2), fraction = w.spare(3), t = w.spare(4), u = w.spare(5);
  t = magnitude(w.y);
  t = lesser(t, kLimit);
  steps = whole(t, RoundMode::CAST_FLOOR);
  fraction = t - steps;
  polynomial(sum, fraction, kNear);
  t = fraction - kZero[0];
  t -= kZero[1];
  sum *= t;

  for (int step = 1; step < kLimit; ++step) {
    t = steps - static_cast<float>(step);
    confine(t, t, 0, 1);
    u = fraction + static_cast<float>(step);
    t /= u;
    sum += t;
  }
  is_small = -steps;
  is_small += 1;
  is_small = greater(is_small, 0);

  // ln a - 1 / 2a - 1 / 12a^2 + 1 / 120a^4
  constexpr float kFar[]{-kPsiAtLimit, -0.5F, -1.0F / 12, 0, 1.0F / 120};
  Register& far = steps;
  far = magnitude(w.y);
  far = greater(far, kLimit);
  t.fill(1);
  t /= far;
  polynomial(u, t, kFar);
  t = ln(far);
  u += t;
  add_beyond(sum, u, far, kLimit);
}

// psi(-a) = psi(a) + 1 / a + pi cot(pi a)
inline void digamma(Work& w) {
  // pi g cot(pi g) / (g^2 - 1/4) in powers of g^2
  constexpr float kCotangent[]{-4,         -2.8405063F, -2.704846F, -2.6446128F,
                               -3.002909F, -0.8681113F, -7.056007F};
  Register sum = w.spare(0), is_small = w.spare(1), is_negative = w.spare(2), offset = w.spare(3),
           t = w.spare(4), u = w.spare(5);
  w.y = greater(w.x, kFarthestPole);
  digamma_of_size(w, sum, is_small);

  // The terms in 1 / x are merged before the division, where they may cancel as infinities.
  is_negative = -w.y;
  mark_positive(is_negative);
  t = is_negative - is_small;
  u = is_negative * -2;
  u += 1;
  t *= u;
  t /= w.y;
  sum += t;

  offset_from_pole(offset, w.y, t);
  u = offset * offset;
  polynomial(t, u, kCotangent);
  u -= 0.25F;
  t *= u;
  t *= is_negative;
  u = is_negative - 1;
  offset += u;
  t /= offset;
  // A pole has no sign, so it gives NaN.
  offset = offset / offset;  // NOLINT(misc-redundant-expression)
  t *= offset;
  w.y = sum + t;
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kLgamma, T>(site);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count, {kLgammaCopies, sizeof(T), isReuseSource},
                      lib::math::log_gamma, uint64_t{4} * count);
}
TILETUNE_FORM_WITHOUT_TEMP(Lgamma)

// The vendor's takes no constant or temporary tensor for its buffer.
template <class T, bool isReuseSource = false>
void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kDigamma, T>(site);
  if (sizeof(T) == 4) lib::math::require_apart(dst, src);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count, {kDigammaCopies, sizeof(T), isReuseSource},
                      lib::math::digamma, sizeof(T) == 2 ? uint64_t{8} * count : 0);
}

template <class T, bool isReuseSource = false>
void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  LocalTensor<uint8_t> rest = tiletune::ascendc::lib::stack_buffer();
  Digamma<T, isReuseSource>(dst, src, rest, count, site);
}

}  // namespace AscendC
