// Tables of offsets, and the gathers within UB that use them.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"

namespace tiletune::asc {

using Integers = LocalTensor<int32_t>;

// Entry (row, column) of a dense table is row * row_step + column * column_step.
struct Ramp {
  uint32_t rows;
  uint32_t columns;
  int32_t row_step;
  int32_t column_step;
};

// Makes `all` runs of the `known` ones, which are whole blocks, each `step` above the one before.
__aicore__ inline void continue_runs(const Integers& table, uint32_t length, uint32_t known,
                                     uint32_t all, int32_t step) {
  for (; known < all; known *= 2) {
    Adds(table[known * length], table, static_cast<int32_t>(known) * step,
         least(known, all - known) * length);
    barrier();
  }
}

// The scalar unit writes only as much as makes whole blocks.
__aicore__ inline void write_ramp(const Integers& table, Ramp ramp) {
  const bool is_in_blocks = ramp.columns % kBlockFloats == 0;
  const uint32_t rows = least(ramp.rows, is_in_blocks ? 1 : kBlockFloats);
  const uint32_t columns = is_in_blocks ? kBlockFloats : ramp.columns;
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column)
      table.SetValue(row * columns + column,
                     static_cast<int32_t>(row * ramp.row_step + column * ramp.column_step));
  }
  order<HardEvent::S_V>();
  continue_runs(table, 1, columns, ramp.columns, ramp.column_step);
  continue_runs(table, ramp.columns, rows, ramp.rows, ramp.row_step);
}

// Offsets count bytes, from `base_bytes` into `from`.
template <class T>
__aicore__ inline void gather_lanes(const LocalTensor<T>& to, const LocalTensor<T>& from,
                                    const Integers& offsets, uint32_t count,
                                    uint32_t base_bytes = 0) {
  constexpr uint32_t kAtOnce = kMostRepeats * kRepeatFloats;
  for (uint32_t at = 0; at < count; at += kAtOnce)
    Gather(to[at], from, offsets[at].template ReinterpretCast<uint32_t>(), base_bytes,
           least(kAtOnce, count - at));
}

}  // namespace tiletune::asc
