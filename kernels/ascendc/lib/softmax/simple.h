// AscendC::SimpleSoftMax: y = exp(x - max) / sum, with both given for each row.
#pragma once

#include "kernels/ascendc/lib/softmax/softmax.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSimpleSoftMax{
    "SimpleSoftMax", kHalfAndFloat, kHalfAndFloat,
    kHalfAndFloat,   kHalfAndFloat, "Sums and maxima are of the same type, or f32. No NZ on v300"};

inline void simple(Request request, const Tensor& y, const SumAndMax& given, const Tensor& x) {
  if (uses_registers())
    return in_registers(request.call_of(Function::kSimpleSoftmax, {y, given.sum, given.max, x}));
  request.tile_if_needed(x, given.sum.element_bytes);
  // Plain rows of f32 need no space, and so no rounds.
  if (x.is_float() && !request.form.is_basic_block && !request.form.is_nz) {
    const Extents all{request.shape.srcM, request.shape.srcK, sizeof(float)};
    request.tiling = Split(all, all.rows).tiling();
  }
  in_clean_rounds(request.job(), {x.is_float() ? 0U : 1U, 0}, [&](const Round& r) {
    const Plane work = r.work_for(y), input = r.load(work, x);
    r.apply<Op::kSub>(work, input, r.load_values(r.table(0), given.max));
    r.exp(work, work);
    r.apply<Op::kDiv>(work, work, r.load_values(r.table(0), given.sum));
    r.store(y, work);
  });
}

}  // namespace tiletune::ascendc::lib::softmax

namespace AscendC {

TILETUNE_SOFTMAX_FORMS(SimpleSoftMax, simple, T, T)
TILETUNE_SOFTMAX_FORMS(SimpleSoftMax, simple, half, float)

}  // namespace AscendC
