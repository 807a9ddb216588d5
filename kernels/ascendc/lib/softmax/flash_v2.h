// AscendC::SoftmaxFlashV2: y = exp(x - the maximum so far), not divided. expMax is what the results
// of the earlier parts must now be multiplied by.
#pragma once

#include "kernels/ascendc/lib/softmax/flash_steps.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSoftmaxFlashV2{
    "SoftmaxFlashV2",
    kHalfAndFloat,
    kHalfAndFloat,
    kHalfAndFloat,
    kHalfAndFloat,
    "Sums and maxima are of the same type, or f32. Packed ones on v220 and v350. No NZ on v300"};

// `own_max`, if given, gets the maxima of this part alone.
inline void flash_v2_round(const Round& r, bool is_update, const FlashTensors& t,
                           const Tensor& own_max) {
  const Plane work = r.work_for(t.y), input = r.load(work, t.x);
  const Floats most = is_update ? r.table(0) : r.values_or(t.max, r.table(0));
  const Floats sums = r.values_or(t.sum, r.table(1));
  r.reduce<Op::kMax>(most, input);
  if (is_update) {
    const Floats factor = r.values_or(t.exp_max, r.scratch(0));
    r.store_values(own_max, most);
    carry_max_and_sum(r, t, sums, factor, most);
    r.store_values(t.exp_max, factor);
  }
  r.store_values(t.max, most);
  r.apply<Op::kSub>(work, input, most);
  r.exp(work, work);
  r.store(t.y, work);
  r.reduce<Op::kAdd>(is_update ? r.table(0) : sums, work);
  if (is_update) r.map_values(Op::kAdd, sums, sums, r.table(0));
  r.store_values(t.sum, sums);
}

inline void flash_v2(Request request, bool is_update, const FlashTensors& t,
                     const Tensor& own_max = {}) {
  const Form& form = request.form;
  const bool is_packed = form.config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
  require(!is_packed || (has_quick_brcb() && !form.is_nz),
          "SOFTMAX_OUTPUT_WITHOUT_BRC takes no NZ, and not every chip has it");
  require(is_packed || !own_max.is_given(), "outReduceMax needs SOFTMAX_OUTPUT_WITHOUT_BRC");
  if (uses_registers())
    return in_registers(flash_call(Function::kFlashV2, request, is_update, t, own_max));
  const bool checks_tiling = form.config.isCheckTiling && !own_max.is_given();
  if (form.is_nz || (checks_tiling && request.needs_tiling())) {
    request.tiling = SoftMaxFlashV2TilingFunc(request.shape, t.x.element_bytes, t.sum.element_bytes,
                                              4 * request.temp.GetSize(), is_update,
                                              form.is_basic_block, false, is_packed);
  }
  Job job = request.job();
  job.is_packed = is_packed;
  const Space space{t.x.is_float() ? 0U : 1U, job.table_floats(t.sum.is_float() ? 1 : 2)};
  in_clean_rounds(job, space, [&](const Round& r) { flash_v2_round(r, is_update, t, own_max); });
}

}  // namespace tiletune::ascendc::lib::softmax

#define TILETUNE_FLASH_V2_FORMS(Name, Data, Value)                                                 \
  template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>        \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                           \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                           \
            const LocalTensor<Data>& expMax, const LocalTensor<Value>& inSum,                      \
            const LocalTensor<Value>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,          \
            const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},                       \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    namespace lib = tiletune::ascendc::lib;                                                        \
    const auto call = lib::enter<lib::softmax::kSoftmaxFlashV2, Data>(site);                       \
    lib::softmax::flash_v2(                                                                        \
        {{isBasicBlock, isDataFormatNZ, config}, src, sharedTmpBuffer, tiling, shape}, isUpdate,   \
        {dst, sum, max, src, expMax, inSum, inMax});                                               \
  }                                                                                                \
  template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false, \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>        \
  void Name(const LocalTensor<Data>& dst, const LocalTensor<Value>& sum,                           \
            const LocalTensor<Value>& max, const LocalTensor<Data>& src,                           \
            const LocalTensor<Data>& expMax, const LocalTensor<Value>& inSum,                      \
            const LocalTensor<Value>& inMax, const SoftMaxTiling& tiling,                          \
            const SoftMaxShapeInfo& shape = {},                                                    \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                  \
    Name<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(                        \
        dst, sum, max, src, expMax, inSum, inMax, tiletune::ascendc::lib::stack_buffer(), tiling,  \
        shape, site);                                                                              \
  }

namespace AscendC {

TILETUNE_FLASH_V2_FORMS(SoftmaxFlashV2, T, T)
TILETUNE_FLASH_V2_FORMS(SoftmaxFlashV2, half, float)

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax,
                    const LocalTensor<T>& sum, const LocalTensor<T>& max, const LocalTensor<T>& src,
                    const LocalTensor<T>& expMax, const LocalTensor<T>& inSum,
                    const LocalTensor<T>& inMax, const LocalTensor<uint8_t>& sharedTmpBuffer,
                    const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::softmax::kSoftmaxFlashV2, T>(site);
  lib::softmax::flash_v2({{isBasicBlock, false, config}, src, sharedTmpBuffer, tiling, shape},
                         isUpdate, {dst, sum, max, src, expMax, inSum, inMax}, outReduceMax);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax,
                    const LocalTensor<T>& sum, const LocalTensor<T>& max, const LocalTensor<T>& src,
                    const LocalTensor<T>& expMax, const LocalTensor<T>& inSum,
                    const LocalTensor<T>& inMax, const SoftMaxTiling& tiling,
                    const SoftMaxShapeInfo& shape = {},
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
      dst, outReduceMax, sum, max, src, expMax, inSum, inMax,
      tiletune::ascendc::lib::stack_buffer(), tiling, shape, site);
}

}  // namespace AscendC

#undef TILETUNE_FLASH_V2_FORMS
