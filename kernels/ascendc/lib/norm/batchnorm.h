// AscendC::BatchNorm. Means and variances are taken down each column of a B x (S * H) matrix, and
// gamma and beta have a value for each row. A round takes some columns of all rows.
#pragma once

#include "kernels/ascendc/lib/norm/grid.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kBatchNorm{
    "BatchNorm", kHalfAndFloat, kHalfAndFloat,
    {},          kHalfAndFloat, "S * H must be whole blocks; gamma and beta have B elements"};

template <class T>
struct BatchNormRound {
  Grid<T> y, x;
  LocalTensor<T> gamma, beta;
  Floats spare, work, values;
  Matrix m;
  bool basic_block;

  void run(const Floats& means, const Floats& variances, float reciprocal, float eps) const {
    const Cover all = Cover::line(m.count()), rows(m.rows, m.pitch, basic_block);
    const Grid<> centred(values, m.pitch), terms(work, m.pitch);
    const Grid<> input = rows.floats(centred, x);
    rows.times(terms, input, reciprocal);
    rows.sum_down(means, terms);
    rows.binary<Op::kSub>(centred, input, means);
    all.binary<Op::kMul>(work, values, values);
    all.times(work, work, reciprocal);
    rows.sum_down(variances, terms);
    find_rstds(work, variances, spare, eps, m.pitch);
    rows.binary<Op::kMul>(centred, centred, work);
    spread_in_work(gamma);
    all.binary<Op::kMul>(values, values, work);
    spread_in_work(beta);
    if constexpr (sizeof(T) == 4) {
      rows.binary<Op::kAdd>(y, centred, terms);
    } else {
      rows.binary<Op::kAdd>(centred, centred, terms);
      rows.cast(y, centred);
    }
  }

 private:
  void spread_in_work(const LocalTensor<T>& parameter) const {
    const Floats by_row = Cover::line(m.rows).floats(spare, Grid<T>(parameter)).start;
    if (!basic_block) {
      if constexpr (sizeof(T) != 4) order<HardEvent::V_S>();
      return spread_by_scalars(work, by_row, m);
    }
    spread(work, by_row, {m.rows, kRepeatFloats, m.pitch});
    for (uint32_t column = kRepeatFloats; column < m.pitch; column += kRepeatFloats)
      Cover(m.rows, kRepeatFloats, true).plus({work[column], m.pitch}, {work, m.pitch}, 0);
  }
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

// A shorter last round overwrites the struct, which is then wrong for another call.
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamm, const LocalTensor<T>& beta,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const T epsilon,
               BatchNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kBatchNorm, T>(site);
  const uint32_t rows = tiling.originalBLength, pitch = tiling.meanVarSize;
  require(tiling.oneTmpSize > 0, norm::kEmptyTiling);
  if (uses_registers())
    return in_registers(
        {Function::kBatchNorm,
         {output, outputMean, outputVariance, inputX, gamm, beta, static_cast<float>(epsilon)},
         pitch,
         rows});
  require(!isBasicBlock || (rows % 8 == 0 && pitch % 64 == 0 && pitch < 2048),
          "isBasicBlock needs B in multiples of 8, and S * H in multiples of 64 and under 2048");
  require(!isBasicBlock || tiling.shCurLength % 64 == 0,
          "isBasicBlock needs a tiling that was made for it");
  require(!isBasicBlock || rows < 256,
          "with isBasicBlock, the results on the chip are wrong for a B of 256 or more");
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const Floats means = norm::result_in(outputMean, temp[tiling.meanTmpTensorPos]);
  const Floats variances = norm::result_in(outputVariance, temp[tiling.varianceTmpTensorPos]);
  const auto round = [&](uint32_t at) {
    const uint32_t columns = tiling.shCurLength;
    norm::BatchNormRound<T>{{output[at], pitch},
                            {inputX[at], pitch},
                            gamm,
                            beta,
                            temp[tiling.firstTmpStartPos],
                            temp[tiling.secondTmpStartPos],
                            temp[tiling.thirdTmpStartPos],
                            {rows, columns, columns},
                            isBasicBlock}
        .run(means[at], variances[at], tiling.firstDimValueBack, epsilon);
  };
  for (uint32_t i = 0; i < tiling.loopRound; ++i) round(i * tiling.shCurLength);
  if (tiling.inputTailSize != 0) {
    tiling.bshCurLength = tiling.inputTailSize;
    tiling.shCurLength = tiling.meanVarTailSize;
    tiling.shCurLengthBlockNum = tiling.meanVarTailSize / norm::kBlockFloats;
    round(tiling.inputTailPos);
  }
  norm::restore_mask();
  if constexpr (sizeof(T) != 4) {
    narrow(outputMean, means, pitch);
    narrow(outputVariance, variances, pitch);
  }
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& outputMean,
               const LocalTensor<T>& outputVariance, const LocalTensor<T>& inputX,
               const LocalTensor<T>& gamm, const LocalTensor<T>& beta, const T epsilon,
               BatchNormTiling& tiling, tiletune::emu::Site site = tiletune::emu::caller()) {
  BatchNorm<T, isReuseSource, isBasicBlock>(output, outputMean, outputVariance, inputX, gamm, beta,
                                            tiletune::ascendc::lib::stack_buffer(), epsilon, tiling,
                                            site);
}

}  // namespace AscendC
