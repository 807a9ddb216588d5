// The entry of all Mean kernels.
#pragma once

#include "kernels/ops/mean/schedules.asc.h"
#include "kernels/ops/mean/stock.asc.h"

namespace tiletune::mean {

// Puts whole tensors in UB around the one call that is timed.
template <class T>
__aicore__ inline void one_call(const Context<T>& context) {
  const LocalTensor<T> x = context.template area<T>(kInput);
  const LocalTensor<T> y = context.template area<T>(kOutput);
  const Rows rows = context.padded(context.dims.rows);
  load(x, context.x, rows);
  begin_call();
  if (TILING_KEY_IS(kBatchCall)) {
    batch_call(context, y, x);
  } else {
    StockCall<T>(y, x, context.area(kWork), {rows.count, rows.pitch, rows.length})
        .run(context.tiling.half_sums != 0);
  }
  end_call();
  store(context.y, y, rows.count);
}

template <class T>
__aicore__ inline void run_schedule(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const Tiling& tiling) {
  const Context<T> context(x, y, workspace, tiling);
  if (TILING_KEY_IS(kBatch)) {
    batch(context);
  } else if (TILING_KEY_IS(kStream)) {
    stream(context);
  } else if (TILING_KEY_IS(kSplit)) {
    split_rows(context);
  } else if (TILING_KEY_IS(kApi)) {
    stock_rows(context);
  } else if (TILING_KEY_IS(kApiChunks)) {
    stock_chunks(context);
  } else if (TILING_KEY_IS(kColumns)) {
    mean_of_columns(context);
  } else {
    one_call(context);
  }
  ResetMask();
}

}  // namespace tiletune::mean
