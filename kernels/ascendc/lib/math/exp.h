// The library's Exp: the instruction for the floor of x, times a Taylor series for the rest.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kTaylorExp{
    "Exp",         {},
    kHalfAndFloat, {},
    kHalfAndFloat, "The library's, with taylorExpandLevel terms after the 1"};

namespace math {

inline void taylor_exponential(Work& w, int terms) {
  Register rest = w.spare(0), sum = w.spare(1);
  // Beyond these the result is 0 or inf anyway, and inf has no fraction.
  confine(rest, w.x, -128, 128);
  w.y = whole(rest, RoundMode::CAST_FLOOR);
  rest -= w.y;
  // It goes in as two factors, so that a subnormal result is rounded only once.
  w.y *= 0.5F;
  w.y = e_to_the(w.y);
  for (int term = terms; term > 0; --term) {
    if (term != terms) sum *= rest;
    sum = (term == terms ? rest : sum) * (1.0F / static_cast<float>(term));
    sum += 1;
  }
  sum *= w.y;
  w.y *= sum;
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

using tiletune::ascendc::api::Exp;

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src,
         const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kTaylorExp, T>(site);
  if (taylorExpandLevel == 0) return api::Exp(dst, src, count);
  lib::math::evaluate(
      dst, src, sharedTmpBuffer, count, exp_rule(sizeof(T) == 2, isReuseSource),
      [](lib::math::Work& w) { lib::math::taylor_exponential(w, taylorExpandLevel); },
      ONE_REPEAT_BYTE_SIZE);
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  Exp<T, taylorExpandLevel, isReuseSource>(dst, src, tiletune::ascendc::lib::stack_buffer(), count,
                                           site);
}

}  // namespace AscendC
