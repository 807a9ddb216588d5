// Vector work on a matrix of floats whose rows start on blocks.
//
// One instruction can sweep either a whole row or 64 columns of many rows. Each helper takes
// whichever needs fewer instructions, since the scalar unit pays for every one.
#pragma once

#include "kernels/ops/common/generations.asc.h"

namespace tiletune::asc {

using namespace AscendC;
using Floats = LocalTensor<float>;

constexpr uint32_t kBlockFloats = 8;
constexpr uint32_t kRepeatFloats = 64;
constexpr uint32_t kMostRepeats = 248;  // whole blocks of results
constexpr uint32_t kMostRepeatStride = 255;

__aicore__ inline uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

__aicore__ inline void barrier() { PipeBarrier<PIPE_V>(); }

// Lanes [begin, end) of a repeat.
__aicore__ inline uint64_t lane_bits(uint32_t begin, uint32_t end) {
  return (end == kRepeatFloats ? 0 : uint64_t{1} << end) - (uint64_t{1} << begin);
}

// For a call that is to use the mask as it stands. With MASK_PLACEHOLDER, v300 would use no lane.
struct CurrentMask {
  uint64_t bits[2] = {0, 0};
};

// Sets the mask to so many lanes in all, for calls that use it as it stands. SetMaskNorm() ends it.
template <class T = float>
class Counted {
 public:
  static constexpr uint32_t kLanes = ONE_REPEAT_BYTE_SIZE / sizeof(T);

  __aicore__ explicit Counted(uint32_t lanes) : lanes_(lanes) {
    if (!has_counter_mode()) return;
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, lanes);
  }

  // Covers the lanes with call(first lane, repeats): one in counter mode, or else a few.
  template <class Call>
  __aicore__ void operator()(Call call) const {
    if (has_counter_mode()) return call(0, 1);
    const uint32_t whole = lanes_ / kLanes;
    if (whole != 0) SetVectorMask<T>(kLanes);
    for (uint32_t done = 0; done < whole; done += kMostRepeats)
      call(done * kLanes, least(kMostRepeats, whole - done));
    if (lanes_ % kLanes == 0) return;
    SetVectorMask<T>(lanes_ % kLanes);
    call(whole * kLanes, 1);
  }

 private:
  uint32_t lanes_;
};

template <class T>
__aicore__ inline void widen(const Floats& to, const LocalTensor<T>& from, uint32_t count) {
  Cast(to, from, RoundMode::CAST_NONE, count);
}

// Both round ties to even, but v200 has only the first and bf16 only the second.
template <class T>
constexpr RoundMode kToNearest =
    IsSameType<T, half>::value ? RoundMode::CAST_NONE : RoundMode::CAST_RINT;

template <class T>
__aicore__ inline void narrow(const LocalTensor<T>& to, const Floats& from, uint32_t count) {
  if constexpr (IsSameType<T, float>::value) {
    Adds(to, from, 0.0F, count);
  } else {
    Cast(to, from, kToNearest<T>, count);
  }
}

// A table: block i is filled with from[i]. So may be the `unused` blocks at its start, and those up
// to a multiple of 8.
template <class T>
__aicore__ inline void make_table(const LocalTensor<T>& table, const LocalTensor<T>& from,
                                  uint32_t count, uint32_t unused = 0) {
  if (!has_brcb()) {
    constexpr uint32_t kBlock = ONE_BLK_SIZE / sizeof(T);
    order<HardEvent::V_S>();
    for (uint32_t i = unused; i < count; ++i)
      Duplicate(table[i * kBlock], from.GetValue(i), kBlock);
    return;
  }
  for (uint32_t at = 0; at < count; at += kMostRepeats * kBlockFloats) {
    const uint32_t repeats = least(kMostRepeats, DivCeil(count - at, kBlockFloats));
    Brcb(table[at * (ONE_BLK_SIZE / sizeof(T))], from[at], repeats, BrcbRepeatParams(1, 8));
  }
}

struct Matrix {
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;

  __aicore__ bool sweeps_columns() const { return DivCeil(columns, kRepeatFloats) <= rows; }
};

enum class RowOp { kAdd, kSub, kMul, kDiv, kMax, kMin };

