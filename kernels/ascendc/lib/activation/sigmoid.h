// AscendC::Sigmoid: 1 / (1 + exp(-x)).
#pragma once

#include "kernels/ascendc/lib/activation/steps.h"

namespace tiletune::ascendc::lib::activation {

inline constexpr Interface kSigmoid{"Sigmoid", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

// As exp(x) / (1 + exp(x)), which keeps the smallest results. It is 1 before exp(x) overflows.
template <class T>
void sigmoid(Local<T> dst, Local<T> src, Local<uint8_t> temp, uint32_t count, Site site) {
  const auto call = enter<kSigmoid, T>(site);
  if (uses_registers()) return in_registers({Function::kSigmoid, {dst, src}, count});
  in_counted_passes<T>(temp, count, kSigmoidCopies, [&](const Pass& pass) {
    const LocalTensor<T> y = dst[pass.first], x = src[pass.first], work = pass.slot<T>(0);
    step(Op::kMins, y, x, sizeof(T) == 2 ? 11 : 80);
    step(Op::kExp, y, y);
    step(Op::kAdds, work, y, 1);
    step(Op::kDiv, y, y, work);
  });
}

}  // namespace tiletune::ascendc::lib::activation

namespace AscendC {

template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
             tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::lib::activation::sigmoid(dst, src, sharedTmpBuffer, count, site);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Sigmoid)

}  // namespace AscendC
