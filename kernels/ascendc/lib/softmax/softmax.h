// AscendC::SoftMax: y = exp(x - the row's maximum) / the row's sum of those.
#pragma once

#include "kernels/ascendc/lib/softmax/round.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSoftMax{
    "SoftMax",     kHalfAndFloat, kHalfAndFloat,
    kHalfAndFloat, kHalfAndFloat, "Sums and maxima are of the same type, or f32. No NZ on v300"};

// Either may be left out.
struct SumAndMax {
  Tensor sum, max;
};

// Returns a table, of which `kept` has a copy.
template <Op kOp>
Floats reduce_and_keep(const Round& r, const Plane& data, const Tensor& kept,
                       uint32_t block_values) {
  if (!r.is_basic_block()) {
    r.reduce<kOp>(r.table(0), data, block_values);
    r.store_values(kept, r.table(0));
    return r.table(0);
  }
  const Floats packed = r.scratch(kRepeatFloats / kBlockFloats);
  const Floats table = r.values_or(kept, r.scratch(0));
  r.block_rows().reduce_packed<kOp>(packed, data.start.floats());
  r.block_rows().spread(table, packed);
  r.store_values(kept, table);
  return table;
}

// It may destroy the sums.
inline void divide(const Round& r, const Plane& work, const Floats& sums) {
  if (has_quick_brcb() || r.is_basic_block()) return r.apply<Op::kDiv>(work, work, sums);
  Duplicate(r.scratch(0), 1.0F, r.value_floats());
  barrier();
  Div(sums, r.scratch(0), sums, r.value_floats());
  barrier();
  r.apply<Op::kMul>(work, work, sums);
}

// f32 needs no copy, but lies after the place of one in a buffer of the host's size.
inline Space softmax_space(const Job& job, const Tensor& x) {
  const SoftMaxTiling& t = job.tiling;
  if (job.layout == Layout::kBasicBlock) return {x.is_float() ? 0U : 1U, 0};
  const bool has_room = job.temp.GetSize() >= t.splitSize + t.reduceSize + t.splitM * kRepeatFloats;
  return {!x.is_float() || has_room ? 1U : 0U, t.reduceSize};
}

inline void normalize(const Job& job, const Tensor& y, const SumAndMax& kept, const Tensor& x) {
  in_rounds(job, softmax_space(job, x), [&](const Round& r) {
    const Plane work = r.work_for(y), input = r.load(work, x);
    r.apply<Op::kSub>(work, input,
                      reduce_and_keep<Op::kMax>(r, input, kept.max, job.tiling.reduceK));
    r.exp(work, work);
    divide(r, work, reduce_and_keep<Op::kAdd>(r, work, kept.sum, job.tiling.reduceK));
    r.store(y, work);
    if (!r.is_basic_block()) barrier();
  });
}

inline void softmax(Request request, const Tensor& y, const SumAndMax& kept, const Tensor& x) {
  if (uses_registers())
    return in_registers(request.call_of(Function::kSoftmax, {y, kept.sum, kept.max, x}));
  request.tile_if_needed(x, kept.sum.is_given() ? kept.sum.element_bytes : sizeof(float));
  normalize(request.job(), y, kept, x);
}

}  // namespace tiletune::ascendc::lib::softmax

// The forms that SoftMax and SimpleSoftMax share, for one choice of types.
#define TILETUNE_SOFTMAX_FORMS(Name, work, Data, Value)                                     \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                 \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG> \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                    \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                    \
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,       \
            const SoftMaxShapeInfo& shape = {},                                             \
            tiletune::emu::Site site = tiletune::emu::caller()) {                           \
    namespace lib = tiletune::ascendc::lib;                                                 \
    const auto call = lib::enter<lib::softmax::k##Name, Data>(site);                        \
    lib::softmax::work(                                                                     \
        {{isBasicBlock, isDataFormatNZ, config}, src, sharedTmpBuffer, tiling, shape}, dst, \
        {sum, max}, src);                                                                   \
  }                                                                                         \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                 \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG> \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                    \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                    \
            const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},                \
            tiletune::emu::Site site = tiletune::emu::caller()) {                           \
    Name<T, isReuseSource, isBasicBlock, isDataFormatNZ, config>(                           \
        dst, sum, max, src, tiletune::ascendc::lib::stack_buffer(), tiling, shape, site);   \
  }

namespace AscendC {

TILETUNE_SOFTMAX_FORMS(SoftMax, softmax, T, T)
TILETUNE_SOFTMAX_FORMS(SoftMax, softmax, half, float)

// As in the vendor's, this form has no basic block.
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {},
             tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::softmax::kSoftMax, T>(site);
  lib::softmax::Request request({false, false, config, isReuseSource}, src, sharedTmpBuffer, tiling,
                                shape);
  request.form.is_basic_block = false;
  lib::softmax::softmax(request, dst, {}, src);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& shape = {},
             tiletune::emu::Site site = tiletune::emu::caller()) {
  SoftMax<T, isReuseSource, isBasicBlock, config>(dst, src, tiletune::ascendc::lib::stack_buffer(),
                                                  tiling, shape, site);
}

}  // namespace AscendC
