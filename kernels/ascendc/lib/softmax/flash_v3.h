// AscendC::SoftmaxFlashV3: SoftmaxFlashV2 of scores from which alpha times their mean was taken
// beforehand, an eighth of a row at a time, to keep them within f16. It puts those shifts back.
#pragma once

#include "kernels/ascendc/lib/softmax/flash_steps.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSoftmaxFlashV3{
    "SoftmaxFlashV3",
    {},
    {DType::kF16},
    {},
    {DType::kF16},
    "Means, sums and maxima are f32. A multiple of 8 rows, of 512 or more in multiples of 64"};

class FlashV3Round {
 public:
  static constexpr uint32_t kTables = 4;

  FlashV3Round(const Round& r, const SoftMaxParams& params)
      : r_(r),
        gain_(params.alpha / (1 - params.alpha)),
        parts_(static_cast<float>(params.loopCnt)) {}

  void run(bool is_update, const FlashTensors& t, const Tensor& mean, const Tensor& in_mean) const {
    const Plane work = r_.load(r_.copy(0), t.x);
    const Floats own_mean = r_.table(0), most = r_.table(1), sums = r_.values_or(t.sum, {});
    level_eighths(work, own_mean);
    r_.reduce<Op::kMax>(most, work);
    if (is_update) {
      join_earlier_parts(t, mean, in_mean, own_mean, most);
    } else {
      r_.store_values(mean, own_mean);
      r_.store_values(t.max, most);
    }
    r_.apply<Op::kSub>(work, work, most);
    r_.exp(work, work);
    r_.store(t.y, work);
    r_.reduce<Op::kAdd>(is_update ? r_.table(0) : sums, work);
    if (is_update) r_.map_values(Op::kAdd, sums, sums, r_.table(0));
  }

 private:
  // Moves each eighth of a row to where it would be had the whole row been shifted at once. As the
  // manual defines them, the means of the eighths of rows over 512 are those of the fold's lanes.
  void level_eighths(const Plane& work, const Floats& row_mean) const {
    const Matrix m = r_.shape();
    const uint32_t eighth = m.pitch / 8;
    const Floats means = r_.table(1), fold = r_.scratch(0), data = work.start.floats();
    r_.rows().reduce_to_eighths<Op::kAdd>(means, data);
    r_.scale_values(means, means, 1 / static_cast<float>(eighth));
    Rows({m.rows, 8, 8}, fold).reduce<Op::kAdd>(row_mean, means);
    r_.scale_values(row_mean, row_mean, 1 / 8.0F);
    set_shift(means, row_mean, means);
    const Rows eighths({8 * m.rows, eighth, eighth}, fold);
    eighths.spread(fold, means);
    barrier();
    eighths.apply<Op::kSub>(data, data, fold);
  }

  // Maxima are compared at the level of the mean of all parts. `most` returns to this part's level.
  void join_earlier_parts(const FlashTensors& t, const Tensor& mean, const Tensor& in_mean,
                          const Floats& own_mean, const Floats& most) const {
    const Floats old_mean = r_.load_values({}, in_mean), new_mean = r_.table(2);
    const Floats shift = own_mean, old_max = r_.table(3), factor = r_.scratch(0);
    r_.scale_values(new_mean, old_mean, parts_ - 1);
    r_.map_values(Op::kAdd, new_mean, new_mean, own_mean);
    r_.scale_values(new_mean, new_mean, 1 / parts_);
    set_shift(shift, own_mean, new_mean);
    set_shift(old_max, old_mean, new_mean);
    r_.map_values(Op::kAdd, old_max, old_max, r_.load_values({}, t.in_max));
    r_.map_values(Op::kAdd, most, most, shift);
    r_.map_values(Op::kMax, most, most, old_max);
    carry_sum(r_, t, r_.values_or(t.sum, {}), factor, old_max, most);
    r_.store_values(t.exp_max, factor);
    r_.store_values(mean, new_mean);
    r_.store_values(t.max, most);
    r_.map_values(Op::kSub, most, most, shift);
  }

  void set_shift(const Floats& to, const Floats& a, const Floats& b) const {
    r_.map_values(Op::kSub, to, a, b);
    r_.scale_values(to, to, gain_);
  }

  const Round& r_;
  float gain_;
  float parts_;
};

inline void flash_v3(const Request& request, const SoftMaxParams& params, bool is_update,
                     const FlashTensors& t, const Tensor& mean, const Tensor& in_mean) {
  const SoftMaxShapeInfo& shape = request.shape;
  require(suits_flash_v3(shape.srcM, shape.srcK), kFlashV3Rule);
  require(shape.oriSrcM == shape.srcM && shape.oriSrcK == shape.srcK, "it takes no padding");
  require(params.splitMeanCnt == 8, "splitMeanCnt must be 8");
  require(!is_update || params.loopCnt >= 1, "loopCnt must be at least 1");
  if (uses_registers()) {
    FunctionCall call = flash_call(Function::kFlashV3, request, is_update, t, mean, in_mean);
    call.operands[9] = params.alpha;
    call.operands[10] = static_cast<float>(params.loopCnt);
    return in_registers(call);
  }
  const Job job = request.job();
  in_clean_rounds(job, {1, job.table_floats(FlashV3Round::kTables)}, [&](const Round& r) {
    FlashV3Round(r, params).run(is_update, t, mean, in_mean);
  });
}

}  // namespace tiletune::ascendc::lib::softmax

namespace AscendC {

template <class T, class U, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean,
                    const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
                    const LocalTensor<T>& expMax, const LocalTensor<U>& inMean,
                    const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                    const SoftMaxParams& params,
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  static_assert(std::is_same_v<U, float>, "SoftmaxFlashV3 keeps its means, sums and maxima in f32");
  const auto call = lib::enter<lib::softmax::kSoftmaxFlashV3, T>(site);
  const SoftMaxShapeInfo shape{params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};
  lib::softmax::flash_v3({{}, src, sharedTmpBuffer, tiling, shape}, params, isUpdate,
                         {dst, sum, max, src, expMax, inSum, inMax}, mean, inMean);
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false,
          bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean,
                    const LocalTensor<U>& sum, const LocalTensor<U>& max, const LocalTensor<T>& src,
                    const LocalTensor<T>& expMax, const LocalTensor<U>& inMean,
                    const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,
                    const SoftMaxTiling& tiling, const SoftMaxParams& params,
                    tiletune::emu::Site site = tiletune::emu::caller()) {
  SoftmaxFlashV3<T, U, isUpdate>(dst, mean, sum, max, src, expMax, inMean, inSum, inMax,
                                 tiletune::ascendc::lib::stack_buffer(), tiling, params, site);
}

}  // namespace AscendC
