// The calls of the library's quantisation.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

// Attributes 1 and 2 are the scale and the offset.
struct AscendQuant {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::AscendQuant(c.template out<int8_t>(), c.in(0), c.temp, c.attribute(1), c.attribute(2),
                         c.columns);
  }
};

struct AscendDequant {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::AscendDequant<float, float, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(
        c.template out<float>(), c.in(0), c.template in<float>(1), c.temp,
        DequantParams{c.rows, c.pitch, c.columns});
  }
};

}  // namespace tiletune::call
