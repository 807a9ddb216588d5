// The arithmetic of Add.
#pragma once

#include "kernels/patterns/map/map.asc.h"

namespace tiletune::add {

struct Formula : map::Elementwise<2> {
  static constexpr bool kIsOneStep = true;
  static constexpr bool kTakesScalar = true;

  template <class T, class TensorOrScalar>
  __aicore__ static void compute(map::Out<T> z, map::In<T> x, const TensorOrScalar& y) {
    z = x + y;
  }

#ifdef TILETUNE_REGISTERS
  struct InRegisters {
    template <class V>
    __simd_callee__ static void compute(V& z, V& x, V& y) {
      z = x;
      z += y;
    }
  };
#endif
};

}  // namespace tiletune::add