template <RowOp kOp, class T>
__aicore__ inline void issue(const LocalTensor<T>& to, const LocalTensor<T>& a,
                             const LocalTensor<T>& b, uint32_t repeats,
                             const BinaryRepeatParams& strides) {
  CurrentMask mask;
  if constexpr (kOp == RowOp::kAdd) Add<T, false>(to, a, b, mask.bits, repeats, strides);
  if constexpr (kOp == RowOp::kSub) Sub<T, false>(to, a, b, mask.bits, repeats, strides);
  if constexpr (kOp == RowOp::kMul) Mul<T, false>(to, a, b, mask.bits, repeats, strides);
  if constexpr (kOp == RowOp::kDiv) Div<T, false>(to, a, b, mask.bits, repeats, strides);
  if constexpr (kOp == RowOp::kMax) Max<T, false>(to, a, b, mask.bits, repeats, strides);
  if constexpr (kOp == RowOp::kMin) Min<T, false>(to, a, b, mask.bits, repeats, strides);
}

// Of dense operands.
template <RowOp kOp, class T>
__aicore__ inline void issue(const LocalTensor<T>& to, const LocalTensor<T>& a,
                             const LocalTensor<T>& b, uint32_t count) {
  if constexpr (kOp == RowOp::kAdd) Add(to, a, b, count);
  if constexpr (kOp == RowOp::kSub) Sub(to, a, b, count);
  if constexpr (kOp == RowOp::kMul) Mul(to, a, b, count);
  if constexpr (kOp == RowOp::kDiv) Div(to, a, b, count);
  if constexpr (kOp == RowOp::kMax) Max(to, a, b, count);
  if constexpr (kOp == RowOp::kMin) Min(to, a, b, count);
}

// What stands for a matrix in UB. The strides count blocks.
template <class T>
struct Operand {
  static constexpr uint32_t kBlock = ONE_BLK_SIZE / sizeof(T);

  LocalTensor<T> data;
  uint32_t along_row;
  uint32_t between_rows;

  __aicore__ LocalTensor<T> at(uint32_t row, uint32_t column) const {
    return data[row * between_rows * kBlock + column * along_row];
  }
};

template <class T>
__aicore__ inline Operand<T> row_by_row(const LocalTensor<T>& data, uint32_t pitch) {
  return {data, 1, pitch / Operand<T>::kBlock};
}
template <class T>
__aicore__ inline Operand<T> same_for_each_row(const LocalTensor<T>& row) {
  return {row, 1, 0};
}
template <class T>
__aicore__ inline Operand<T> one_for_each_row(const LocalTensor<T>& table) {
  return {table, 0, 1};
}

// The rows of `to` are dense, and whole blocks.
template <RowOp kOp, class T>
__aicore__ inline void combine(const LocalTensor<T>& to, const Operand<T>& a, const Operand<T>& b,
                               uint32_t rows, uint32_t columns) {
  constexpr uint32_t kLanes = ONE_REPEAT_BYTE_SIZE / sizeof(T);
  const uint32_t stride = columns / Operand<T>::kBlock;
  if (has_registers() && a.along_row == 1 && b.along_row == 1 && columns > 2 * kLanes) {
    // There a call with a mask waits for each repeat to end, and one with a count does not.
    for (uint32_t row = 0; row < rows; ++row)
      issue<kOp>(to[row * columns], a.at(row, 0), b.at(row, 0), columns);
  } else if (stride == 1) {
    const Counted<T> all(rows * columns);
    all([&](uint32_t at, uint32_t repeats) __aicore__ {
      issue<kOp>(to[at], a.at(at / columns, 0), b.at(at / columns, 0), repeats,
                 BinaryRepeatParams(1, a.between_rows, b.between_rows, 8, 8 * a.between_rows,
                                    8 * b.between_rows));
    });
  } else if (DivCeil(columns, kLanes) <= rows && stride <= kMostRepeatStride) {
    for (uint32_t column = 0; column < columns; column += kLanes) {
      SetVectorMask<T>(least(kLanes, columns - column));
      for (uint32_t row = 0; row < rows; row += kMostRepeats) {
        issue<kOp>(to[row * columns + column], a.at(row, column), b.at(row, column),
                   least(kMostRepeats, rows - row),
                   BinaryRepeatParams(1, a.along_row, b.along_row, stride, a.between_rows,
                                      b.between_rows));
      }
    }
  } else {
    const Counted<T> along_a_row(columns);
    along_a_row([&](uint32_t at, uint32_t repeats) __aicore__ {
      for (uint32_t row = 0; row < rows; ++row)
        issue<kOp>(
            to[row * columns + at], a.at(row, at), b.at(row, at), repeats,
            BinaryRepeatParams(1, a.along_row, b.along_row, 8, 8 * a.along_row, 8 * b.along_row));
    });
  }
  SetMaskNorm();
}

