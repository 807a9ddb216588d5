// One round of the vendor's SoftMax: the same instructions and barriers, written from a description
// of its schedule. Repeat counts are cut to 8 bits where the vendor's are.
#pragma once

#include "kernels/ops/rows/stock_norms.asc.h"

namespace tiletune::rows {

template <class T>
class StockSoftmax {
 public:
  __aicore__ explicit StockSoftmax(const Round<T>& round)
      : round_(round),
        m_(round.m),
        work_(round.result(round.temp)),
        table_(round.temp[round.area_floats]),
        fold_(table_[round.area_floats / m_.pitch * kPerBlock<T>]) {}

  __aicore__ void run() const {
    const Floats x = as_floats(work_, round_.x, round_.count());
    reduce<RowOp::kMax>(x);
    apply<RowOp::kSub>(x);
    Exp(work_, work_, round_.count());
    barrier();
    reduce<RowOp::kAdd>(work_);
    if (is_v220()) {
      apply<RowOp::kDiv>(work_);
    } else {
      Duplicate(fold_, 1.0F, m_.rows * kBlockFloats);
      barrier();
      Div(table_, fold_, table_, m_.rows * kBlockFloats);
      barrier();
      apply<RowOp::kMul>(work_);
    }
    if constexpr (sizeof(T) != 4)
      Cast(round_.y, work_, is_v220() ? RoundMode::CAST_ROUND : RoundMode::CAST_NONE,
           round_.count());
    barrier();
  }

 private:
  // Combines `lanes` columns of every row into the fold.
  template <RowOp kOp>
  __aicore__ void fold_in(const Floats& strip, uint32_t lanes, const Floats& other,
                          uint32_t other_stride) const {
    const uint32_t stride = m_.pitch / kBlockFloats;
    const bool is_cut = m_.columns >= 2 * kRepeatFloats;
    const uint32_t step = stride > kMostRepeatStride ? 1 : is_cut ? m_.rows : kMostRepeats;
    SetVectorMask<float>(lanes);
    for (uint32_t row = 0; row < m_.rows; row += step) {
      issue<kOp>(fold_[row * kRepeatFloats], other[row * other_stride * kBlockFloats],
                 strip[row * m_.pitch], least(step, m_.rows - row),
                 BinaryRepeatParams(1, 1, 1, 8, other_stride, stride));
    }
    barrier();
  }

  template <RowOp kOp>
  __aicore__ void fold_strips_by_row(const Floats& data, uint32_t first_strip) const {
    const uint32_t strips = m_.columns / kRepeatFloats;
    SetVectorMask<float>(kRepeatFloats);
    for (uint32_t row = 0; row < m_.rows && strips > first_strip; ++row) {
      const Floats fold = fold_[row * kRepeatFloats];
      issue<kOp>(fold, data[row * m_.pitch + first_strip * kRepeatFloats], fold,
                 strips - first_strip, BinaryRepeatParams(1, 1, 1, 0, 8, 0));
    }
    barrier();
  }

  template <RowOp kOp>
  __aicore__ void fold_to_64_lanes(const Floats& data) const {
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
        reduce_blocks<kOp>(fold_[row * kRepeatFloats], data[row * m_.pitch], 8, 1, 1, 8);
      barrier();
      fold_strips_by_row<kOp>(data, 8);
    }
    if (m_.columns % kRepeatFloats != 0)
      fold_in<kOp>(data[strips * kRepeatFloats], m_.columns % kRepeatFloats, fold_, 8);
  }

  // v200 gives the maximum only with its index.
  template <RowOp kOp>
  __aicore__ static void reduce_repeats(const Floats& to, const Floats& from, Matrix m) {
    const uint32_t slot = kOp == RowOp::kMax && !is_v220() ? 2 : 1;
    for (uint32_t row = 0; row < m.rows; row += MAX_REPEAT_TIMES) {
      const uint32_t rows = least(MAX_REPEAT_TIMES, m.rows - row);
      if (kOp == RowOp::kAdd) {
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
  template <RowOp kOp>
  __aicore__ void reduce(const Floats& data) const {
    const bool is_short = m_.columns < kRepeatFloats;
    if (!is_short) fold_to_64_lanes<kOp>(data);
    if (!is_v220() && (is_short || m_.rows == 1)) {
      reduce_repeats<kOp>(fold_, is_short ? data : fold_,
                          is_short ? m_ : Matrix{1, kRepeatFloats, kRepeatFloats});
      order<HardEvent::V_S>();
      for (uint32_t row = 0; row < m_.rows; ++row)
        Duplicate(table_[row * kBlockFloats], fold_.GetValue(kOp == RowOp::kMax ? 2 * row : row),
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
    for (uint32_t bytes = sizeof(T); bytes <= 4; bytes *= 2) make_table(fold_, table_, m_.rows);
    barrier();
    Adds(table_, fold_, 0.0F, m_.rows * kPerBlock<T>);
    barrier();
  }

  template <RowOp kOp>
  __aicore__ void apply(const Floats& from) const {
    constexpr uint32_t kByRowFrom = 192;
    const uint32_t stride = m_.pitch / kBlockFloats;
    if (m_.pitch < kByRowFrom) {
      set_count(m_.rows * kBlockFloats);
      for (uint32_t column = 0; column < m_.pitch; column += kBlockFloats)
        issue<kOp>(work_[column], from[column], table_, 1,
                   BinaryRepeatParams(stride, stride, 1, 8 * stride, 8 * stride, 8));
    } else {
      set_count(m_.pitch);
      for (uint32_t row = 0; row < m_.rows; ++row)
        issue<kOp>(work_[row * m_.pitch], from[row * m_.pitch], table_[row * kBlockFloats], 1,
                   BinaryRepeatParams(1, 1, 0, 8, 8, 0));
    }
    SetMaskNorm();
    barrier();
  }

  const Round<T>& round_;
  Matrix m_;
  Floats work_, table_, fold_;
};

}  // namespace tiletune::rows
