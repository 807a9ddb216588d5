// AscendC::LogSoftMax: the logarithm of SoftMax to base 10, not to base e.
#pragma once

#include "kernels/ascendc/lib/softmax/softmax.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kLogSoftMax{
    "LogSoftMax", kHalfAndFloat, kHalfAndFloat,
    {},           kHalfAndFloat, "To base 10. It tiles by its buffer, and ignores the struct"};

// As (x - max - ln sum) / ln 10, since the quotient itself may underflow. So x is read twice, and
// the exponentials need a place of their own if y is x.
inline void log_softmax(Request request, const Tensor& y, const SumAndMax& kept, const Tensor& x) {
  if (uses_registers())
    return in_registers(request.call_of(Function::kLogSoftmax, {y, kept.sum, kept.max, x}));
  constexpr float kLog10OfE = 0.4342944819F;
  const bool copies = !x.is_float() || y.view.address == x.view.address;
  const Extents e{request.shape.srcM, request.shape.srcK, x.element_bytes};
  const int64_t bytes = int64_t{4} * request.temp.GetSize();
  request.tiling = Split::within(e, copies ? softmax_floats(e) : lean_floats(e), bytes)
                       .in_multiples()
                       .tiling(request.shape.oriSrcM);
  in_clean_rounds(request.job(), {copies ? 1U : 0U, request.tiling.reduceSize},
                  [&](const Round& r) {
                    const Plane work = r.work_for(y), powers = copies ? r.copy(0) : work,
                                input = r.load(work, x);
                    const Floats sums = r.table(0), most = r.values_or(kept.max, r.table(1));
                    r.reduce<Op::kMax>(most, input);
                    r.store_values(kept.max, most);
                    r.apply<Op::kSub>(powers, input, most);
                    r.exp(powers, powers);
                    r.reduce<Op::kAdd>(sums, powers);
                    r.store_values(kept.sum, sums);
                    Ln(sums, sums, r.value_floats());
                    r.apply<Op::kSub>(work, r.load(work, x), most);
                    r.apply<Op::kSub>(work, work, sums);
                    // By a table, since the vendor's too takes its logarithms in many short
                    // instructions.
                    Duplicate(sums, kLog10OfE, r.value_floats());
                    barrier();
                    r.apply<Op::kMul>(work, work, sums);
                    r.store(y, work);
                  });
}

}  // namespace tiletune::ascendc::lib::softmax

namespace AscendC {

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::softmax::kLogSoftMax, T>(site);
  const auto same_fields = __builtin_bit_cast(SoftMaxTiling, tiling);
  lib::softmax::log_softmax({{false, isDataFormatNZ}, src, sharedTmpBuffer, same_fields, shape},
                            dst, {sum, max}, src);
}

}  // namespace AscendC
