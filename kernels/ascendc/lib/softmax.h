// AscendC::SoftMax, in the form without sums and maxima. Repeat counts are cut to 8 bits where the
// vendor's are.
#pragma once

#include "kernels/ascendc/lib/matrix.h"

namespace tiletune::ascendc::lib::matrix {

template <class T>
class SoftMaxRound {
 public:
  SoftMaxRound(const LocalTensor<T>& y, Matrix m, const Floats& temp, const SoftMaxTiling& tiling)
      : y_(y),
        m_(m),
        work_(result_in(y, temp)),
        table_(temp[tiling.splitSize]),
        fold_(table_[tiling.reduceSize]) {}

  // keep(0, table) is shown the maxima and keep(1, table) the sums, a block for each row.
  template <class Keep>
  void run(const LocalTensor<T>& input, Keep keep) const {
    const Floats x = as_floats(work_, input, m_.count());
    reduce<Op::kMax>(x);
    keep(0, table_);
    apply<Op::kSub>(x);
    Exp(work_, work_, m_.count());
    barrier();
    reduce<Op::kAdd>(work_);
    keep(1, table_);
    if (is_v220()) {
      apply<Op::kDiv>(work_);
    } else {
      Duplicate(fold_, 1.0F, m_.rows * kBlockFloats);
      barrier();
      Div(table_, fold_, table_, m_.rows * kBlockFloats);
      barrier();
      apply<Op::kMul>(work_);
    }
    if constexpr (sizeof(T) != 4)
      Cast(y_, work_, is_v220() ? RoundMode::CAST_ROUND : RoundMode::CAST_NONE, m_.count());
    barrier();
  }

 private:
  static bool is_v220() { return __CCE_AICORE__ == 220; }

  // Under the current mask.
  template <Op kOp>
  static void reduce_blocks(const Floats& to, const Floats& from, uint32_t repeats) {
    kOp == Op::kAdd ? BlockReduceSum<float, false>(to, from, repeats, MASK_PLACEHOLDER, 1, 1, 8)
                    : BlockReduceMax<float, false>(to, from, repeats, MASK_PLACEHOLDER, 1, 1, 8);
  }
  template <Op kOp>
  static void fold(const Floats& to, const Floats& from, uint32_t count) {
    set_count(count);
    reduce_blocks<kOp>(to, from, 1);
    SetMaskNorm();
  }

  // Combines `lanes` columns of every row into the fold.
  template <Op kOp>
  void fold_in(const Floats& strip, uint32_t lanes, const Floats& other,
               uint32_t other_stride) const {
    const uint32_t stride = m_.pitch / kBlockFloats;
    const bool is_cut = m_.columns >= 2 * kRepeatFloats;
    const uint32_t step = stride > kMostRepeatStride ? 1 : is_cut ? m_.rows : kMostRepeats;
    SetVectorMask<float>(lanes);
    for (uint32_t row = 0; row < m_.rows; row += step) {
      combine<kOp>(fold_[row * kRepeatFloats], other[row * other_stride * kBlockFloats],
                   strip[row * m_.pitch], least(step, m_.rows - row),
                   BinaryRepeatParams(1, 1, 1, 8, other_stride, stride));
    }
    barrier();
  }

  template <Op kOp>
  void fold_strips_by_row(const Floats& data, uint32_t first_strip) const {
    const uint32_t strips = m_.columns / kRepeatFloats;
    SetVectorMask<float>(kRepeatFloats);
    for (uint32_t row = 0; row < m_.rows && strips > first_strip; ++row) {
      const Floats fold = fold_[row * kRepeatFloats];
      combine<kOp>(fold, data[row * m_.pitch + first_strip * kRepeatFloats], fold,
                   strips - first_strip, BinaryRepeatParams(1, 1, 1, 0, 8, 0));
    }
    barrier();
  }

  template <Op kOp>
  void fold_to_64_lanes(const Floats& data) const {
    const uint32_t strips = m_.columns / kRepeatFloats;
    const uint32_t stride = m_.pitch / kBlockFloats;
    if (strips == 1) {
      for (uint32_t row = 0; row < m_.rows; row += kMostRepeats)
        Adds(fold_[row * kRepeatFloats], data[row * m_.pitch], 0.0F, kRepeatFloats,
             least(kMostRepeats, m_.rows - row), UnaryRepeatParams(1, 1, 8, stride));
      barrier();
    } else if (strips < 8) {
      fold_in<kOp>(data[kRepeatFloats], kRepeatFloats, data, stride);
      for (uint32_t strip = 2; strip < strips && m_.rows > strips; ++strip)
        fold_in<kOp>(data[strip * kRepeatFloats], kRepeatFloats, fold_, 8);
      if (m_.rows <= strips) fold_strips_by_row<kOp>(data, 2);
    } else {
      SetVectorMask<float>(kRepeatFloats);
      for (uint32_t row = 0; row < m_.rows; ++row)
        reduce_blocks<kOp>(fold_[row * kRepeatFloats], data[row * m_.pitch], 8);
      barrier();
      fold_strips_by_row<kOp>(data, 8);
    }
    if (m_.columns % kRepeatFloats != 0)
      fold_in<kOp>(data[strips * kRepeatFloats], m_.columns % kRepeatFloats, fold_, 8);
  }

