// The sums of the rows of a matrix of floats, for ReduceSum and ReduceMean. They go wrong for the
// shapes where the vendor's do (most_summed_rows in host/reduce.h).
#pragma once

#include "kernels/ascendc/lib/reduce/folds.h"

namespace tiletune::ascendc::lib::matrix {

// Rows of more than 64. What follows the head of a row is added to the head, and then neighbours
// are added in pairs, in all rows at once.
class PairwiseSums {
 public:
  PairwiseSums(const Floats& x, Matrix m, const Floats& work, bool in_place)
      : x_(x), m_(m), work_(work), head_(tiles::head_of(m.columns)), in_place_(in_place) {}

  void run(const Floats& sums) const {
    if (!in_place_) copy_heads(0);
    add_tails();
    if (in_place_) copy_heads(gap_blocks());
    uint32_t left = head_, pitch = work_pitch();
    for (; left > kRepeatFloats; pitch = left /= 2) add_pairs(left, pitch);
    set_count(m_.rows * kRepeatFloats);
    BlockReduceSum<float, false>(work_, work_, 1, MASK_PLACEHOLDER, 1, 1, pitch / kBlockFloats);
    barrier();
    set_count(m_.rows * kBlockFloats);
    BlockReduceSum<float, false>(sums, work_, 1, MASK_PLACEHOLDER, 1, 1, 8);
    SetMaskNorm();
  }

 private:
  uint32_t work_pitch() const { return in_place_ ? m_.pitch : head_; }
  uint32_t gap_blocks() const { return (m_.pitch - head_) / kBlockFloats; }

  // In place the vendor closes the gaps with a copy that overlaps its source, which the emulator
  // refuses. This one takes as long and moves nothing, so the next step must skip the gaps.
  void copy_heads(uint32_t work_gap_blocks) const {
    DataCopy(work_, in_place_ ? work_ : x_,
             DataCopyParams(m_.rows, head_ / kBlockFloats, gap_blocks(), work_gap_blocks));
    barrier();
  }

  // A stride of 256 blocks is cut to 8 bits.
  void add_tails() const {
    const uint32_t tail = m_.columns - head_, stride = work_pitch() / kBlockFloats;
    if (DivCeil(tail, kRepeatFloats) < m_.rows && head_ / kBlockFloats <= kMostRepeatStride) {
      for (uint32_t at = 0; at < tail; at += kRepeatFloats) {
        if (at == 0 || tail - at < kRepeatFloats)
          SetVectorMask<float>(least(kRepeatFloats, tail - at));
        combine<Op::kAdd>(work_[at], work_[at], x_[head_ + at], m_.rows,
                          BinaryRepeatParams(1, 1, 1, stride, stride, m_.pitch / kBlockFloats));
      }
    } else {
      set_count(tail);
      for (uint32_t row = 0; row < m_.rows; ++row) {
        const Floats head = work_[row * work_pitch()];
        combine<Op::kAdd>(head, head, x_[row * m_.pitch + head_], 1);
      }
    }
    barrier();
  }

  void add_pairs(uint32_t columns, uint32_t pitch) const {
    const uint32_t runs = pitch == columns ? 1 : m_.rows;
    set_count(m_.rows / runs * columns);
    for (uint32_t run = 0; run < runs; ++run) {
      PairReduceSum<float, false>(work_[run * columns / 2], work_[run * pitch], 1, MASK_PLACEHOLDER,
                                  1, 1, 8);
    }
    barrier();
  }

  Floats x_;
  Matrix m_;
  Floats work_;
  uint32_t head_;
  bool in_place_;
};

// Rows of one block, eight to a repeat. Every full instruction takes the same first rows.
inline void sum_blocks(const Floats& sums, const Floats& x, Matrix m) {
  constexpr uint32_t kMostRows = MAX_REPEAT_TIMES * kBlockFloats;
  const auto sum = [&](uint32_t first_row, uint32_t repeats, uint32_t rows_in_each) {
    if (repeats == 0 || rows_in_each == 0) return;
    uint64_t mask[2] = {0, 0};
    for (uint32_t row = 0; row < rows_in_each; ++row)
      mask[0] |= ((uint64_t{1} << m.columns) - 1) << row * kBlockFloats;
    BlockReduceSum(sums[first_row], x[first_row * kBlockFloats], repeats, mask, 1, 1, 8);
    barrier();
  };
  for (uint32_t i = 0; i < m.rows / kMostRows; ++i) sum(0, MAX_REPEAT_TIMES, kBlockFloats);
  sum(m.rows / kMostRows * kMostRows, m.rows % kMostRows / kBlockFloats, kBlockFloats);
  sum(m.rows / kBlockFloats * kBlockFloats, 1, m.rows % kBlockFloats);
}

// The work area moves on by 64 floats a row, which in place is wrong for all but the first rows.
inline void sum_along_rows(const Floats& sums, const Floats& x, Matrix m, const Floats& work,
                           bool in_place) {
  if (m.columns <= kBlockFloats) return sum_blocks(sums, x, m);
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
    const Matrix some{least(kMostRepeats, m.rows - row), m.columns, m.pitch};
    if (m.columns <= kRepeatFloats) {
      WholeReduceSum(sums[row], x[row * m.pitch], m.columns, some.rows, 1, 1,
                     m.pitch / kBlockFloats);
    } else {
      PairwiseSums(x[row * m.pitch], some, work[row * kRepeatFloats], in_place).run(sums[row]);
    }
  }
  barrier();
}

}  // namespace tiletune::ascendc::lib::matrix
