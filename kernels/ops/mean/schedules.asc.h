// Our own schedules for Mean. All sum in f32, and scale and convert their results in bulk.
#pragma once

#include "kernels/ops/common/columns.asc.h"
#include "kernels/ops/mean/context.asc.h"

namespace tiletune::mean {

// Rows are loaded with no padding, since one long burst is several times as fast as many short.
template <class T>
__aicore__ inline void batch(const Context<T>& context) {
  const uint32_t step = context.tiling.tile_rows;
  const uint32_t length = context.dims.length;
  const auto rows_from = [&](uint64_t row) -> uint32_t { return smaller(step, context.end - row); };
  auto inputs = Prefetch(context.input_slots(), div_up(context.end - context.first, step),
                         [&](const LocalTensor<T>& slot, uint64_t tile) {
                           const uint64_t row = context.first + tile * step;
                           load(slot, context.x[row * length], rows_from(row) * length);
                         });
  RowResults<T> results = context.results(context.first, context.end, context.reciprocal());
  for (uint64_t row = context.first; row < context.end; row += step) {
    const uint32_t rows = rows_from(row);
    const Floats values = as_floats(context.area(kWork), inputs.take(), rows * length);
    const auto sum = [&] {
      reduce_each_row<RowOp::kAdd>(results.sums, results.held(), values, {rows, length, length},
                                   context.area(kFolds));
    };
    if (sizeof(T) == 4) sum();
    inputs.release();
    if (sizeof(T) != 4) sum();
    results.commit(rows);
  }
}

// Takes what the vendor's call takes, with kWork and kFolds as its temp buffer.
template <class T>
__aicore__ inline void batch_call(const Context<T>& context, const LocalTensor<T>& y,
                                  const LocalTensor<T>& x) {
  const Rows all = context.padded(context.dims.rows);
  Floats scratch = context.area(kFolds);
  Floats sums = y.template ReinterpretCast<float>();
  if (sizeof(T) != 4) {
    sums = scratch;
    scratch = scratch[AlignUp(all.count, kBlockFloats)];
  }
  for (uint32_t row = 0; row < all.count; row += context.tiling.tile_rows) {
    const uint32_t rows = least(context.tiling.tile_rows, all.count - row);
    const Floats values = as_floats(context.area(kWork), x[row * all.pitch], rows * all.pitch);
    reduce_each_row<RowOp::kAdd>(sums, row, values, {rows, all.length, all.pitch}, scratch);
  }
  scale_to(y, sums, context.reciprocal(), all.count);
}

// The sums of an item's tiles gather in a list, which collapses into its first entry when full.
template <class T>
__aicore__ inline void sum_item(const Context<T>& context, TileFeed<T>& feed, uint64_t item,
                                const Floats& to, uint32_t at) {
  const Floats list = context.area(kPartials);
  const bool one_tile = feed.elements_of(item) <= context.tiling.tile_elements;
  uint32_t listed = 0;
  const auto collapse = [&](const Floats& total) {
    barrier();
    WholeReduceSum(total, list, listed, 1, 1, 1, kBlockFloats);
    listed = 1;
  };
  for (uint64_t offset = 0; offset < feed.elements_of(item);
       offset += context.tiling.tile_elements) {
    if (listed == kListLength) collapse(list);
    const uint32_t count = feed.count_at(item, offset);
    const Floats values = as_floats(context.area(kWork), feed.take(), count);
    if (sizeof(T) != 4) feed.release();
    reduce_each_row<RowOp::kAdd>(one_tile ? to : list, one_tile ? at : listed++, values,
                                 {1, count, count}, context.area(kFolds));
    if (sizeof(T) == 4) feed.release();
  }
  if (!one_tile) collapse(to[at]);
}

template <class T>
__aicore__ inline void stream(const Context<T>& context) {
  TileFeed<T> feed(context);
  RowResults<T> results = context.results(context.first, context.end, context.reciprocal());
  for (uint64_t row = context.first; row < context.end; ++row) {
    sum_item(context, feed, row, results.sums, results.held());
    results.commit(1);
  }
}

// Each part's sum travels through the workspace in a block of its own, with zeros behind it.
template <class T>
__aicore__ inline void split_rows(const Context<T>& context) {
  const Tiling& t = context.tiling;
  const GlobalTensor<float> shared = bind<float>(context.workspace, t.deal.items * kBlockFloats);
  const Floats blocks = context.area(kPartials)[kListLength];
  const uint32_t own = context.end - context.first;
  TileFeed<T> feed(context);
  Duplicate(blocks, 0.0F, own * kBlockFloats);
  for (uint32_t i = 0; i < own; ++i)
    sum_item(context, feed, context.first + i, blocks, i * kBlockFloats);
  order<HardEvent::V_MTE3>();
  DataCopy(shared[context.first * kBlockFloats], blocks, own * kBlockFloats);
  sync_cores(context.workspace + flags_offset_bytes(t), t.areas[kSync]);
  if (GetBlockIdx() != 0) return;

  const uint32_t rows = t.dims.rows;
  const uint32_t columns = t.parts * kBlockFloats;
  DataCopy(blocks, shared, rows * columns);
  order<HardEvent::MTE2_V>();
  RowResults<T> results = context.results(0, rows, context.reciprocal());
  reduce_each_row<RowOp::kAdd>(results.sums, 0, blocks, {rows, columns, columns},
                               context.area(kFolds));
  results.commit(rows);
}

template <class T>
__aicore__ inline void mean_of_columns(const Context<T>& context) {
  const Strips<T> strips{context.tiling.columns, context.first};
  auto feed = strips.feed(context.x, context.input_slots(), context.end, 1);
  StoreRing<T> outputs(context.output_slots());
  const Floats sums = context.area(kSums);
  for (uint64_t item = context.first; item < context.end; ++item) {
    for (uint64_t chunk = 0; chunk < chunks_of(strips.columns); ++chunk) {
      const Rows rows = strips.rows_of(item, chunk);
      const Floats values = as_floats(context.area(kWork), feed.take(), rows.count * rows.pitch);
      fold_down<RowOp::kAdd>(sums, chunk == 0, values, {rows.count, rows.length, rows.pitch},
                             context.area(kFolds));
      feed.release();
    }
    const Rows row = strips.rows_of(item, 0);
    const LocalTensor<T> means = outputs.acquire();
    scale_to(means, sums, context.reciprocal(), row.pitch);
    order<HardEvent::V_MTE3>();
    store(context.y[item / strips_of(strips.columns) * context.dims.inner + strips.column_of(item)],
          means, row.length);
    outputs.commit();
  }
  outputs.finish();
}

}  // namespace tiletune::mean
