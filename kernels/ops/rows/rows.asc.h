// The entry of all kernels of LayerNorm, RMSNorm and Softmax.
#pragma once

#include "kernels/ops/rows/columns.asc.h"
#include "kernels/ops/rows/stock_softmax.asc.h"
#include "kernels/ops/rows/stream.asc.h"

namespace tiletune::rows {

// The vendor's call on `rows` rows in UB. `moments` holds room for the means, then the variances.
template <class T>
__aicore__ inline void stock_call(const Context<T>& context, const LocalTensor<T>& y,
                                  const LocalTensor<T>& x, const LocalTensor<T>& moments,
                                  uint32_t rows) {
  const Tiling& t = context.tiling;
  const uint32_t step = least(rows, rows == t.tile_rows ? t.round_rows : t.last_round_rows);
  const uint32_t narrow_moments =
      t.kind == kLayerNorm && sizeof(T) != 4 ? AlignUp(rows, kBlockFloats) : 0;
  const Slots<T> results(moments, 2);
  const Floats temp = context.area(kWork);
  const Floats means = sizeof(T) == 4 ? results[0].template ReinterpretCast<float>() : temp;
  const Floats variances =
      sizeof(T) == 4 ? results[1].template ReinterpretCast<float>() : temp[narrow_moments];
  for (uint32_t row = 0; row < rows; row += step) {
    const Round<T> round{y[row * t.pitch], x[row * t.pitch],
                         context.matrix(least(step, rows - row)), temp[2 * narrow_moments],
                         step * t.pitch};
    if (t.kind == kSoftmax) {
      StockSoftmax<T>(round).run();
    } else if (t.kind == kRmsNorm) {
      stock_rmsnorm(context, round, t.basic_block != 0 && rows % kBlockFloats == 0);
    } else {
      const bool reuses = sizeof(T) == 4 && t.reuses_source != 0;
      stock_layernorm(
          context, round,
          reuses ? x.template ReinterpretCast<float>() : round.temp[2 * round.area_floats],
          means[row], variances[row]);
    }
  }
  if (narrow_moments == 0) return;
  narrow(results[0], means, rows);
  narrow(results[1], variances, rows);
}

template <class T>
__aicore__ inline void store_results(const Context<T>& context, uint64_t row, uint32_t rows,
                                     const LocalTensor<T>& y, const LocalTensor<T>& moments) {
  store(context.y[row * context.dims.length], y, context.padded(rows));
  for (uint32_t i = 0; i < 2 && context.tiling.kind == kLayerNorm; ++i)
    store(context.moments[i][row], Slots<T>(moments, 2)[i], rows);
}

template <class T>
__aicore__ inline void stock_loop(const Context<T>& context) {
  const Tiling& t = context.tiling;
  context.load_parameters();
  auto feed = feed_of_rows(context);
  StoreRing<T> outputs(context.output_slots());
  for (uint64_t row = context.first; row < context.end; row += t.tile_rows) {
    const uint32_t rows = smaller(t.tile_rows, context.end - row);
    const LocalTensor<T> x = feed.take();
    const LocalTensor<T> moments =
        Slots<T>(context.template area<T>(kMoments), t.output_slots)[outputs.turn()];
    const LocalTensor<T> y = outputs.acquire();
    stock_call(context, y, x, moments, rows);
    feed.release();
    order<HardEvent::V_MTE3>();
    store_results(context, row, rows, y, moments);
    outputs.commit();
  }
  outputs.finish();
}

// Puts whole tensors in UB around the one call that is timed.
template <class T>
__aicore__ inline void one_call(const Context<T>& context) {
  const uint32_t rows = context.dims.rows;
  const LocalTensor<T> x = context.template area<T>(kInput), y = context.template area<T>(kOutput),
                       moments = context.template area<T>(kMoments);
  context.load_parameters();
  load(x, context.x, context.padded(rows));
  begin_call();
  TILING_KEY_IS(kBatchCall) ? batch_call(context) : stock_call(context, y, x, moments, rows);
  end_call();
  store_results(context, 0, rows, y, moments);
}

template <class T>
__aicore__ inline void run_schedule(const Arguments& arguments, const Tiling& tiling) {
  const Context<T> context(arguments, tiling);
  if (TILING_KEY_IS(kBatch)) {
    batch(context);
  } else if (TILING_KEY_IS(kStream)) {
    Stream<T>(context).run();
  } else if (TILING_KEY_IS(kColumns)) {
    softmax_of_columns(context);
  } else if (TILING_KEY_IS(kApi)) {
    stock_loop(context);
  } else {
    one_call(context);
  }
  ResetMask();
}

}  // namespace tiletune::rows
