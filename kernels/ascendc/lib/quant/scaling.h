// What the functions of quantisation share on a chip with vector registers.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Sharing kPerTensor{0, 0}, kPerChannel{0, 1}, kPerToken{1, 0};

struct Scaling {
  Argument scale, offset;
  Sharing sharing;
  DType work_type;

  // Its rows are packed.
  [[nodiscard]] FunctionCall call_of(Function function, Argument y, Argument x, uint32_t rows,
                                     uint32_t columns) const {
    FunctionCall call{function, {y, x, scale, offset}, columns, rows};
    call.sharing = sharing;
    call.work_type = work_type;
    return call;
  }
};

}  // namespace tiletune::ascendc::lib
