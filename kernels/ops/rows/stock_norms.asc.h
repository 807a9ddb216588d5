// One round of the vendor's LayerNorm and RmsNorm: the same instructions and barriers, written
// from a description of their schedules. Their defects are kept.
#pragma once

#include "kernels/ops/rows/context.asc.h"

namespace tiletune::rows {

// The tensors of one round.
template <class T>
struct Round {
  LocalTensor<T> y, x;
  Matrix m;
  Floats temp;
  uint32_t area_floats;  // of a full round

  __aicore__ uint32_t count() const { return m.rows * m.pitch; }
  // Where the last step before the final Cast writes.
  __aicore__ Floats result(const Floats& work) const {
    return sizeof(T) == 4 ? y.template ReinterpretCast<float>() : work;
  }
};

// The calls take eps in the tensors' type.
template <class T>
__aicore__ inline float stock_eps(const Context<T>& context) {
  return static_cast<T>(context.dims.eps);
}

// Leaves each row's sum in `sums`, and in all of the row. The padding is summed too.
__aicore__ inline void sum_and_spread(const Floats& sums, const Floats& data, Matrix m,
                                      const Floats& selector) {
  const uint32_t strips = m.pitch / kRepeatFloats;
  for (uint32_t row = 0; row < m.rows && m.pitch > kRepeatFloats; ++row) {
    const Floats first = data[row * m.pitch];
    if (strips > 1) {
      Add(first, first[kRepeatFloats], first, kRepeatFloats, strips - 1,
          BinaryRepeatParams(1, 1, 1, 0, 8, 0));
      barrier();
    }
    if (m.pitch % kRepeatFloats == 0) continue;
    Add(first, first[strips * kRepeatFloats], first, m.pitch % kRepeatFloats);
    barrier();
  }
  for (uint32_t row = 0; row < m.rows; row += MAX_REPEAT_TIMES) {
    const uint32_t rows = least(MAX_REPEAT_TIMES, m.rows - row);
    const Floats first = data[row * m.pitch];
    WholeReduceSum(sums[row], first, least(m.pitch, kRepeatFloats), rows, 1, 1,
                   m.pitch / kBlockFloats);
    WholeReduceSum(first, first, least(m.pitch, kRepeatFloats), rows, m.pitch, 1,
                   m.pitch / kBlockFloats);
    barrier();
  }
  const LocalTensor<int16_t> zeros = selector.ReinterpretCast<int16_t>();
  Muls(zeros, zeros, int16_t{0}, m.pitch);
  barrier();
  set_count(m.pitch);
  for (uint32_t row = 0; row < m.rows; ++row) {
    const Floats first = data[row * m.pitch];
    SetCmpMask(first);
    barrier();
    Select(first, zeros.ReinterpretCast<uint16_t>(), first, 1, BinaryRepeatParams());
    barrier();
  }
  SetMaskNorm();
}

template <RowOp kOp, class T>
__aicore__ inline void apply_to_each_row(const Floats& to, const Floats& from,
                                         const LocalTensor<T>& parameter, const Floats& spare,
                                         Matrix m) {
  const Floats floats = as_floats(spare, parameter, m.pitch);
  set_count(m.pitch);
  for (uint32_t row = 0; row < m.rows; ++row)
    issue<kOp>(to[row * m.pitch], from[row * m.pitch], floats, 1, BinaryRepeatParams());
  SetMaskNorm();
  barrier();
}

// `spare` is the third area, or the start of an f32 x that may be destroyed.
template <class T>
__aicore__ inline void stock_layernorm(const Context<T>& context, const Round<T>& round,
                                       const Floats& spare, const Floats& means,
                                       const Floats& variances) {
  const Floats work = round.temp, deviations = round.temp[round.area_floats];
  const uint32_t n = round.count();
  const Floats x = as_floats(spare, round.x, n);
  Muls(work, x, 1 / context.length(), n);
  barrier();
  sum_and_spread(means, work, round.m, deviations);
  Sub(deviations, x, work, n);
  barrier();
  Mul(work, deviations, deviations, n);
  barrier();
  Muls(work, work, 1 / context.length(), n);
  barrier();
  sum_and_spread(variances, work, round.m, spare);
  Adds(work, work, stock_eps(context), n);
  barrier();
  Sqrt(work, work, n);
  barrier();
  Duplicate(spare, 1.0F, kBlockFloats);
  barrier();
  set_count(n);
  issue<RowOp::kDiv>(work, spare, work, 1, BinaryRepeatParams(1, 0, 1, 8, 0, 8));
  barrier();
  Mul(work, work, deviations, n);
  barrier();
  apply_to_each_row<RowOp::kMul>(work, work, context.parameter(0), spare, round.m);
  apply_to_each_row<RowOp::kAdd>(round.result(work), work, context.parameter(1), spare, round.m);
  if (sizeof(T) != 4) narrow(round.y, work, n);
  barrier();
}

// Every 64 values become one, until one is left. A row of one value is never summed.
__aicore__ inline void sum_row_by_row(const Floats& sums, const Floats& squares, Matrix m) {
  for (uint32_t row = 0; row < m.rows; ++row) {
    const Floats first = squares[row * m.pitch];
    for (uint32_t left = m.columns; left > 1; left = DivCeil(left, kRepeatFloats)) {
      set_count(left);
      RepeatReduceSum<float, false>(left <= kRepeatFloats ? sums[row] : first, first, 1,
                                    MASK_PLACEHOLDER, 1, 1, 1, 8);
      barrier();
    }
  }
  SetMaskNorm();
}

__aicore__ inline void sum_strip_by_strip(const Floats& sums, const Floats& squares, Matrix m) {
  const uint32_t stride = m.pitch / kBlockFloats;
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
    const Floats first = squares[row * m.pitch];
    for (uint32_t column = kRepeatFloats; column < m.pitch; column += kRepeatFloats) {
      Add(first, first, first[column], kRepeatFloats, least(kMostRepeats, m.rows - row),
          BinaryRepeatParams(1, 1, 1, stride, stride, stride));
      barrier();
    }
  }
  sum_rows(sums, squares, {m.rows, kRepeatFloats, m.pitch});
  barrier();
}

