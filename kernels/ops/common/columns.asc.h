// The loop of a kernel that reduces over a middle axis. Each column is a lane of its own, so rows
// are combined element by element.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/row_sums.asc.h"
#include "planner/npu/common_columns_tiling.h"

namespace tiletune::asc {

// Combines all rows into `total`: afresh, or with what it holds. A barrier follows.
template <RowOp kOp>
__aicore__ inline void fold_down(const Floats& total, bool afresh, Floats from, Matrix m,
                                 const Floats& scratch) {
  const auto both = [](const Floats& to, const Floats& a, const Floats& b, uint32_t count) {
    set_count(count);
    issue<kOp>(to, a, b, 1, BinaryRepeatParams());
    SetMaskNorm();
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

// Where the tiles of a core's strips lie.
template <class T>
struct Strips {
  Columns columns;
  uint64_t first_item;

  __aicore__ uint64_t column_of(uint64_t item) const {
    return item % strips_of(columns) * columns.width;
  }
  __aicore__ uint64_t offset_of(uint64_t item, uint64_t chunk) const {
    return (item / strips_of(columns) * columns.length + chunk * columns.tile_rows) *
               columns.inner +
           column_of(item);
  }
  __aicore__ Rows rows_of(uint64_t item, uint64_t chunk) const {
    const uint32_t width = smaller(columns.width, columns.inner - column_of(item));
    return {static_cast<uint32_t>(
                smaller(columns.tile_rows, columns.length - chunk * columns.tile_rows)),
            width, AlignUp(width, kPerBlock<T>), columns.inner - width};
  }

  // Loads every strip's tiles `passes` times over.
  __aicore__ auto feed(const GlobalTensor<T>& x, const Slots<T>& slots, uint64_t end_item,
                       uint32_t passes) const {
    const uint64_t steps = passes * chunks_of(columns);
    return Prefetch(slots, (end_item - first_item) * steps,
                    [this, x, steps](const LocalTensor<T>& slot, uint64_t step) {
                      const uint64_t item = first_item + step / steps;
                      const uint64_t chunk = step % chunks_of(columns);
                      load(slot, x[offset_of(item, chunk)], rows_of(item, chunk));
                    });
  }
};

}  // namespace tiletune::asc
