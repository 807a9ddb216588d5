// AscendC::Power, as in CANN asc-devkit 9.1.0: dst = src0 ^ src1, of which one may be a scalar.
#pragma once

#include "kernels/ascendc/lib/power_floats.h"
#include "kernels/ascendc/lib/power_integers.h"

namespace AscendC {

template <class T, bool isReuseSource = false, class Base, class Exponent>
void Power(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count) {
  using namespace tiletune::ascendc::lib;
  using Call = std::conditional_t<std::is_same_v<T, int32_t>, IntegerPower<T>, FloatPower<T>>;
  Call(src0, src1, sharedTmpBuffer).run(dst, count);
}

// Without a count, it is the size of the first source that is a tensor.
template <class T, bool isReuseSource = false, class Base, class Exponent>
void Power(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1,
           const LocalTensor<uint8_t>& sharedTmpBuffer = tiletune::ascendc::lib::stack_buffer()) {
  const tiletune::ascendc::lib::PowerOperand<T> x = src0, y = src1;
  Power(dst, x, y, sharedTmpBuffer, (x.is_scalar ? y : x).tensor.GetSize());
}

template <class T, bool isReuseSource = false, class Base, class Exponent>
void Power(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1, uint32_t count) {
  Power(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count);
}

}  // namespace AscendC
