// AscendC::SoftmaxFlash: SoftMax of one part of each row, divided by the sum of all parts so far.
// expMax is what the results of the earlier parts must now be multiplied by.
#pragma once

#include "kernels/ascendc/lib/softmax/flash_steps.h"
#include "kernels/ascendc/lib/softmax/softmax.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSoftmaxFlash{
    "SoftmaxFlash", kHalfAndFloat,
    kHalfAndFloat,  {},
    kHalfAndFloat,  "Sums and maxima are of the same type, or f32"};

inline void flash(Request request, bool is_update, const FlashTensors& t) {
  if (uses_registers()) return in_registers(flash_call(Function::kFlash, request, is_update, t));
  if (request.needs_tiling()) {
    SoftMaxFlashTilingFunc(request.temp.GetSize(), {request.shape.srcM, request.shape.srcK},
                           request.tiling, ONE_BLK_SIZE / t.sum.element_bytes, is_update,
                           request.form.is_basic_block);
  }
  Job job = request.job();
  if (!is_update) return normalize(job, t.y, {t.sum, t.max}, t.x);
  job.gait = Gait::kByStrips;
  // Few short rows leave Brcb no room, and more space than the tiling counts on must not change
  // that.
  job.temp.SetSize(least(job.temp.GetSize(), 4 * job.tiling.reduceSize + 2 * job.tiling.splitSize));
  in_clean_rounds(job, {1, job.table_floats(2)}, [&](const Round& r) {
    const Plane work = r.work_for(t.y), input = r.load(work, t.x);
    const Floats most = r.table(0), sums = r.table(0), carried = r.table(1);
    r.reduce<Op::kMax>(most, input);
    carry_max_and_sum(r, t, carried, r.scratch(0), most);
    r.store_values(t.max, most);
    r.apply<Op::kSub>(work, input, most);
    r.exp(work, work);
    r.reduce<Op::kAdd>(sums, work);
    r.map_values(Op::kAdd, sums, sums, carried);
    r.map_values(Op::kDiv, carried, carried, sums);
    r.store_values(t.sum, sums);
    r.store_values(t.exp_max, carried);
    divide(r, work, sums);
    r.store(t.y, work);
  });
}

}  // namespace tiletune::ascendc::lib::softmax

#define TILETUNE_FLASH_FORMS(Name, Data, Value)                                                    \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                        \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                           \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                           \
            const LocalTensor<Data>& expMax, const LocalTensor<Value>& inSum,                      \
            const LocalTensor<Value>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,          \
            const SoftMaxTiling& tiling, bool isUpdate = false,                                    \
            const SoftMaxShapeInfo& shape = {},                                                    \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    namespace lib = tiletune::ascendc::lib;                                                        \
    const auto call = lib::enter<lib::softmax::kSoftmaxFlash, Data>(site);                         \
    lib::softmax::flash({{isBasicBlock}, src, sharedTmpBuffer, tiling, shape}, isUpdate,           \
                        {dst, sum, max, src, expMax, inSum, inMax});                               \
  }                                                                                                \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                        \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                           \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                           \
            const LocalTensor<Data>& expMax, const LocalTensor<Value>& inSum,                      \
            const LocalTensor<Value>& inMax, const SoftMaxTiling& tiling, bool isUpdate = false,   \
            const SoftMaxShapeInfo& shape = {},                                                    \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isReuseSource, isBasicBlock>(dst, sum, max, src, expMax, inSum, inMax,                 \
                                         tiletune::ascendc::lib::stack_buffer(), tiling, isUpdate, \
                                         shape, site);                                             \
  }

namespace AscendC {

TILETUNE_FLASH_FORMS(SoftmaxFlash, T, T)
TILETUNE_FLASH_FORMS(SoftmaxFlash, half, float)

}  // namespace AscendC

#undef TILETUNE_FLASH_FORMS