// Combines every element of row i with entry i of a table.
template <RowOp kOp>
__aicore__ inline void combine_rows(const Floats& to, const Floats& from, const Floats& table,
                                    uint32_t rows, uint32_t columns) {
  combine<kOp>(to, row_by_row(from, columns), one_for_each_row(table), rows, columns);
}

// Combines every element of column i with element i of one row.
template <RowOp kOp>
__aicore__ inline void combine_columns(const Floats& to, const Floats& from, const Floats& row,
                                       uint32_t rows, uint32_t columns) {
  combine<kOp>(to, row_by_row(from, columns), same_for_each_row(row), rows, columns);
}

// Zeroes the columns from `columns` up to the pitch, of which there are fewer than 16.
__aicore__ inline void zero_padding(const Floats& data, Matrix m) {
  const uint32_t first = m.columns / kBlockFloats * kBlockFloats;
  const uint32_t stride = m.pitch / kBlockFloats;
  const uint32_t step = stride <= kMostRepeatStride ? kMostRepeats : 1;
  CurrentMask mask;
  SetVectorMask<float>(0, lane_bits(m.columns - first, m.pitch - first));
  for (uint32_t row = 0; row < m.rows; row += step) {
    Duplicate<float, false>(data[row * m.pitch + first], 0.0F, mask.bits, least(step, m.rows - row),
                            1, step == 1 ? 0 : stride);
  }
}

// The sum or the maximum of each block, under the current mask.
template <RowOp kOp>
__aicore__ inline void reduce_blocks(const Floats& to, const Floats& from, uint32_t repeats,
                                     uint32_t to_stride, uint32_t block_stride,
                                     uint32_t repeat_stride) {
  CurrentMask mask;
  if constexpr (kOp == RowOp::kAdd) {
    BlockReduceSum<float, false>(to, from, repeats, mask.bits, to_stride, block_stride,
                                 repeat_stride);
  } else {
    BlockReduceMax<float, false>(to, from, repeats, mask.bits, to_stride, block_stride,
                                 repeat_stride);
  }
}

// Reduces each block of 8. For f32 this runs seven times as fast as reducing whole repeats.
template <RowOp kOp = RowOp::kAdd>
__aicore__ inline void fold(const Floats& to, const Floats& from, uint32_t count) {
  const Counted<> all(count);
  all([&](uint32_t at, uint32_t repeats)
          __aicore__ { reduce_blocks<kOp>(to[at / kBlockFloats], from[at], repeats, 1, 1, 8); });
  SetMaskNorm();
}

// Returns the shape of the result.
template <RowOp kOp = RowOp::kAdd>
__aicore__ inline Matrix fold_rows(const Floats& to, const Floats& from, Matrix m) {
  const uint32_t columns = DivCeil(m.columns, kBlockFloats);
  const Matrix folded{m.rows, columns, AlignUp(columns, kBlockFloats)};
  if (m.columns == m.pitch && m.columns % kRepeatFloats == 0) {
    fold<kOp>(to, from, m.rows * m.columns);
  } else if (m.sweeps_columns()) {
    const auto reduce = [](auto... arguments) __aicore__ {
      kOp == RowOp::kAdd ? BlockReduceSum(arguments...) : BlockReduceMax(arguments...);
    };
    for (uint32_t column = 0; column < m.columns; column += kRepeatFloats) {
      for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
        reduce(to[row * folded.pitch + column / kBlockFloats], from[row * m.pitch + column],
               least(kMostRepeats, m.rows - row), least(kRepeatFloats, m.columns - column),
               folded.pitch / kBlockFloats, 1, m.pitch / kBlockFloats);
      }
    }
  } else {
    for (uint32_t row = 0; row < m.rows; ++row) {
      fold<kOp>(to[row * folded.pitch], from[row * m.pitch], m.columns);
    }
  }
  return folded;
}

// One sum for each row of at most 64 columns.
__aicore__ inline void sum_rows(const Floats& to, const Floats& from, Matrix m) {
  if (m.columns == kBlockFloats && m.pitch == kBlockFloats) return fold(to, from, m.rows * m.pitch);
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
    WholeReduceSum(to[row], from[row * m.pitch], m.columns, least(kMostRepeats, m.rows - row), 1, 1,
                   m.pitch / kBlockFloats);
  }
}

// The mean of this many equal values is exact.
__aicore__ inline uint32_t power_of_two_within(uint32_t limit) {
  uint32_t power = 1;
  while (2 * power <= limit) power *= 2;
  return power;
}

}  // namespace tiletune::asc
