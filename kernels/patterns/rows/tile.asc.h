// What the arithmetic of a row op is written against, once for all schedules.
//
// A row has up to two statistics, and its result follows from them in five steps:
//
//                LayerNorm                          Softmax
//   find_center  the mean                           the maximum
//   shift        x - center                         exp(x - center)
//   terms        shifted^2                          shifted            (their sum is the spread)
//   finish       divisor = sqrt(spread / n + eps)   divisor = spread
//   apply        shifted / divisor * gamma + beta   shifted / divisor
//
// A long row comes in chunks, each with statistics of its own, and `merge` makes the row's of them.
// An op's `Arithmetic<T>` derives from Applying, and hides the steps that it does differently.
#pragma once

#include "kernels/patterns/rows/strips.asc.h"

namespace tiletune::rows {

// Each is a table, with entries() floats for all rows of a tile.
struct Statistics {
  Floats center;
  Floats spread;

  __aicore__ const Floats& operator[](uint32_t which) const { return which == 0 ? center : spread; }
};

// Some rows, or a chunk of them, as floats. Along the last axis a table has a block for each row.
// Over a middle axis the rows run down the columns of `m`, and a table has a lane for each. A
// barrier follows every step.
class Tile {
 public:
  template <class T>
  __aicore__ explicit Tile(const Context<T>& context)
      : work(context.area(kWork)),
        spare(context.area(kSpare)),
        eps(context.dims.eps),
        length(context.length()),
        runs_down_(context.tiling.schedule == kColumns),
        folds_(context.area(kFolds)),
        ones_(context.area(kStatistics)),
        counts_(ones_[kBlockFloats]),
        compact_(ones_[2 * kBlockFloats]) {
    const uint32_t rows = AlignUp(context.tiling.tile_rows, kBlockFloats);
    tables.center = runs_down_ ? ones_ : compact_[rows + kBlockFloats];
    tables.spread = tables.center[runs_down_ ? context.tiling.pitch : table_floats(rows)];
    // Also defines what Brcb reads beyond the last row.
    if (!runs_down_) Duplicate(ones_, 1.0F, rows + 3 * kBlockFloats);
  }

  __aicore__ uint32_t count() const { return m.rows * m.pitch; }
  __aicore__ uint32_t entries() const { return runs_down_ ? m.pitch : m.rows * kBlockFloats; }

  // The sum or the maximum of each row.
  template <RowOp kOp>
  __aicore__ void reduce(const Floats& table, const Floats& values) const {
    if (runs_down_) return fold_down<kOp>(table, !goes_on, values, m, folds_);
    reduce_each_row<kOp>(compact_, 0, values, m, folds_);
    barrier();
    make_table(table, compact_, m.rows);
    barrier();
  }

  // Combines every element with its row's entry of a table.
  template <RowOp kOp>
  __aicore__ void by_row(const Floats& to, const Floats& from, const Floats& table) const {
    (runs_down_ ? combine_columns<kOp> : combine_rows<kOp>)(to, from, table, m.rows, m.pitch);
    barrier();
  }

  template <RowOp kOp>
  __aicore__ void by_column(const Floats& to, const Floats& from, const Floats& parameter) const {
    combine_columns<kOp>(to, from, parameter, m.rows, m.pitch);
    barrier();
  }

  __aicore__ Floats square(const Floats& to, const Floats& from) const {
    Mul(to, from, from, count());
    barrier();
    return to;
  }

  // A division, since the mean of equal values must be exact when eps is tiny. Last axis only.
  __aicore__ void average(const Floats& sums, float count) {
    if (count != count_) Duplicate(counts_, count_ = count, kBlockFloats);
    combine_columns<RowOp::kDiv>(sums, sums, counts_, m.rows, kBlockFloats);
    barrier();
  }

  // sqrt(sums / length + eps)
  __aicore__ void root_of_mean(const Floats& sums) const {
    Muls(sums, sums, 1.0F / length, entries());
    barrier();
    Adds(sums, sums, eps, entries());
    barrier();
    Sqrt(sums, sums, entries());
    barrier();
  }

