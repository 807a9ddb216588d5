// Softmax over a middle axis. A strip that fits one tile is read once, and a longer one three
// times: for its maxima, for its sums, and for the result.
#pragma once

#include "kernels/ops/common/columns.asc.h"
#include "kernels/ops/rows/context.asc.h"

namespace tiletune::rows {

template <class T>
__aicore__ inline void softmax_of_columns(const Context<T>& context) {
  enum Pass : uint32_t { kMaxima, kSums, kResults };
  const Strips<T> strips{context.tiling.columns, context.first};
  const uint64_t chunks = chunks_of(strips.columns);
  const bool resident = chunks == 1;
  const Floats work = context.area(kWork), scratch = context.area(kFolds),
               maxima = context.area(kStatistics);
  const Floats sums = maxima[strips.columns.width];
  auto feed = strips.feed(context.x, context.input_slots(), context.end, resident ? 1 : 3);
  StoreRing<T> outputs(context.output_slots());
  Floats values;
  for (uint64_t item = context.first; item < context.end; ++item) {
    for (uint64_t step = 0; step < 3 * chunks; ++step) {
      const uint64_t pass = step / chunks, chunk = step % chunks;
      const Rows rows = strips.rows_of(item, chunk);
      const Matrix m{rows.count, rows.length, rows.pitch};
      if (pass == kMaxima || !resident) values = as_floats(work, feed.take(), m.rows * m.pitch);
      if (pass == kMaxima) {
        fold_down<RowOp::kMax>(maxima, chunk == 0, values, m, scratch);
      } else if (pass == kSums || !resident) {
        combine_columns<RowOp::kSub>(work, values, maxima, m.rows, m.pitch);
        barrier();
        Exp(work, work, m.rows * m.pitch);
        barrier();
      }
      if (pass == kSums || !resident) feed.release();
      if (pass == kSums) fold_down<RowOp::kAdd>(sums, chunk == 0, work, m, scratch);
      if (pass != kResults) continue;
      const LocalTensor<T> y = outputs.acquire();
      combine_columns<RowOp::kDiv>(sizeof(T) == 4 ? y.template ReinterpretCast<float>() : work,
                                   work, sums, m.rows, m.pitch);
      barrier();
      if (sizeof(T) != 4) narrow(y, work, m.rows * m.pitch);
      order<HardEvent::V_MTE3>();
      store(context.y[strips.offset_of(item, chunk)], y, rows);
      outputs.commit();
    }
  }
  outputs.finish();
}

}  // namespace tiletune::rows
