// AscendC::WelfordFinalize merges the lanes that WelfordUpdate kept. If lane i has taken n[i]
// samples:
//   mean = rRec * sum of n[i] * mean[i]
//   variance = rRec * sum of (squares[i] + n[i] * (mean[i] - mean)^2)
#pragma once

#include "kernels/ascendc/lib/norm/rows.h"

namespace AscendC {

struct WelfordFinalizePara {
  uint32_t rnLength, abLength;
  uint32_t headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec;
  float rRecWithCorrection = 0;  // takes the place of rRec for the variance, if the config says
};

// Only a chip with vector registers takes a correction.
struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(const bool isCorrectionIn) : isCorrection(isCorrectionIn) {}
  bool isCorrection;
};

inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{false};

}  // namespace AscendC

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kWelfordFinalize{"WelfordFinalize", {DType::kF32},
                                            {DType::kF32},     {},
                                            {DType::kF32},     "abLength is a multiple of 8"};

class Merging {
 public:
  Merging(const Floats& means, const Floats& squares, const LocalTensor<int32_t>* counts,
          const Floats& temp, const WelfordFinalizePara& para)
      : means_(means), squares_(squares), counts_(counts), para_(para), totals_(temp) {
    require(temp.GetSize() >= 4 * kRepeatFloats, kTooLittleTemp);
    const uint32_t spare = (temp.GetSize() - 2 * kRepeatFloats) / 2;
    room_ = spare >= para.abLength ? para.abLength : spare / kRepeatFloats * kRepeatFloats;
    terms_ = temp[2 * kRepeatFloats];
    weights_ = terms_[room_];
  }

  void run(const Floats& mean, const Floats& variance) const {
    total(mean, totals_, is_even() ? para_.abRec : para_.rRec, [&](uint32_t at, uint32_t count) {
      if (is_even()) return means_[at];
      weigh(means_[at], at, count);
      return terms_;
    });
    total(variance, totals_[kRepeatFloats], para_.rRec, [&](uint32_t at, uint32_t count) {
      order<HardEvent::V_S>();
      Duplicate(terms_, mean.GetValue(0), count);
      barrier();
      Sub(terms_, means_[at], terms_, count);
      barrier();
      Mul(terms_, terms_, terms_, count);
      barrier();
      weigh(terms_, at, count);
      Add(terms_, terms_, squares_[at], count);
      barrier();
      return terms_;
    });
    restore_mask();
  }

 private:
  bool is_even() const { return counts_ == nullptr && para_.tailCountLength == 0; }

  // Leaves in `terms_` each value times the samples of its lane.
  void weigh(const Floats& values, uint32_t at, uint32_t count) const {
    if (is_even()) {
      Muls(terms_, values, static_cast<float>(para_.rnLength), count);
      return barrier();
    }
    if (counts_ != nullptr) {
      widen(weights_, (*counts_)[at], count);
    } else {
      const uint32_t head =
          at < para_.headCountLength ? least(count, para_.headCountLength - at) : 0;
      if (head < count) Duplicate(weights_, static_cast<float>(para_.tailCount), count);
      barrier();
      if (head > 0) Duplicate(weights_, static_cast<float>(para_.headCount), head);
    }
    barrier();
    Mul(terms_, values, weights_, count);
    barrier();
  }

  // The rest of the result's block is 0. Scaling comes before summing, which could otherwise
  // overflow. The rounds' sums gather in the 64 floats of `sums`.
  template <class Terms>
  void total(const Floats& result, const Floats& sums, float factor, Terms terms) const {
    uint32_t gathered = 0;
    for (uint32_t at = 0; at < para_.abLength; at += room_) {
      if (gathered == kRepeatFloats) {
        WholeReduceSum(sums, sums, gathered, 1, 1, 1, 8);
        barrier();
        gathered = 1;
      }
      const uint32_t count = least(room_, para_.abLength - at);
      Muls(terms_, terms(at, count), factor, count);
      barrier();
      sum_in_place(sums[gathered++], terms_, {1, count, count});
    }
    const uint64_t rest_of_block[] = {0xFE, 0};
    Duplicate(result, 0.0F, rest_of_block, 1, 1, 8);
    WholeReduceSum(result, sums, gathered, 1, 1, 1, 8);
    barrier();
  }

  Floats means_, squares_;
  const LocalTensor<int32_t>* counts_;  // null: the para has them
  const WelfordFinalizePara& para_;
  Floats totals_, terms_, weights_;
  uint32_t room_ = 0;  // lanes in a round
};

inline void merge_lanes(const Floats& mean, const Floats& variance, const Floats& means,
                        const Floats& squares, const LocalTensor<int32_t>* counts,
                        const Floats& temp, const WelfordFinalizePara& para, bool corrects) {
  require(para.abLength > 0 && para.abLength % kBlockFloats == 0,
          "abLength must be a positive multiple of 8");
  require(para.headCountLength + para.tailCountLength == para.abLength,
          "headCountLength and tailCountLength must add up to abLength");
  require(para.tailCount != 0 || para.tailCountLength == 0,
          "tailCountLength must be 0 if tailCount is");
  require(!corrects || uses_registers(), "this chip takes no isCorrection");
  if (!uses_registers()) return Merging(means, squares, counts, temp, para).run(mean, variance);
  const bool is_even = counts == nullptr && para.tailCountLength == 0;
  const auto head_count = static_cast<float>(is_even ? para.rnLength : para.headCount);
  FunctionCall call{
      Function::kWelfordFinalize,
      {mean, variance, means, squares, counts != nullptr ? Argument(*counts) : head_count,
       static_cast<float>(para.tailCount), is_even ? para.abRec / head_count : para.rRec,
       corrects ? para.rRecWithCorrection : para.rRec},
      para.abLength,
      1,
      para.abLength,
      temp,
      uint64_t{4} * para.abLength};
  call.group = counts != nullptr ? para.abLength : para.headCountLength;
  in_registers(call);
}

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, WelfordFinalizePara& para,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kWelfordFinalize, float>(site);
  norm::merge_lanes(outputMean, outputVariance, inputMean, inputVariance, nullptr,
                    sharedTmpBuffer.ReinterpretCast<float>(), para, config.isCorrection);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     WelfordFinalizePara& para,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                         tiletune::ascendc::lib::stack_buffer(), para, site);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts,
                     const LocalTensor<uint8_t>& sharedTmpBuffer, WelfordFinalizePara& para,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kWelfordFinalize, float>(site);
  norm::merge_lanes(outputMean, outputVariance, inputMean, inputVariance, &counts,
                    sharedTmpBuffer.ReinterpretCast<float>(), para, config.isCorrection);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<int32_t>& counts, WelfordFinalizePara& para,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                         counts, tiletune::ascendc::lib::stack_buffer(), para,
                                         site);
}

}  // namespace AscendC