  // v200 gives the maximum only with its index.
  template <Op kOp>
  static void reduce_repeats(const Floats& to, const Floats& from, Matrix m) {
    const uint32_t slot = kOp == Op::kMax && !is_v220() ? 2 : 1;
    for (uint32_t row = 0; row < m.rows; row += MAX_REPEAT_TIMES) {
      const uint32_t rows = least(MAX_REPEAT_TIMES, m.rows - row);
      if (kOp == Op::kAdd) {
        WholeReduceSum(to[row], from[row * m.pitch], m.columns, rows, 1, 1, m.pitch / kBlockFloats);
      } else {
        WholeReduceMax(to[row * slot], from[row * m.pitch], m.columns, rows, 1, 1,
                       m.pitch / kBlockFloats,
                       slot == 1 ? ReduceOrder::ORDER_ONLY_VALUE : ReduceOrder::ORDER_VALUE_INDEX);
      }
    }
    barrier();
  }

  // Leaves a block for each row in the table.
  template <Op kOp>
  void reduce(const Floats& data) const {
    const bool is_short = m_.columns < kRepeatFloats;
    if (!is_short) fold_to_64_lanes<kOp>(data);
    if (!is_v220() && (is_short || m_.rows == 1)) {
      reduce_repeats<kOp>(fold_, is_short ? data : fold_,
                          is_short ? m_ : Matrix{1, kRepeatFloats, kRepeatFloats});
      order<HardEvent::V_S>();
      for (uint32_t row = 0; row < m_.rows; ++row)
        Duplicate(table_[row * kBlockFloats], fold_.GetValue(kOp == Op::kMax ? 2 * row : row),
                  kBlockFloats);
      return barrier();
    }
    if (is_short) {
      reduce_repeats<kOp>(table_, data, m_);
    } else if (m_.rows == 1) {
      return reduce_repeats<kOp>(table_, fold_, {kBlockFloats, kRepeatFloats, 0});
    } else {
      fold<kOp>(fold_, fold_, m_.rows * kRepeatFloats);
      barrier();
      fold<kOp>(table_, fold_, m_.rows * kBlockFloats);
      barrier();
    }
    for (uint32_t bytes = sizeof(T); bytes <= 4; bytes *= 2)
      Brcb(fold_, table_, DivCeil(m_.rows, kBlockFloats), BrcbRepeatParams(1, 8));
    barrier();
    Adds(table_, fold_, 0.0F, m_.rows * ONE_BLK_SIZE / sizeof(T));
    barrier();
  }

  template <Op kOp>
  void apply(const Floats& from) const {
    constexpr uint32_t kByRowFrom = 192;
    const uint32_t stride = m_.pitch / kBlockFloats;
    if (m_.pitch < kByRowFrom) {
      set_count(m_.rows * kBlockFloats);
      for (uint32_t column = 0; column < m_.pitch; column += kBlockFloats)
        combine<kOp>(work_[column], from[column], table_, 1,
                     BinaryRepeatParams(stride, stride, 1, 8 * stride, 8 * stride, 8));
    } else {
      set_count(m_.pitch);
      for (uint32_t row = 0; row < m_.rows; ++row)
        combine<kOp>(work_[row * m_.pitch], from[row * m_.pitch], table_[row * kBlockFloats], 1,
                     BinaryRepeatParams(1, 1, 0, 8, 8, 0));
    }
    SetMaskNorm();
    barrier();
  }

  LocalTensor<T> y_;
  Matrix m_;
  Floats work_, table_, fold_;
};

}  // namespace tiletune::ascendc::lib::matrix

namespace AscendC {

// With the padding, and without.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

// As in the vendor's, isBasicBlock does nothing in this form.
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
             const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
             const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  const SoftMaxShapeInfo& shape = softmaxShapeInfo;
  // The vendor's would tile again, by another rule.
  ASSERT(shape.srcM == 0 || (shape.srcM == tiling.srcM && shape.srcK == tiling.srcK));
  ASSERT(tiling.splitM > 0);  // the host answers a budget that is too small with zeros
  const uint32_t columns = shape.srcM == 0 ? tiling.srcK : shape.oriSrcK;
  for (uint32_t row = 0; row < tiling.srcM; row += tiling.splitM) {
    tiletune::ascendc::lib::matrix::SoftMaxRound<T>(
        dstTensor[row * tiling.srcK], {min(tiling.splitM, tiling.srcM - row), columns, tiling.srcK},
        sharedTmpBuffer.ReinterpretCast<float>(), tiling)
        .run(srcTensor[row * tiling.srcK], [](int, const LocalTensor<float>&) {});
  }
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void SoftMax(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
             const SoftMaxTiling& tiling, const SoftMaxShapeInfo& softmaxShapeInfo = {}) {
  SoftMax<T>(dstTensor, srcTensor, tiletune::ascendc::lib::stack_buffer(), tiling,
             softmaxShapeInfo);
}

}  // namespace AscendC
