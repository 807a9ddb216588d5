// One sum or maximum for each row or column of a matrix of floats, at about one cycle for every 64
// elements.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"
#include "planner/npu/common_tiling.h"

namespace tiletune::asc {

// Folds rows that start anywhere within a block, as when they are loaded with no padding. The
// starts repeat every few rows, so each of those phases is a matrix whose rows do start on blocks,
// with some lanes in front that the mask leaves out.
__aicore__ inline Matrix fold_packed_rows(const Floats& to, const Floats& from, Matrix m) {
  const uint32_t period = kBlockFloats / tiling::common_divisor(m.pitch, kBlockFloats);
  const uint32_t pitch = tiling::first_fold_pitch(m.columns);
  Duplicate(to, 0.0F, m.rows * pitch);
  barrier();
  for (uint32_t phase = 0; phase < least(period, m.rows); ++phase) {
    const uint32_t lead = phase * m.pitch % kBlockFloats;
    const uint32_t lanes = lead + m.columns;
    const uint32_t rows = DivCeil(m.rows - phase, period);
    const bool by_strips = DivCeil(lanes, kRepeatFloats) <= rows + 1;
    const Floats source = from[phase * m.pitch - lead];
    const Floats target = to[phase * pitch];
    for (uint32_t lane = 0; lane < (by_strips ? lanes : 1); lane += kRepeatFloats) {
      SetVectorMask<float>(0, lane_bits(lane == 0 ? lead : 0, least(kRepeatFloats, lanes - lane)));
      for (uint32_t row = 0; row < rows; row += kMostRepeats) {
        reduce_blocks<RowOp::kAdd>(target[row * period * pitch + lane / kBlockFloats],
                                   source[row * period * m.pitch + lane],
                                   least(kMostRepeats, rows - row), period * pitch / kBlockFloats,
                                   1, period * m.pitch / kBlockFloats);
      }
    }
    for (uint32_t row = 0; row < rows && !by_strips; ++row) {
      fold(target[row * period * pitch + kBlockFloats],
           source[row * period * m.pitch + kRepeatFloats], lanes - kRepeatFloats);
    }
  }
  return {m.rows, DivCeil(m.columns + kBlockFloats - 1, kBlockFloats), pitch};
}

// Rows of at most one block, eight of them in a repeat.
template <RowOp kOp>
__aicore__ inline void reduce_short_rows(const Floats& to, const Floats& from, Matrix m) {
  constexpr uint64_t kEveryBlock = 0x0101010101010101;
  const uint32_t stride = m.pitch / kBlockFloats;
  for (uint32_t row = 0; row < m.rows;) {
    const uint32_t repeats = least(kMostRepeats, (m.rows - row) / kBlockFloats);
    const uint32_t blocks = repeats == 0 ? m.rows - row : kBlockFloats;
    SetVectorMask<float>(
        0, lane_bits(0, m.columns) * kEveryBlock & lane_bits(0, blocks * kBlockFloats));
    reduce_blocks<kOp>(to[row], from[row * m.pitch], repeats == 0 ? 1 : repeats, 1, stride,
                       kBlockFloats * stride);
    row += repeats == 0 ? blocks : repeats * kBlockFloats;
  }
}

// The results go to to[at] and on. `scratch` has fold_bytes(rows, columns). No barrier follows.
// For maxima, `at` and the rows must start on blocks.
template <RowOp kOp>
__aicore__ inline void reduce_each_row(const Floats& to, uint32_t at, Floats from, Matrix m,
                                       const Floats& scratch) {
  // A whole-repeat sum takes 7 cycles a row, but no further level and no aligned target.
  const bool by_blocks = kOp == RowOp::kMax || (m.rows >= kBlockFloats && at % kBlockFloats == 0);
  const uint32_t second_level = m.rows * tiling::first_fold_pitch(m.columns);
  if (m.rows == 1) m.pitch = AlignUp(m.pitch, kBlockFloats);
  for (uint32_t level = 0;
       m.pitch % kBlockFloats != 0 || m.columns > (by_blocks ? kBlockFloats : kRepeatFloats);
       ++level) {
    const Floats folded = scratch[level % 2 * second_level];
    m = m.pitch % kBlockFloats != 0 ? fold_packed_rows(folded, from, m)
                                    : fold_rows<kOp>(folded, from, m);
    from = folded;
    barrier();
  }
  if (by_blocks) return reduce_short_rows<kOp>(to[at], from, m);
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
    WholeReduceSum(to[at + row], from[row * m.pitch], m.columns, least(kMostRepeats, m.rows - row),
                   1, 1, m.pitch / kBlockFloats);
  }
}

// Combines all rows into `total`: afresh, or with what it holds. A barrier follows.
template <RowOp kOp>
__aicore__ inline void fold_down(const Floats& total, bool afresh, Floats from, Matrix m,
                                 const Floats& scratch) {
  const auto both = [](const Floats& to, const Floats& a, const Floats& b, uint32_t count)
                        __aicore__ {
                          if (has_registers()) {
                            issue<kOp>(to, a, b, count);
                          } else {
                            const Counted<> all(count);
                            all([&](uint32_t at, uint32_t repeats) __aicore__ {
                              issue<kOp>(to[at], a[at], b[at], repeats, BinaryRepeatParams());
                            });
                            SetMaskNorm();
                          }
                          barrier();
                        };
  for (uint32_t rows = m.rows; rows > 1; rows /= 2) {
    both(scratch, from, from[rows / 2 * m.pitch], rows / 2 * m.pitch);
    if (rows % 2 != 0) both(scratch, scratch, from[(rows - 1) * m.pitch], m.pitch);
    from = scratch;
  }
  if (!afresh) return both(total, total, from, m.pitch);
  Adds(total, from, 0.0F, m.pitch);
  barrier();
}

// `from` itself for f32, or else its copy in `work`, with a barrier.
template <class T>
__aicore__ inline Floats as_floats(const Floats& work, const LocalTensor<T>& from, uint32_t count) {
  if constexpr (IsSameType<T, float>::value) {
    return from;
  } else {
    widen(work, from, count);
    barrier();
    return work;
  }
}

}  // namespace tiletune::asc
