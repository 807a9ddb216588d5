// What the norms share: sums along rows, which destroy their data, and work on each row. Sizes and
// positions count floats.
#pragma once

#include "kernels/ascendc/lib/matrix.h"

namespace tiletune::ascendc::lib::norm {

using namespace matrix;

inline constexpr char kTooLittleTemp[] = "the temp buffer is too small; see `tiletune tmp-size`";
inline constexpr char kEmptyTiling[] =
    "the tiling is empty, which is the host's answer to too small a budget; see `tiletune "
    "tmp-size`";

// As the library's functions leave it.
inline void restore_mask() {
  SetMaskNorm();
  ResetMask();
}

// Every 64 values become one, until one is left. A row of one value is never summed.
inline void sum_row_by_row(const Floats& sums, const Floats& data, Matrix m) {
  for (uint32_t row = 0; row < m.rows; ++row) {
    const Floats first = data[row * m.pitch];
    for (uint32_t left = m.columns; left > 1; left = DivCeil(left, kRepeatFloats)) {
      set_count(left);
      RepeatReduceSum<float, false>(left <= kRepeatFloats ? sums[row] : first, first, 1,
                                    MASK_PLACEHOLDER, 1, 1, 1, 8);
      barrier();
    }
  }
  SetMaskNorm();
}

// For rows of whole repeats, and under 2048 floats.
inline void sum_strip_by_strip(const Floats& sums, const Floats& data, Matrix m) {
  const uint32_t stride = m.pitch / kBlockFloats;
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats) {
    const Floats first = data[row * m.pitch];
    for (uint32_t column = kRepeatFloats; column < m.pitch; column += kRepeatFloats) {
      Add(first, first, first[column], kRepeatFloats, least(kMostRepeats, m.rows - row),
          BinaryRepeatParams(1, 1, 1, stride, stride, stride));
      barrier();
    }
  }
  for (uint32_t row = 0; row < m.rows; row += kMostRepeats)
    WholeReduceSum(sums[row], data[row * m.pitch], kRepeatFloats, least(kMostRepeats, m.rows - row),
                   1, 1, stride);
  barrier();
}

// Leaves each row's sum in `sums`, and at the start of the row. The padding is summed too.
inline void sum_in_place(const Floats& sums, const Floats& data, Matrix m) {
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
}

// The same, with the sum in all of the row.
inline void sum_and_spread(const Floats& sums, const Floats& data, Matrix m,
                           const Floats& selector) {
  sum_in_place(sums, data, m);
  const LocalTensor<int16_t> zeros = selector.ReinterpretCast<int16_t>();
  Muls(zeros, data.ReinterpretCast<int16_t>(), int16_t{0}, m.pitch);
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

template <Op kOp, class T>
void apply_to_each_row(const Floats& to, const Floats& from, const LocalTensor<T>& parameter,
                       const Floats& spare, Matrix m) {
  const Floats floats = as_floats(spare, parameter, m.pitch);
  set_count(m.pitch);
  for (uint32_t row = 0; row < m.rows; ++row)
    combine<kOp>(to[row * m.pitch], from[row * m.pitch], floats, 1);
  SetMaskNorm();
  barrier();
}

}  // namespace tiletune::ascendc::lib::norm
