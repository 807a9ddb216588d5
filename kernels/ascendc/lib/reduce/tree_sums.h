// The sums of Sum and Mean: one row at a time, in counter mode.
#pragma once

#include "kernels/ascendc/lib/matrix.h"
#include "kernels/ascendc/lib/reduce/reduce_tiling.h"

namespace tiletune::ascendc::lib::matrix {

template <class T>
void require_padded_rows(uint32_t n, uint32_t inner) {
  require(n >= 1 && n <= inner, "n must be from 1 to inner");
  require(inner * sizeof(T) % ONE_BLK_SIZE == 0, "inner must be a multiple of 32 B");
}

inline void sum_in_registers(Argument y, Argument x, Argument factor, Argument temp, Matrix m,
                             DType sum_type) {
  FunctionCall call{Function::kTreeSum, {y, x, factor}, m.columns, m.rows, m.pitch, temp};
  call.temp_bytes = tree_sum_bytes(m.rows, m.columns, m.pitch, size_bytes(sum_type));
  call.work_type = sum_type;
  in_registers(call);
}

inline void recount(uint32_t elements) { SetVectorMask<float, MaskMode::COUNTER>(0, elements); }

template <class T>
void sum_repeats(const LocalTensor<T>& to, const LocalTensor<T>& from) {
  WholeReduceSum<T, false>(to, from, MASK_PLACEHOLDER, 1, 1, 1, 8);
}

// Of `left` partial sums, in place, with the last result in `to`.
template <class T>
void sum_levels(const LocalTensor<T>& to, const LocalTensor<T>& partials, uint32_t left) {
  while (left > 1) {
    recount(left);
    left = DivCeil(left, ONE_REPEAT_BYTE_SIZE / sizeof(T));
    sum_repeats(left == 1 ? to : partials, partials);
    barrier();
  }
}

template <class T>
void sum_each_row(const LocalTensor<T>& y, const LocalTensor<T>& x, const LocalTensor<T>& partials,
                  Matrix m) {
  const uint32_t repeats = DivCeil(m.columns, ONE_REPEAT_BYTE_SIZE / sizeof(T));
  for (uint32_t row = 0; row < m.rows; ++row) {
    if (repeats > 1 || row == 0) recount(m.columns);
    sum_repeats(repeats == 1 ? y[row] : partials, x[row * m.pitch]);
    if (repeats > 1 || row + 1 == m.rows) barrier();
    sum_levels(y[row], partials, repeats);
  }
}

}  // namespace tiletune::ascendc::lib::matrix
