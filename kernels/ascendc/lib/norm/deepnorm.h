// AscendC::DeepNorm: LayerNorm of alpha * x + gx. The tensor that is named rstdLocal gets the
// variances.
#pragma once

#include "kernels/ascendc/lib/norm/grid.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kDeepNorm{
    "DeepNorm", kHalfAndFloat, kHalfAndFloat,
    {},         kHalfAndFloat, "A row holds 2 to 2040 elements; rstdLocal gets the variances"};

// Some rows, from alpha * x + gx in `values` to their normalised form there.
struct Standardising {
  Floats values, work, spare;
  Matrix m;
  bool basic_block;

  void run(const Floats& means, const Floats& variances, float reciprocal, float eps) const {
    const Cover all = Cover::line(m.count());
    all.times(work, values, reciprocal);
    sum(means);
    by_row<Op::kSub>(spare);
    all.binary<Op::kMul>(work, values, values);
    all.times(work, work, reciprocal);
    sum(variances);
    find_rstds(spare, spare, work, eps, m.rows);
    by_row<Op::kMul>(spare);
  }

 private:
  // Of the rows of `work`. A round's results may start inside a block, where only a reduction can
  // write and none can read, so `spare` gets them too.
  void sum(const Floats& results) const {
    restore_mask();
    basic_block ? sum_strip_by_strip(spare, work, m) : sum_row_by_row(spare, work, m);
    restore_mask();
    const uint32_t step = basic_block ? kMostRepeats : 1;
    for (uint32_t row = 0; row < m.rows; row += step) {
      WholeReduceSum(results[row], work[row * m.pitch], last_lanes(), least(step, m.rows - row), 1,
                     1, m.pitch / kBlockFloats);
      barrier();
    }
  }

  // The partial sums that are left at the start of a row.
  [[nodiscard]] uint32_t last_lanes() const {
    if (basic_block) return kRepeatFloats;
    return m.columns <= kRepeatFloats ? m.columns : DivCeil(m.columns, kRepeatFloats);
  }

  template <Op kOp>
  void by_row(const Floats& operands) const {
    if (basic_block && broadcasts_blocks() && m.rows % kBlockFloats == 0 &&
        m.rows > m.pitch / kRepeatFloats) {
      spread(work, operands, {m.rows, kRepeatFloats, kRepeatFloats});
      for (uint32_t column = 0; column < m.pitch; column += kRepeatFloats) {
        const Grid<> strip(values[column], m.pitch);
        Cover(m.rows, kRepeatFloats, true).binary<kOp>(strip, strip, {work, kRepeatFloats});
      }
      return;
    }
    order<HardEvent::V_S>();
    set_count(m.pitch);
    for (uint32_t row = 0; row < m.rows; ++row) {
      const Floats line = values[row * m.pitch];
      const float operand = operands.GetValue(row);
      if constexpr (kOp == Op::kSub) {
        Adds<float, false>(line, line, -operand, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
      } else {
        Muls<float, false>(line, line, operand, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
      }
    }
    barrier();
  }
};

template <class T>
struct DeepNormRound {
  Grid<T> y, x, gx, gamma, beta;
  Standardising middle;

  void run(const Floats& means, const Floats& variances, float alpha, float reciprocal,
           float eps) const {
    const auto& [values, work, spare, m, basic_block] = middle;
    const Cover all = Cover::line(m.count()), row = Cover::line(m.pitch),
                rows(m.rows, m.pitch, basic_block);
    all.times(work, all.floats(work, x), alpha);
    all.binary<Op::kAdd>(values, work, all.floats(spare, gx));
    middle.run(means, variances, reciprocal, eps);
    const Grid<> result(values, m.pitch);
    rows.binary<Op::kMul>(result, result, row.floats(work, gamma));
    rows.binary<Op::kAdd>({result_in(y.start, values), m.pitch}, result, row.floats(work, beta));
    if constexpr (sizeof(T) != 4) all.cast(y, result);
  }
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

// A shorter last round overwrites the struct, which is then wrong for another call.
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& meanLocal,
              const LocalTensor<T>& rstdLocal, const LocalTensor<T>& srcLocal,
              const LocalTensor<T>& gxLocal, const LocalTensor<T>& betaLocal,
              const LocalTensor<T>& gammaLocal, const LocalTensor<uint8_t>& sharedTmpBuffer,
              const T alpha, const T epsilon, DeepNormTiling& tiling,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kDeepNorm, T>(site);
  require(tiling.oneTmpSize > 0, norm::kEmptyTiling);
  if (uses_registers())
    return in_registers({Function::kLayerNorm,
                         {dstLocal, meanLocal, rstdLocal, srcLocal, gammaLocal, betaLocal,
                          static_cast<float>(epsilon), gxLocal, static_cast<float>(alpha)},
                         tiling.originalHLength,
                         tiling.bLength * tiling.sLength,
                         tiling.hLength});
  require(tiling.originalHLength > 1, "a row of one element is never summed");
  require(!isBasicBlock || (tiling.hLength % 64 == 0 && tiling.originalHLength == tiling.hLength &&
                            tiling.bLength * tiling.sLength % 8 == 0),
          "isBasicBlock needs rows in multiples of 64, and a multiple of 8 of them");
  constexpr bool kReuses = isReuseSrc && sizeof(T) == 4;
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats means = norm::result_in(meanLocal, temp[tiling.meanTmpTensorPos]);
  const Floats variances = norm::result_in(rstdLocal, temp[tiling.varianceTmpTensorPos]);
  const Floats values =
      kReuses ? srcLocal.template ReinterpretCast<float>() : temp[tiling.thirdTmpStartPos];
  const auto round = [&](uint32_t at, uint32_t row) {
    const norm::Matrix m{tiling.bsCurLength, tiling.originalHLength, tiling.hLength};
    norm::DeepNormRound<T>{
        dstLocal[at],
        srcLocal[at],
        gxLocal[at],
        gammaLocal,
        betaLocal,
        {values, temp[tiling.firstTmpStartPos], temp[tiling.secondTmpStartPos], m, isBasicBlock}}
        .run(means[row], variances[row], alpha, tiling.lastDimValueBack, epsilon);
  };
  for (uint32_t i = 0; i < tiling.loopRound; ++i)
    round(i * tiling.inputRoundSize, i * tiling.meanVarRoundSize);
  if (tiling.inputTailSize != 0) {
    tiling.bshCurLength = tiling.inputTailSize;
    tiling.bsCurLength = tiling.meanVarTailSize;
    round(tiling.inputTailPos, tiling.meanVarTailPos);
  }
  norm::restore_mask();
  if constexpr (sizeof(T) != 4) {
    narrow(meanLocal, means, tiling.meanVarSize);
    narrow(rstdLocal, variances, tiling.meanVarSize);
  }
}

template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T>& dstLocal, const LocalTensor<T>& meanLocal,
              const LocalTensor<T>& rstdLocal, const LocalTensor<T>& srcLocal,
              const LocalTensor<T>& gxLocal, const LocalTensor<T>& betaLocal,
              const LocalTensor<T>& gammaLocal, const T alpha, const T epsilon,
              DeepNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  DeepNorm<T, isReuseSrc, isBasicBlock>(
      dstLocal, meanLocal, rstdLocal, srcLocal, gxLocal, betaLocal, gammaLocal,
      tiletune::ascendc::lib::stack_buffer(), alpha, epsilon, tiling, site);
}

}  // namespace AscendC
