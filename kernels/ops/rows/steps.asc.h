// The arithmetic of the three ops on a matrix of floats, for our own schedules.
//
// Each row has two statistics, kept as tables with one block a row:
//
//              center     spread
//   LayerNorm  mean       sum of (x - mean)^2
//   RMSNorm    -          sum of x^2
//   Softmax    maximum    sum of exp(x - maximum)
#pragma once

#include "kernels/ops/rows/context.asc.h"

namespace tiletune::rows {

struct Statistics {
  Floats center;
  Floats spread;
};

class Steps {
 public:
  template <class T>
  __aicore__ explicit Steps(const Context<T>& context)
      : kind_(context.tiling.kind),
        eps_(context.dims.eps),
        length_(context.length()),
        squares_(context.area(kSquares)),
        folds_(context.area(kFolds)),
        ones_(context.area(kStatistics)),
        counts_(ones_[kBlockFloats]),
        compact_(ones_[2 * kBlockFloats]) {
    const uint32_t rows = AlignUp(context.tiling.tile_rows, kBlockFloats);
    tables.center = compact_[rows + kBlockFloats];
    tables.spread = tables.center[table_floats(rows)];
    // Also defines what Brcb reads beyond the last row.
    Duplicate(ones_, 1.0F, rows + 3 * kBlockFloats);
  }

  template <RowOp kOp>
  __aicore__ void reduce(const Floats& table, const Floats& values, Matrix m) const {
    reduce_each_row<kOp>(compact_, 0, values, m, folds_);
    barrier();
    make_table(table, compact_, m.rows);
    barrier();
  }

  // A division, since the mean of equal values must be exact when eps is tiny.
  __aicore__ void divide(const Floats& table, uint32_t rows, float count) {
    if (count != count_) Duplicate(counts_, count_ = count, kBlockFloats);
    combine_columns<RowOp::kDiv>(table, table, counts_, rows, kBlockFloats);
    barrier();
  }

  // Returns what is to be scaled: `values`, or `work`.
  __aicore__ Floats shift(const Floats& work, const Floats& values, const Floats& center,
                          Matrix m) const {
    if (kind_ == kRmsNorm) return values;
    combine_rows<RowOp::kSub>(work, values, center, m.rows, m.pitch);
    barrier();
    if (kind_ == kLayerNorm) return work;
    Exp(work, work, m.rows * m.pitch);
    barrier();
    return work;
  }

  // Fills in the statistics, and returns as shift() does.
  __aicore__ Floats measure(const Floats& work, const Floats& values, const Statistics& into,
                            Matrix m, bool is_part_of_a_row) {
    constexpr float kLowest = -3.402823466e38F;
    if (kind_ == kSoftmax) {
      reduce<RowOp::kMax>(into.center, values, m);
      // A part may be all -inf while its row is not.
      if (is_part_of_a_row) Maxs(into.center, into.center, kLowest, kBlockFloats);
    } else if (kind_ == kLayerNorm) {
      reduce<RowOp::kAdd>(into.center, values, m);
      divide(into.center, m.rows, static_cast<float>(static_cast<int32_t>(m.columns)));
    }
    const Floats shifted = shift(work, values, into.center, m);
    if (kind_ != kSoftmax) {
      Mul(squares_, shifted, shifted, m.rows * m.pitch);
      barrier();
    }
    reduce<RowOp::kAdd>(into.spread, kind_ == kSoftmax ? shifted : squares_, m);
    return shifted;
  }

  // Turns the spread of whole rows into the factor that scales them.
  __aicore__ void invert(const Floats& spread, uint32_t rows) const {
    const uint32_t count = rows * kBlockFloats;
    if (kind_ != kSoftmax) {
      Muls(spread, spread, 1.0F / length_, count);
      barrier();
      Adds(spread, spread, eps_, count);
      barrier();
      Sqrt(spread, spread, count);
      barrier();
    }
    combine<RowOp::kDiv>(spread, same_for_each_row(ones_), row_by_row(spread, kBlockFloats), rows,
                         kBlockFloats);
    barrier();
  }

  __aicore__ const Floats& squares() const { return squares_; }

  Statistics tables;

 private:
  uint32_t kind_;
  float eps_;
  float length_;
  float count_ = 1;
  Floats squares_, folds_, ones_, counts_, compact_;
};

// y = shifted x factor, then times gamma plus beta. parameter(i) gives those as floats.
template <class T, class Parameter>
__aicore__ inline void scale(const LocalTensor<T>& y, const Floats& work, const Floats& shifted,
                             const Floats& factors, Matrix m, uint32_t kind, Parameter parameter) {
  const auto target = [&](uint32_t last_for) {
    return sizeof(T) == 4 && kind == last_for ? y.template ReinterpretCast<float>() : work;
  };
  combine_rows<RowOp::kMul>(target(kSoftmax), shifted, factors, m.rows, m.pitch);
  barrier();
  if (kind != kSoftmax) {
    combine_columns<RowOp::kMul>(target(kRmsNorm), work, parameter(0), m.rows, m.pitch);
    barrier();
  }
  if (kind == kLayerNorm) {
    combine_columns<RowOp::kAdd>(target(kLayerNorm), work, parameter(1), m.rows, m.pitch);
    barrier();
  }
  if (sizeof(T) != 4) narrow(y, work, m.rows * m.pitch);
}

// Copies the first entry of each block of a table to to[at] and on, wherever that lies.
__aicore__ inline void untable(const Floats& to, uint32_t at, const Floats& table, uint32_t rows) {
  for (uint32_t row = 0; row < rows; row += kMostRepeats)
    WholeReduceSum(to[at + row], table[row * kBlockFloats], 1, least(kMostRepeats, rows - row), 1,
                   1, 1);
}

}  // namespace tiletune::rows
