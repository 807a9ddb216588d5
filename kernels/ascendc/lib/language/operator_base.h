// What the vendor's operators get from the toolkit's op_kernel/math_util.h and platform_util.h.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return tiletune::emu::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return AscendC::ONE_REPEAT_BYTE_SIZE; }

template <class T>
constexpr T FloorDiv(T size, T step) {
  return size / step;
}
template <class T>
constexpr T CeilDiv(T size, T step) {
  return size / step + (size % step > 0 ? 1 : 0);
}
template <class T>
constexpr T FloorAlign(T size, T step) {
  return FloorDiv(size, step) * step;
}
template <class T>
constexpr T CeilAlign(T size, T step) {
  return CeilDiv(size, step) * step;
}

}  // namespace Ops::Base
