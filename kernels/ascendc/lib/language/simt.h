// SIMT is not emulated. These let a kernel declare its functions, whose bodies and calls are then
// taken out (kernels/user/source/simt.h).
#pragma once

#include "kernels/ascendc/kernel_operator.h"

// The dialect check knows them by the second mark.
#define __simt_vf__ __attribute__((tiletune_simt, cold))
#define __simt_callee__ __simt_vf__
#define __launch_bounds__(...)
#define LAUNCH_BOUND(...)
#define __maxnreg__(...)
#ifndef __local_mem__
#define __local_mem__
#endif

namespace tiletune::ascendc::simt {

template <class T>
struct Two {
  T x, y;
};
template <class T>
struct Four {
  T x, y, z, w;
};

}  // namespace tiletune::ascendc::simt

struct dim3 {
  constexpr dim3(uint32_t first = 1, uint32_t second = 1, uint32_t third = 1)
      : x(first), y(second), z(third) {}

  uint32_t x, y, z;
};

using half2 = tiletune::ascendc::simt::Two<half>;
using bfloat16x2_t = tiletune::ascendc::simt::Two<bfloat16_t>;
using float2 = tiletune::ascendc::simt::Two<float>;
using int2 = tiletune::ascendc::simt::Two<int32_t>;
using uint2 = tiletune::ascendc::simt::Two<uint32_t>;
using float4 = tiletune::ascendc::simt::Four<float>;
using int4 = tiletune::ascendc::simt::Four<int32_t>;
using uint4 = tiletune::ascendc::simt::Four<uint32_t>;

namespace AscendC::Simt {
using Dim3 = dim3;
}
