// AscendC::Sin, Cos and Tan. Each takes quarter turns off its argument, and has a polynomial for
// the rest.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"
#include "kernels/ascendc/lib/math/wave_configs.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kSin{
    "Sin", kHalfAndFloat, kHalfAndFloat,
    {},    kHalfAndFloat, "Of at most 65504 in size, unless the config says RADIAN_REDUCTION"};
inline constexpr Interface kCos{
    "Cos", kHalfAndFloat, kHalfAndFloat,
    {},    kHalfAndFloat, "Of at most 65504 in size, unless the config says RADIAN_REDUCTION"};
inline constexpr Interface kTan{"Tan", kHalfAndFloat, kHalfAndFloat,
                                {},    kHalfAndFloat, "Of at most 65504 in size"};

inline constexpr Interface kSinCos{"SinCos", {}, {}, {}, kHalfAndFloat};

namespace math {

// sin(r) / r in powers of r^2, up to pi / 2.
inline constexpr float kSineOverAngle[]{1, -0.16666657F, 0.008333024F, -0.0001980732F,
                                        2.6016796e-06F};

enum class Quarters { kAny, kEven, kOdd };

// Leaves in y what is left of x after the nearest such number of quarter turns, and in `few` that
// number modulo 4096. There is no fused multiply-add, so the number and pi / 2 are both cut into
// parts of 12 bits, whose products are exact. That holds up to 2^24 quarter turns.
inline void reduce_angle(Work& w, Quarters quarters, Register& few, Register& many) {
  constexpr float kParts[]{0x1.92p0F, 0x1.fb4p-12F, 0x1.444p-24F, 0x1.68c234p-39F};
  constexpr float kPerRadian = 2 / kPi;
  many = w.x * kPerRadian;
  snap(many, many, 4096);
  few = many * -kParts[0];
  w.y = w.x + few;
  w.y.add_product(many, -kParts[1]);

  few = w.y * kPerRadian;
  few.add_product(many, -kParts[2] * kPerRadian);
  if (quarters == Quarters::kOdd) few -= 1;
  snap(few, few, quarters == Quarters::kAny ? 1 : 2);
  if (quarters == Quarters::kOdd) few += 1;
  for (int part = 0; part < 4; ++part) {
    if (part >= 2) w.y.add_product(many, -kParts[part]);
    w.y.add_product(few, -kParts[part]);
  }
}

template <Quarters kQuarters>
void wave(Work& w) {
  Register k = w.spare(0), t = w.spare(1);
  reduce_angle(w, kQuarters, k, t);
  // Either way k is now odd, and 1 from a multiple of 4. The side gives the sign.
  if (kQuarters == Quarters::kEven) k += 1;
  snap(t, k, 4);
  t = kQuarters == Quarters::kEven ? k - t : t - k;
  w.y *= t;
  k = w.y * w.y;
  polynomial(t, k, kSineOverAngle);
  w.y *= t;
  if (!w.is_half) confine(w.y, w.y, -1, 1);
}

inline void sine(Work& w) { wave<Quarters::kEven>(w); }
inline void cosine(Work& w) { wave<Quarters::kOdd>(w); }

inline void tangent(Work& w) {
  constexpr float kAbove[]{1, -0.09580403F};
  constexpr float kBelow[]{1, -0.42913803F, 0.009717653F};
  Register k = w.spare(0), t = w.spare(1), below = w.spare(2), is_odd = w.spare(3);
  reduce_angle(w, Quarters::kAny, k, t);
  snap(is_odd, k, 2);
  is_odd -= k;
  k = w.y * w.y;
  is_odd = magnitude(is_odd);
  polynomial(t, k, kAbove);
  polynomial(below, k, kBelow);
  w.y *= t;

  // An odd quarter turns above / below into -below / above.
  k = is_odd - 1;
  t = below * is_odd;
  below *= k;
  below.add_product(w.y, is_odd);
  w.y *= k;
  w.y -= t;
  w.y /= below;
}

// The vendor's keeps a table in the temp buffer, and two words for each element of a round.
inline void wide_waves(Argument sine, Argument cosine, Argument x, Argument temp, uint32_t count) {
  in_registers({Function::kWideSine, {sine, cosine, x}, count, 1, count, temp, 32 + 8 * 8});
}

template <Quarters kQuarters, auto kAlgorithm, class T>
void configured_wave(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                     const LocalTensor<uint8_t>& temp, uint32_t count, Site site) {
  constexpr bool kIsSine = kQuarters == Quarters::kEven;
  const Entered call(kIsSine ? kSin : kCos, dtype_of<T>(), site);
  if (kAlgorithm != decltype(kAlgorithm)::RADIAN_REDUCTION)
    return evaluate(dst, src, temp, count, TempRule(0, 0), wave<kQuarters>);
  kIsSine ? wide_waves(dst, {}, src, temp, count) : wide_waves({}, dst, src, temp, count);
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

TILETUNE_FORMULA(Sin, sine)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Sin)
TILETUNE_FORMS_WITH_CONFIG(Sin, SinConfig,
                           (tiletune::ascendc::lib::math::configured_wave<
                               tiletune::ascendc::lib::math::Quarters::kEven, config.algo>))
TILETUNE_FORMULA(Cos, cosine)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Cos)
TILETUNE_FORMS_WITH_CONFIG(Cos, CosConfig,
                           (tiletune::ascendc::lib::math::configured_wave<
                               tiletune::ascendc::lib::math::Quarters::kOdd, config.algo>))
TILETUNE_FORMULA(Tan, tangent)
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Tan)

struct SinCosConfig {
  bool isReuseSource;
};
inline constexpr SinCosConfig DEFAULT_SINCOS_CONFIG{false};

template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kSinCos, T>(site);
  math::wide_waves(dst0, dst1, src, sharedTmpBuffer, count);
}

template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
            uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  SinCos<config>(dst0, dst1, src, tiletune::ascendc::lib::stack_buffer(), count, site);
}

}  // namespace AscendC