template <class T>
__aicore__ inline void stock_rmsnorm(const Context<T>& context, const Round<T>& round,
                                     bool basic_block) {
  const Matrix m = round.m;
  const Floats factors = round.temp;
  const Floats work = factors[AlignUp(round.area_floats / m.pitch, kBlockFloats)];
  const Floats spare = work[round.area_floats];
  const Floats x = as_floats(spare, round.x, round.count());
  Mul(work, x, x, round.count());
  barrier();
  basic_block ? sum_strip_by_strip(factors, work, m) : sum_row_by_row(factors, work, m);
  Muls(factors, factors, 1 / context.length(), m.rows);
  barrier();
  Adds(factors, factors, stock_eps(context), m.rows);
  barrier();
  Ln(factors, factors, m.rows);
  barrier();
  Muls(factors, factors, -0.5F, m.rows);
  barrier();
  Exp(factors, factors, m.rows);
  barrier();
  if (basic_block && m.rows > kBlockFloats && m.rows > m.pitch / kRepeatFloats) {
    // y is free until the last step, and holds a table.
    const Floats table = round.y.template ReinterpretCast<float>();
    make_table(table, factors, m.rows);
    barrier();
    combine_rows<RowOp::kMul>(work, x, table, m.rows, m.pitch);
  } else {
    order<HardEvent::V_S>();
    for (uint32_t row = 0; row < m.rows; ++row)
      Muls(work[row * m.pitch], x[row * m.pitch], factors.GetValue(row), m.pitch);
  }
  barrier();
  combine_columns<RowOp::kMul>(round.result(work), work,
                               as_floats(spare, context.parameter(0), m.pitch), m.rows, m.pitch);
  barrier();
  if (sizeof(T) != 4) narrow(round.y, work, round.count());
  barrier();
}

}  // namespace tiletune::rows
