// AscendC::GroupNorm, as in CANN asc-devkit 9.1.0. The step numbers are those of docs/groupnorm.md.
#pragma once

#include "kernels/ascendc/lib/helpers.h"
#include "kernels/ascendc/lib/norm/groupnorm_pieces.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kGroupNorm{
    "GroupNorm",
    {},
    kHalfAndFloat,
    {},
    kHalfAndFloat,
    "`tiletune plan groupnorm` says whether a shape and a budget give right results"};

template <class T, bool kReusesSource>
class GroupNormCall {
  static constexpr bool kIsFloat = std::is_same_v<T, float>;

 public:
  struct Tensors {
    LocalTensor<T> y, mean, variance, x, gamma, beta;
  };

  GroupNormCall(const Tensors& ub, const Floats& temp, T eps, const GroupNormTiling& tiling)
      : ub_(ub),
        t_(tiling),
        eps_(eps),
        first_(temp[t_.firstTmpStartPos]),
        second_(temp[t_.secondTmpStartPos]),
        third_(temp[t_.thirdTmpStartPos]) {
    if constexpr (kIsFloat) {
      mean_ = ub.mean;
      variance_ = ub.variance;
      if constexpr (kReusesSource) {
        third_ = second_;
        second_ = first_;
        first_ = ub.x;
      }
    } else {
      mean_ = temp[t_.meanTmpTensorPos];
      variance_ = temp[t_.varianceTmpTensorPos];
    }
  }

  void run() {
    for (uint32_t i = 0; i < t_.loopRound; ++i) {
      round(i * t_.inputRoundSize, i * t_.meanVarRoundSize, t_.meanVarRoundSize);
    }
    if (t_.meanVarTailSize != 0) round(t_.inputTailPos, t_.meanVarTailPos, t_.meanVarTailSize);
    if constexpr (!kIsFloat) {
      narrow(ub_.mean, mean_, t_.meanVarSize);
      narrow(ub_.variance, variance_, t_.meanVarSize);
    }
  }

 private:
  // The general path shifts its mask by the group's number, which wraps at 64.
  uint32_t lane_base(uint32_t group) const { return t_.smallShape ? group / 64 * 64 : 0; }
  static void select_lane(uint32_t group) { SetVectorMask<float>(0, uint64_t{1} << group % 64); }

  void round(uint32_t offset, uint32_t first_group, uint32_t groups) {
    first_group_ = first_group;
    groups_ = groups;
    // A tail round reads as much as a full one. What lies after x does no harm.
    LocalTensor<T> x = ub_.x[offset];
    x.SetSize(t_.bshCurLength);
    Floats values;
    if constexpr (kIsFloat) {
      values = x;
      work_ = ub_.y[offset];
      if (t_.smallShape) clear_small();
    } else {
      values = work_ = second_;
      Duplicate(first_, 0.0F, t_.smallShape ? 3 * t_.bshCurLength : groups * t_.dhwAlignSize);
      barrier();
      widen(work_, x, t_.bshCurLength);
      barrier();
    }
    if (t_.smallShape) barrier();

    average(mean_, values, kIsFloat ? second_ : first_, !kIsFloat && t_.smallShape);
    order<HardEvent::V_S>();
    subtract_means(values);
    Mul(third_, work_, work_, groups * t_.dhwAlignSize);
    barrier();
    if (kIsFloat && t_.smallShape) {
      Duplicate(first_, 0.0F, t_.bshCurLength);
      barrier();
    }
    average(variance_, third_, first_, true);
    divide_by_deviations();
    scale_and_shift();
    if constexpr (!kIsFloat) {
      narrow(ub_.y[offset], work_, t_.bshCurLength);
      barrier();
    }
  }

  // Step 1 of a small f32 shape.
  void clear_small() {
    if (groups_ == t_.meanVarRoundSize) {
      Duplicate(work_, 0.0F, t_.bshCurLength);
      barrier();
    }
    for (uint32_t i = 0; groups_ != t_.meanVarRoundSize && i < groups_; ++i) {
      select_lane(first_group_ + i);
      Duplicate<float, false>(work_[lane_base(first_group_ + i)], 0.0F, MASK_PLACEHOLDER, 1, 1, 8);
      barrier();
    }
    Duplicate(second_, 0.0F, t_.bshCurLength);
    barrier();
  }

