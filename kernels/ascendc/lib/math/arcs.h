// AscendC::Asin, Acos and Atan. Each halves the angle until its Taylor series converges well.
//
// The series are longer than floats need, so that a call takes about as long as the vendor's.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kAsin{"Asin", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "In place only on v350"};
inline constexpr Interface kAcos{"Acos", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "In place only on v350"};
inline constexpr Interface kAtan{"Atan", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

namespace math {

// Of asin(h) / h and atan(h) / h, in powers of h^2.
struct ArcSeries {
  static constexpr int kTerms = 40;

  constexpr ArcSeries() {
    double odds_over_evens = 1;
    for (int n = 0; n < kTerms; ++n) {
      sine[n] = static_cast<float>(odds_over_evens / (2 * n + 1));
      tangent[n] = static_cast<float>((n % 2 == 0 ? 1.0 : -1.0) / (2 * n + 1));
      odds_over_evens *= (2 * n + 1.0) / (2 * n + 2.0);
    }
  }

  float sine[kTerms]{};
  float tangent[kTerms]{};
};
inline constexpr ArcSeries kArcSeries;

// With y = parts * h, makes it parts * arc(h). Since y is never scaled down, subnormals stay whole.
inline void sum_arc(Work& w, float parts, const float* series, int terms) {
  Register square = w.spare(0), sum = w.spare(1);
  square = w.y * w.y;
  square *= 1 / (parts * parts);
  polynomial(sum, square, series, terms);
  w.y *= sum;
}

inline int arcsine_terms(const Work& w) { return w.is_half ? 24 : ArcSeries::kTerms; }

// The sine of half the angle is x / (sqrt(1 + x) + sqrt(1 - x)).
inline void arcsine(Work& w) {
  Register above = w.spare(0), below = w.spare(1);
  below = -w.x;
  above = w.x + 1;
  below += 1;
  above = root(above);
  below = root(below);
  above += below;
  above *= 0.5F;
  w.y = w.x / above;
  sum_arc(w, 2, kArcSeries.sine, arcsine_terms(w));
}

// From the sine and the cosine of half the angle, to the sine of a quarter.
inline void arccosine(Work& w) {
  Register sine = w.spare(0), cosine = w.spare(1);
  sine = w.x * -0.5F;
  cosine = w.x * 0.5F;
  sine += 0.5F;
  cosine += 0.5F;
  sine = root(sine);
  cosine = root(cosine);
  cosine += 1;
  cosine *= 0.125F;
  cosine = root(cosine);
  w.y = sine / cosine;
  sum_arc(w, 4, kArcSeries.sine, arcsine_terms(w));
}

// The tangent of half the angle is x / (1 + sqrt(1 + x^2)).
inline void arctangent(Work& w) {
  Register t = w.spare(0);
  confine(w.y, w.x, -0x1p40F, 0x1p40F);
  for (const float parts : {2.0F, 4.0F}) {
    t = w.y * w.y;
    t *= 1 / (parts * parts);
    t += 0.25F;
    t = root(t);
    t += 0.5F;
    w.y /= t;
  }
  sum_arc(w, 4, kArcSeries.tangent, 32);
}

template <const Interface& kFunction, class T>
void evaluate_arc(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                  const LocalTensor<uint8_t>& temp, uint32_t count, const Copies& copies,
                  void (*formula)(Work&), Site site) {
  const auto call = enter<kFunction, T>(site);
  require_apart(dst, src);
  evaluate(dst, src, temp, count, {copies, sizeof(T)}, formula);
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::evaluate_arc<lib::kAsin>(dst, src, sharedTmpBuffer, count, kAsinCopies,
                                      lib::math::arcsine, site);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Asin)

template <class T, bool isReuseSource = false>
void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::evaluate_arc<lib::kAcos>(dst, src, sharedTmpBuffer, count, kAcosCopies,
                                      lib::math::arccosine, site);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Acos)

TILETUNE_FORMULA(Atan, arctangent)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Atan)

// One formula serves for both.
enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
struct AtanConfig {
  AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
inline constexpr AtanConfig defaultAtanConfig{};
TILETUNE_FORMS_WITH_CONFIG(Atan, AtanConfig, Atan<T>)

}  // namespace AscendC
