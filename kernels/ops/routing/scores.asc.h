// From a tile's elements to the keys that are sorted, and to the scores of experts.
#pragma once

#include "kernels/ops/common/transfers.asc.h"
#include "kernels/ops/routing/top_k_tiling.h"
#include "kernels/patterns/indexed/offsets.asc.h"

namespace tiletune::top_k {

using namespace asc;

constexpr uint32_t kInfinityBits = 0x7f800000;
constexpr uint32_t kSignBit = 0x80000000;

// Copies f32 bit for bit, which an addition of 0 would not.
template <class To, class From>
__aicore__ inline void convert(const LocalTensor<To>& to, const LocalTensor<From>& from,
                               uint32_t count) {
  if constexpr (IsSameType<To, From>::value) {
    Muls(to, from, 1.0F, count);
  } else if constexpr (IsSameType<To, float>::value) {
    widen(to, from, count);
  } else {
    narrow(to, from, count);
  }
}

// The padding of `from` is undefined, and is not read.
template <class T>
__aicore__ inline void widen_rows(const Floats& to, const LocalTensor<T>& from, Matrix m) {
  if (m.columns == m.pitch) return convert(to, from, m.rows * m.pitch);
  if (!m.sweeps_columns() || m.pitch / kBlockFloats > kMostRepeatStride) {
    for (uint32_t row = 0; row < m.rows; ++row)
      convert(to[row * m.pitch], from[row * m.pitch], m.columns);
    return;
  }
  const UnaryRepeatParams strides(1, 1, m.pitch / kBlockFloats, m.pitch / kPerBlock<T>);
  for (uint32_t column = 0; column < m.columns; column += kRepeatFloats) {
    const uint64_t lanes = least(kRepeatFloats, m.columns - column);
    for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
      const uint32_t at = row * m.pitch + column;
      const uint8_t repeats = least(kMostRepeats, m.rows - row);
      if constexpr (IsSameType<T, float>::value) {
        Muls(to[at], from[at], 1.0F, lanes, repeats, strides);
      } else {
        Cast(to[at], from[at], RoundMode::CAST_NONE, lanes, repeats, strides);
      }
    }
  }
}

__aicore__ inline void fill_padding(const Floats& data, Matrix m, uint32_t bits) {
  const uint32_t stride = m.pitch / kBlockFloats;
  const uint32_t step = stride <= kMostRepeatStride ? kMostRepeats : 1;
  for (uint32_t begin = m.columns; begin < m.pitch;) {
    const uint32_t first = begin / kBlockFloats * kBlockFloats;
    const uint32_t end = least(m.pitch, first + kRepeatFloats);
    uint64_t lanes[2] = {lane_bits(begin - first, end - first), 0};
    for (uint32_t row = 0; row < m.rows; row += step) {
      Duplicate(data[row * m.pitch + first].ReinterpretCast<uint32_t>(), bits, lanes,
                least(step, m.rows - row), 1, step == 1 ? 0 : stride);
    }
    begin = end;
  }
}

// The padding gets the least key there is, and loses ties since it comes last.
template <class T>
__aicore__ inline void make_keys(const Floats& keys, const LocalTensor<T>& from, Matrix m,
                                 bool negates) {
  widen_rows(keys, from, m);
  barrier();
  if (m.columns != m.pitch) {
    fill_padding(keys, m, kInfinityBits | (negates ? 0 : kSignBit));
    barrier();
  }
  if (!negates) return;
  Muls(keys, keys, -1.0F, m.rows * m.pitch);
  barrier();
}

// One number for each row, such as its sum.
__aicore__ inline Floats row_results(const Tiling& t) {
  return in_ub<float>(t.areas[kFolds])[AlignUp(t.tile_rows, kBlockFloats) * kBlockFloats];
}

// Brcb takes them eight at a time, so it reads beyond those of the first tile's rows.
__aicore__ inline void clear_row_results(const Tiling& t, uint32_t rows) {
  const bool softmax_fills_them = fills_empty_blocks() && t.dims.scoring == kSoftmax;
  if (has_brcb() && !softmax_fills_them && rows % kBlockFloats != 0)
    Duplicate(row_results(t)[rows / kBlockFloats * kBlockFloats], 0.0F, kBlockFloats);
}

// Fills block i of the row table with the sum or the maximum of row i.
template <RowOp kOp>
__aicore__ inline Floats tabulate_rows(const Tiling& t, const Floats& data, uint32_t rows) {
  // Nothing has been sorted yet, so the lists' room is free.
  Floats strip = data;
  asc::Operand<float> so_far = row_by_row(data, t.pitch);
  for (uint32_t column = kRepeatFloats; column < t.pitch; column += kRepeatFloats) {
    strip = in_ub<float>(t.areas[kLists]);
    combine<kOp>(strip, so_far, row_by_row(data[column], t.pitch), rows, kRepeatFloats);
    barrier();
    so_far = row_by_row(strip, kRepeatFloats);
  }
  const Floats blocks = in_ub<float>(t.areas[kFolds]);
  const Floats results = row_results(t);
  const Floats table = in_ub<float>(t.areas[kRowTable]);
  fold<kOp>(blocks, strip, rows * kRepeatFloats);
  barrier();
  fold<kOp>(results, blocks, rows * kBlockFloats);
  barrier();
  make_table(table, results, rows);
  barrier();
  return table;
}

__aicore__ inline void score_by_softmax(const Tiling& t, const Floats& scores, const Floats& logits,
                                        uint32_t rows) {
  combine_rows<RowOp::kSub>(scores, logits, tabulate_rows<RowOp::kMax>(t, logits, rows), rows,
                            t.pitch);
  barrier();
  Exp(scores, scores, rows * t.pitch);
  barrier();
  combine_rows<RowOp::kDiv>(scores, scores, tabulate_rows<RowOp::kAdd>(t, scores, rows), rows,
                            t.pitch);
  barrier();
}

__aicore__ inline void score_by_sigmoid(const Tiling& t, const Floats& scores, const Floats& logits,
                                        uint32_t rows) {
  const uint32_t count = rows * t.pitch;
  const Floats ones = in_ub<float>(t.areas[kRowTable]);
  Duplicate(ones, 1.0F, kBlockFloats);
  Muls(scores, logits, -1.0F, count);
  barrier();
  Exp(scores, scores, count);
  barrier();
  Adds(scores, scores, 1.0F, count);
  barrier();
  combine<RowOp::kDiv>(scores, asc::Operand<float>{ones, 0, 0}, row_by_row(scores, t.pitch), rows,
                       t.pitch);
  barrier();
}

}  // namespace tiletune::top_k