  // Steps 2 and 3, and 7 and 8.
  void average(const Floats& to, const Floats& from, const Floats& partials, bool barriers) {
    if (t_.smallShape) {
      const uint32_t blocks = small_mask_blocks(t_.dhwAlignSize);
      const uint32_t pieces = t_.dhwAlignSize / (8 * blocks);
      WholeReduceSum(partials, from, 8 * blocks, pieces * t_.bsCurLength, 8, 1, blocks);
      barrier();
      WholeReduceSum(to[first_group_], partials, 8 * pieces, groups_, 1, 1, pieces);
      barrier();
    }
    for (uint32_t i = 0; !t_.smallShape && i < groups_; ++i) {
      ReduceSum(to[first_group_ + i], from[i * t_.dhwAlignSize], partials, t_.dhwAlignSize);
      barrier();
    }
    for (uint32_t group = first_group_; group < first_group_ + groups_; ++group) {
      const Floats lanes = to[lane_base(group)];
      select_lane(group);
      Muls<float, false>(lanes, lanes, t_.factor, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
      if (barriers) barrier();
    }
  }

  // Steps 4 and 5.
  void subtract_means(const Floats& values) {
    if (kIsFloat && !t_.smallShape) {
      Duplicate(work_, 0.0F, groups_ * t_.dhwAlignSize);
      barrier();
    }
    const uint32_t step = t_.smallShape ? t_.d : 1;
    const uint32_t stride = t_.hwAlignSize / 8;
    for (uint32_t channel = 0; channel < groups_ * t_.d; channel += step) {
      const float less_mean = -mean_.GetValue(first_group_ + channel / t_.d);
      const uint32_t at = channel * t_.hwAlignSize;
      if (t_.smallShape) {
        Adds(work_[at], values[at], less_mean, t_.hw, t_.d,
             UnaryRepeatParams(1, 1, stride, stride));
      } else {
        Adds(work_[at], values[at], less_mean, t_.hw);
      }
      barrier();
    }
  }

  // Steps 9 and 10.
  void divide_by_deviations() {
    const Floats ones = kIsFloat ? second_ : third_;
    const UnaryRepeatParams dense;
    for (uint32_t group = first_group_; group < first_group_ + groups_; ++group) {
      select_lane(group);
      Adds<float, false>(first_, variance_[lane_base(group)], eps_, MASK_PLACEHOLDER, 1, dense);
      barrier();
      Duplicate<float, false>(ones, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
      barrier();
      Sqrt<float, false>(first_, first_, MASK_PLACEHOLDER, 1, dense);
      barrier();
      Div<float, false>(first_, ones, first_, MASK_PLACEHOLDER, 1, BinaryRepeatParams());
      barrier();
    }
    order<HardEvent::V_S>();
    for (uint32_t i = 0; i < groups_; ++i) {
      const Floats group = work_[i * t_.dhwAlignSize];
      Muls(group, group, first_.GetValue((first_group_ + i) % 64), t_.dhwAlignSize);
      barrier();
    }
    order<HardEvent::V_S>();
    barrier();
  }

  // Steps 11 and 12.
  void scale_and_shift() {
    Floats gamma = first_;
    Floats beta = third_;
    if constexpr (kIsFloat) {
      gamma = ub_.gamma;
      beta = ub_.beta;
    } else {
      widen(gamma, ub_.gamma, t_.c);
      barrier();
      widen(beta, ub_.beta, t_.c);
      barrier();
    }
    const uint32_t first_channel = first_group_ * t_.d;
    for (uint32_t i = 0; i < groups_ * t_.d; ++i) {
      const Floats channel = work_[i * t_.hwAlignSize];
      Muls(channel, channel, gamma.GetValue((first_channel + i) % t_.c), t_.hw);
      barrier();
    }
    for (uint32_t i = 0; i < groups_ * t_.d; ++i) {
      const Floats channel = work_[i * t_.hwAlignSize];
      Adds(channel, channel, beta.GetValue((first_channel + i) % t_.c), t_.hw);
      barrier();
    }
  }

  Tensors ub_;
  const GroupNormTiling& t_;
  float eps_;
  Floats first_, second_, third_;
  Floats mean_, variance_;

  Floats work_;
  uint32_t first_group_ = 0;
  uint32_t groups_ = 0;
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
               GroupNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kGroupNorm, T>(site);
  ASSERT(tiling.oneTmpSize > 0);  // the host answers a budget that is too small with zeros
  if (uses_registers()) {
    const uint64_t floats = uint64_t{2} * tiling.dhwAlignSize +
                            (sizeof(T) == 2 ? 2 * AlignUp(tiling.meanVarSize, 8) : 0);
    FunctionCall groups{Function::kGroupNorm,
                        {output, outputMean, outputVariance, inputX, gamma, beta,
                         static_cast<float>(epsilon), tiling.c},
                        tiling.hw,
                        tiling.n * tiling.c,
                        tiling.hwAlignSize,
                        sharedTmpBuffer,
                        4 * floats};
    groups.group = tiling.d;
    require(uint64_t{groups.rows} * groups.pitch <= UINT16_MAX + 1,
            "its offsets have 16 bits, so it takes at most 65,536 elements");
    return in_registers(groups);
  }
  norm::GroupNormCall<T, isReuseSource>({output, outputMean, outputVariance, inputX, gamma, beta},
                                        sharedTmpBuffer.ReinterpretCast<float>(), epsilon, tiling)
      .run();
}

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamma, const LocalTensor<T>& beta, const T epsilon,
               GroupNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  GroupNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                              tiletune::ascendc::lib::stack_buffer(), epsilon, tiling, site);
}

}  // namespace AscendC
