// AscendC::Swish, x / (1 + exp(-beta x)), and Silu, whose beta is 1. They have no temp buffer, so
// they work in dst and in its type. In f16 the result is -0 from where exp(-beta x) overflows.
#pragma once

#include "kernels/ascendc/lib/activation/steps.h"

namespace tiletune::ascendc::lib::activation {

inline constexpr Interface kSwish{"Swish", kHalfAndFloat, kHalfAndFloat,
                                  {},      kHalfAndFloat, "In place only on v350"};
inline constexpr Interface kSilu{"Silu", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "In place only on v350"};

template <const Interface& kFunction, class T>
void swish_in_dst(Local<T> dst, Local<T> src, uint32_t count, float beta, Site site) {
  const auto call = enter<kFunction, T>(site);
  if (uses_registers())
    return activate_in_registers(Function::kSwish, dst, src, count, dtype_of<T>(), beta);
  require_apart(dst, src, count);
  in_counted_passes<T>({}, count, kSwishCopies, [&](const Pass&) { swish(dst, src, dst, beta); });
}

}  // namespace tiletune::ascendc::lib::activation

namespace AscendC {

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, const T beta,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace activation = tiletune::ascendc::lib::activation;
  activation::swish_in_dst<activation::kSwish>(dst, src, count, beta, site);
}

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace activation = tiletune::ascendc::lib::activation;
  activation::swish_in_dst<activation::kSilu>(dst, src, count, 1, site);
}

}  // namespace AscendC
