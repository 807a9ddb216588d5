// AscendC::WelfordUpdate: each lane takes one more sample into its mean and its sum of squared
// deviations.
#pragma once

#include "kernels/ascendc/lib/norm/grid.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kWelfordUpdate{
    "WelfordUpdate", kHalfAndFloat, kHalfAndFloat, {}, kFloatTypes, "Means and variances are f32"};

struct Running {
  Floats mean, squares;

  Running operator[](uint32_t offset) const { return {mean[offset], squares[offset]}; }
};

// `before` and `after` take the distances from x to the old and to the new mean. `after` may be x,
// at the cost of finding `before` twice. Then, as on the chip, `to` must not be `from`.
inline void take_samples(const Running& to, const Running& from, const Floats& x,
                         const Floats& before, const Floats& after, float weight) {
  const bool overwrites_x = after.GetPhyAddr() == x.GetPhyAddr();
  const Floats step = overwrites_x ? before : after;
  combine<Op::kSub>(before, x, from.mean, 1);
  barrier();
  Muls<float, false>(step, before, weight, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
  barrier();
  combine<Op::kAdd>(to.mean, from.mean, step, 1);
  barrier();
  if (overwrites_x) {
    combine<Op::kSub>(before, x, from.mean, 1);
    barrier();
  }
  combine<Op::kSub>(after, x, to.mean, 1);
  barrier();
  combine<Op::kMul>(after, before, after, 1);
  barrier();
  combine<Op::kAdd>(to.squares, from.squares, after, 1);
  barrier();
}

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(const bool isInplaceIn) : isInplace(isInplaceIn) {}
  bool isInplace;  // lanes beyond abComputeLength pass from the inputs to the outputs
};

inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{false};

struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

template <class T, class U, bool isReuseSource = false,
          const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance,
                   const LocalTensor<T>& inputX, const LocalTensor<uint8_t>& sharedTmpBuffer,
                   const WelfordUpdateParam& para,
                   tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(std::is_same_v<U, float>, "WelfordUpdate keeps means and variances as floats");
  const auto call = enter<norm::kWelfordUpdate, T>(site);
  const uint32_t lanes = para.abComputeLength;
  require(para.rnLength == 1, "rnLength must be 1");
  require(para.abLength * sizeof(T) % ONE_BLK_SIZE == 0, "abLength must be whole blocks");
  require(lanes > 0 && lanes <= para.abLength, "abComputeLength must be from 1 to abLength");
  if (uses_registers())
    return in_registers({Function::kWelfordUpdate,
                         {outputMean, outputVariance, inputMean, inputVariance, inputX, para.nRec},
                         lanes,
                         1,
                         config.isInplace ? para.abLength : lanes});
  constexpr uint32_t kAreas = sizeof(T) != 4 ? 3 : isReuseSource ? 1 : 2;
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const uint32_t room =
      norm::kRepeatFloats * norm::least(temp.GetSize() / kAreas / norm::kRepeatFloats,
                                        DivCeil(para.abLength, norm::kRepeatFloats));
  require(room > 0, norm::kTooLittleTemp);
  const norm::Running to{outputMean, outputVariance}, from{inputMean, inputVariance};
  if (config.isInplace && lanes < para.abLength) {
    const uint32_t rest = lanes / norm::kBlockFloats * norm::kBlockFloats;
    const norm::Cover kept = norm::Cover::line(para.abLength - rest);
    kept.times(to.mean[rest], from.mean[rest], 1);
    kept.times(to.squares[rest], from.squares[rest], 1);
  }
  for (uint32_t at = 0; at < lanes; at += room) {
    if (at == 0 || lanes - at < room) norm::set_count(norm::least(room, lanes - at));
    const Floats x = norm::result_in(inputX[at], temp[2 * room]);
    if constexpr (sizeof(T) != 4) {
      Cast<float, T, false>(x, inputX[at], RoundMode::CAST_NONE, MASK_PLACEHOLDER, 1,
                            UnaryRepeatParams(1, 1, 8, 4));
      barrier();
    }
    norm::take_samples(to[at], from[at], x, temp, kAreas == 1 ? x : temp[room], para.nRec);
  }
  norm::restore_mask();
}

template <class T, class U, bool isReuseSource = false,
          const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance,
                   const LocalTensor<T>& inputX, const WelfordUpdateParam& para,
                   tiletune::emu::Site site = tiletune::emu::caller()) {
  WelfordUpdate<T, U, isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                             inputX, tiletune::ascendc::lib::stack_buffer(), para,
                                             site);
}

}  // namespace AscendC
