// AscendC::LayerNormGrad. With r = 1 / sqrt(variance + eps) and g = dy * gamma * r:
//   resForGamma = n = (x - mean) * r
//   pdX = g - mean of g - (n - mean of n) * mean of (g * n)
// As on the chip, these means count the padding of a row, which must therefore hold 0 in dy and the
// row's mean in x.
#pragma once

#include "kernels/ascendc/lib/norm/grid.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kLayerNormGrad{"LayerNormGrad",
                                          kHalfAndFloat,
                                          kHalfAndFloat,
                                          {},
                                          kHalfAndFloat,
                                          "The padding of x counts, unless it holds the row's "
                                          "mean. The host's tiling can lie beyond its budget"};

// The temp areas. Those named `by_row` hold a value for each row.
struct GradientAreas {
  Floats work, by_row, more_by_row, weighted, centred, gradient;
  Floats normalised;  // for f16
};

// From `centred` and `weighted`, which is dy * gamma, to the two results.
inline void find_gradient(const Floats& dx, const Floats& normalised, const GradientAreas& at,
                          Matrix m, float reciprocal) {
  const Cover all = Cover::line(m.count()), each = Cover::line(m.rows);
  const auto average = [&](const Floats& means, const Floats& data) {
    all.times(at.work, data, reciprocal);
    sum_row_by_row(means, at.work, m);
  };
  const Floats slopes = at.by_row, offsets = at.more_by_row, drifts = at.weighted;
  spread(at.work, at.by_row, m);
  all.binary<Op::kMul>(at.gradient, at.weighted, at.work);
  all.binary<Op::kMul>(normalised, at.centred, at.work);
  all.binary<Op::kMul>(at.work, at.gradient, normalised);
  average(slopes, at.work);
  average(offsets, at.gradient);
  average(drifts, normalised);
  each.binary<Op::kMul>(drifts, drifts, slopes);
  each.binary<Op::kSub>(offsets, offsets, drifts);
  spread(at.work, offsets, m);
  all.binary<Op::kSub>(at.gradient, at.gradient, at.work);
  spread(at.work, slopes, m);
  all.binary<Op::kMul>(at.work, at.work, normalised);
  all.binary<Op::kSub>(dx, at.gradient, at.work);
}

template <class T>
struct LayerNormGradRound {
  Grid<T> dx, normalised, dy, x, variances, means, gamma;

  void run(const GradientAreas& at, Matrix m, float reciprocal, float eps) const {
    const Cover all = Cover::line(m.count()), each = Cover::line(m.rows);
    const Floats wide_dy = all.floats(at.weighted, dy).start;
    Cover(m.rows, m.pitch, false)
        .binary<Op::kMul>({at.weighted, m.pitch}, {wide_dy, m.pitch},
                          Cover::line(m.pitch).floats(at.work, gamma));
    spread(at.work, each.floats(at.by_row, means).start, m);
    all.binary<Op::kSub>(at.centred, all.floats(at.centred, x), at.work);
    find_rstds(at.by_row, each.floats(at.by_row, variances).start, at.work, eps, m.rows);
    find_gradient(result_in(dx.start, at.gradient), result_in(normalised.start, at.normalised), at,
                  m, reciprocal);
    if constexpr (sizeof(T) != 4) {
      all.cast(dx, Grid<>(at.gradient));
      all.cast(normalised, Grid<>(at.normalised));
    }
  }
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

// With isReuseSource it destroys both dy and x.
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma,
                   const LocalTensor<T>& inputDy, const LocalTensor<T>& inputX,
                   const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, LocalTensor<uint8_t>& sharedTmpBuffer,
                   T epsilon, LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& shapeInfo = {},
                   tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<norm::kLayerNormGrad, T>(site);
  require(shapeInfo.dataFormat == DataFormat::ND, "the data format must be ND");
  require(tiling.oneCalSize > 0, norm::kEmptyTiling);
  if (uses_registers())
    return in_registers(
        {Function::kLayerNormGrad,
         {outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean, inputGamma,
          static_cast<float>(epsilon), __builtin_bit_cast(float, tiling.lastDimValueBack)},
         tiling.hLength,
         tiling.bLength * tiling.sLength,
         tiling.hLength,
         sharedTmpBuffer,
         isReuseSource && sizeof(T) == 4 ? 0 : uint64_t{8} * tiling.hLength});
  const Floats temp = sharedTmpBuffer.ReinterpretCast<float>();
  const uint32_t last_area = sizeof(T) == 4 ? tiling.x3TensorPos : tiling.tmpTensor2Pos;
  require(last_area + (tiling.loopNum > 0 ? tiling.oneCalSize : tiling.tailSize) <= temp.GetSize(),
          "the tiling lies beyond the temp buffer, since the host rounds the rows of a round up; "
          "make it for a budget that holds a multiple of 8 rows, or of 16 for half");
  const auto round = [&](uint32_t index, uint32_t rows) {
    const uint32_t at = index * tiling.oneCalSize, row = index * tiling.nohCalSize;
    const auto area = [&](const LocalTensor<T>& source, uint32_t position) {
      return isReuseSource ? norm::result_in(source[at], temp[position]) : temp[position];
    };
    const norm::GradientAreas areas{
        temp[tiling.tmpTensorBSHPos],     temp[tiling.pdVarTensorPos],
        temp[tiling.pdMeanTensorPos],     area(inputDy, tiling.x1TensorPos),
        area(inputX, tiling.x2TensorPos), temp[tiling.x3TensorPos],
        temp[tiling.tmpTensor2Pos]};
    norm::LayerNormGradRound<T>{outputPdX[at],      resForGamma[at], inputDy[at], inputX[at],
                                inputVariance[row], inputMean[row],  inputGamma}
        .run(areas, {rows, tiling.hLength, tiling.hLength},
             __builtin_bit_cast(float, tiling.lastDimValueBack), epsilon);
  };
  for (uint32_t i = 0; i < tiling.loopNum; ++i) round(i, tiling.nohCalSize);
  if (tiling.tailSize != 0) round(tiling.loopNum, tiling.nohTailSize);
  norm::restore_mask();
}

template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T>& outputPdX, const LocalTensor<T>& resForGamma,
                   const LocalTensor<T>& inputDy, const LocalTensor<T>& inputX,
                   const LocalTensor<T>& inputVariance, const LocalTensor<T>& inputMean,
                   const LocalTensor<T>& inputGamma, T epsilon, LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& shapeInfo = {},
                   tiletune::emu::Site site = tiletune::emu::caller()) {
  LocalTensor<uint8_t> stack = tiletune::ascendc::lib::stack_buffer();
  LayerNormGrad<T, isReuseSource>(outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean,
                                  inputGamma, stack, epsilon, tiling, shapeInfo, site);
}

}  // namespace AscendC