  // Readies a table for divide(). Along the last axis it pays to multiply by reciprocals.
  __aicore__ void make_divisor(const Floats& table) const {
    if (runs_down_) return;
    combine<RowOp::kDiv>(table, same_for_each_row(ones_), row_by_row(table, kBlockFloats), m.rows,
                         kBlockFloats);
    barrier();
  }
  __aicore__ void divide(const Floats& to, const Floats& from, const Floats& divisor) const {
    runs_down_ ? by_row<RowOp::kDiv>(to, from, divisor) : by_row<RowOp::kMul>(to, from, divisor);
  }

  Matrix m{};
  Floats work;   // holds the shifted values
  Floats spare;  // if the op asked for it; free from one step to the next, but for the terms
  Statistics tables;
  const float eps, length;
  bool is_chunk = false;  // with statistics of its own
  bool goes_on = false;   // down the columns, from the chunk before

 private:
  bool runs_down_;
  float count_ = 1;
  Floats folds_, ones_, counts_, compact_;
};

// The statistics of the chunks of one row. During a merge the tile is such a list, as one row that
// holds each entry eight times.
struct Chunks : Statistics {
  Floats spare;
  uint32_t count;
  int32_t elements, last_elements;

  // Multiplies each entry by the elements of its chunk.
  __aicore__ void weigh(const Floats& to, const Floats& from) const {
    const uint32_t last = (count - 1) * kBlockFloats;
    barrier();
    if (last != 0) Muls(to, from, static_cast<float>(elements), last);
    Muls(to[last], from[last], static_cast<float>(last_elements), kBlockFloats);
    barrier();
  }
};

// An op with a function in the vendor's library sets kHasCall, and adds `call(const ApiCall<T>&)`.
struct Applying {
  static constexpr bool kApplies = true;
  static constexpr bool kHasCall = false;
  static constexpr bool kHasCenter = false;
  // Then find_center() is called on each chunk in turn, and must bear its own earlier result.
  static constexpr bool kTakesColumns = false;
  using InRegisters = void;  // see register_steps.asc.h

  __aicore__ static void find_center(Tile&, const Floats& /*center*/, const Floats& /*x*/) {}
  // These two return where their result is: in `to`, which may be their input, or untouched.
  __aicore__ static Floats shift(Tile&, const Floats& /*to*/, const Floats& x,
                                 const Floats& /*center*/) {
    return x;
  }
  __aicore__ static Floats terms(Tile& tile, const Floats& to, const Floats& shifted) {
    return tile.square(to, shifted);
  }
  // Finds the row's center, and makes the chunks' spreads what they would be about that one.
  __aicore__ static void merge(Tile&, const Floats& /*center*/, const Chunks&) {}
  __aicore__ static void finish(Tile& tile, const Statistics& row) {
    tile.make_divisor(row.spread);
  }
  // parameter(i) gives that one as floats, valid until the next. Only the last step may write `y`.
  template <class Parameter>
  __aicore__ static void apply(Tile& tile, const Floats& y, const Floats& shifted,
                               const Statistics& row, Parameter /*parameter*/) {
    tile.divide(y, shifted, row.spread);
  }
  // Result 0 is the center times this, and result 1 the spread, before finish().
  __aicore__ static float factor(uint32_t /*result*/, float /*length*/) { return 1; }
};

// Fills in the statistics of whole rows or of a chunk, and returns the shifted values.
template <class Op>
__aicore__ inline Floats measure(Tile& tile, const Floats& x, const Statistics& into) {
  Op::find_center(tile, into.center, x);
  const Floats shifted = Op::shift(tile, tile.work, x, into.center);
  tile.reduce<RowOp::kAdd>(into.spread, Op::terms(tile, tile.spare, shifted));
  return shifted;
}

template <class Op, class T, class Parameter>
__aicore__ inline void write_y(Tile& tile, const LocalTensor<T>& y, const Floats& shifted,
                               Parameter parameter) {
  Op::apply(tile, sizeof(T) == 4 ? y.template ReinterpretCast<float>() : tile.work, shifted,
            tile.tables, parameter);
  if (sizeof(T) != 4) narrow(y, tile.work, tile.count());
}

}  // namespace tiletune::rows
