// What SoftmaxFlash and its successors share: a row comes a part at a time, with the maximum and
// the sum of the parts before.
#pragma once

#include "kernels/ascendc/lib/softmax/round.h"

namespace tiletune::ascendc::lib::softmax {

// Each output may be the input of its name.
struct FlashTensors {
  Tensor y, sum, max, x, exp_max, in_sum, in_max;
};

inline FunctionCall flash_call(Function function, const Request& request, bool is_update,
                               const FlashTensors& t, const Tensor& result = {},
                               const Tensor& input = {}) {
  FunctionCall call = request.call_of(
      function, {t.y, t.sum, t.max, t.exp_max, t.x, t.in_sum, t.in_max, result, input});
  call.is_update = is_update;
  return call;
}

// factor = exp(old_max - most), and carried = factor * the sum so far.
inline void carry_sum(const Round& r, const FlashTensors& t, const Floats& carried,
                      const Floats& factor, const Floats& old_max, const Floats& most) {
  r.map_values(Op::kSub, factor, old_max, most);
  r.map_values(Op::kExp, factor, factor, factor);
  r.map_values(Op::kMul, carried, factor, r.load_values(r.scratch(1), t.in_sum));
}

// Raises `most` to the maximum so far, and then does as carry_sum().
inline void carry_max_and_sum(const Round& r, const FlashTensors& t, const Floats& carried,
                              const Floats& factor, const Floats& most) {
  const Floats old_max = r.load_values(r.scratch(0), t.in_max);
  r.map_values(Op::kMax, most, most, old_max);
  carry_sum(r, t, carried, factor, old_max, most);
}

}  // namespace tiletune::ascendc::lib::softmax
