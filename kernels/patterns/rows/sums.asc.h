// Our schedules for an op that only sums. All do so in f32, and scale and convert in bulk.
#pragma once

#include "kernels/patterns/rows/register_tile.asc.h"
#include "kernels/patterns/rows/strips.asc.h"

namespace tiletune::rows {

// The `Arithmetic<T>` of such an op derives from this, and adds `factor(length)`, by which each sum
// is multiplied. With kHasCall it also has `call(const ApiCall<T>&)` and `call_in_chunks(context)`.
struct Summing {
  static constexpr bool kApplies = false;
  static constexpr bool kHasCall = false;
  static constexpr bool kTakesColumns = true;
#ifdef TILETUNE_REGISTERS
  using InRegisters = SumSteps;
#else
  using InRegisters = void;
#endif
};

// The sum of each row of x, to to[at] and on. It calls release() as soon as x is no longer read.
template <class T, class Release>
__aicore__ inline void add_up_rows(const Context<T>& context, const Floats& to, uint32_t at,
                                   const LocalTensor<T>& x, Matrix m, const Floats& folds,
                                   Release release) {
#ifdef TILETUNE_REGISTERS
  if (context.tiling.unroll != 0) {
    sum_in_registers(context, address_of(to) + at, x, m);
    return release();
  }
#endif
  const Floats values = as_floats(context.area(kWork), x, m.rows * m.pitch);
  if (sizeof(T) != 4) release();
  reduce_each_row<RowOp::kAdd>(to, at, values, m, folds);
  if (sizeof(T) == 4) release();
}

// The sum of each column of a chunk, with those of the chunks before.
template <class T>
__aicore__ inline void add_up_columns(const Context<T>& context, const Floats& sums, bool is_first,
                                      const LocalTensor<T>& x, Rows lines) {
#ifdef TILETUNE_REGISTERS
  if (context.tiling.unroll != 0) {
    lines.length = lines.pitch;  // the sums of the padding are scaled with the others
    RegisterTile<T> tile = register_tile(context, x, x, turned(lines));
    tile.spreads = address_of(sums);
    return measure_columns<SumSteps>(tile, is_first, tile.centers, tile.centers);
  }
#endif
  const Floats values = as_floats(context.area(kWork), x, lines.count * lines.pitch);
  fold_down<RowOp::kAdd>(sums, is_first, values, {lines.count, lines.length, lines.pitch},
                         context.area(kFolds));
}

template <class T>
__aicore__ inline RowResults<T> sums_out(const Context<T>& context, uint64_t first_row,
                                         uint64_t end_row, float factor) {
  return RowResults<T>(
      context.area(kCollected), StoreRing<T>(context.output_slots(kResults)),
      {context.results[0][first_row], end_row - first_row, context.tiling.flush_rows, factor});
}

// An item is a row, or a part of one.
__aicore__ inline uint64_t elements_of(const Tiling& t, uint64_t item) {
  return smaller(t.part_elements, t.dims.length - item % t.parts * t.part_elements);
}

// Loads the chunks of the core's items, which lie end to end, ahead of their use.
template <class T>
__aicore__ inline auto feed_of_chunks(const Context<T>& context) {
  const Tiling& t = context.tiling;
  const uint64_t row_ends = context.end / t.parts - context.first / t.parts;
  const uint64_t chunks = row_ends * div_up(elements_of(t, t.parts - 1), t.pitch) +
                          (context.end - context.first - row_ends) * part_chunks(t);
  uint64_t item = context.first, left = elements_of(t, item);
  uint64_t at = item / t.parts * t.dims.length + item % t.parts * t.part_elements;
  return Prefetch(context.input_slots(), chunks,
                  [&context, item, left, at](const LocalTensor<T>& slot, uint64_t)
                      __aicore__ mutable {
                        const uint32_t count = smaller(context.tiling.pitch, left);
                        load(slot, context.x[at], count);
                        at += count;
                        left = left == count ? elements_of(context.tiling, ++item) : left - count;
                      });
}

template <class T>
__aicore__ inline void sum_batches(const Context<T>& context, float factor) {
  auto feed = context.feed_of_rows();
  RowResults<T> results = sums_out(context, context.first, context.end, factor);
  for (uint64_t row = context.first; row < context.end; row += context.tiling.tile_rows) {
    const Rows rows = context.travelling(context.rows_from(row));
    add_up_rows(context, results.sums, results.held(), feed.take(),
                {rows.count, rows.length, rows.pitch}, context.area(kFolds),
                [&]() __aicore__ { feed.release(); });
    results.commit(rows.count);
  }
}

// Takes what the vendor's call takes, with kWork and kFolds as its temp buffer.
template <class T>
__aicore__ inline void sum_call(const RowsInUb<T>& call, float factor) {
  const Context<T>& context = call.context;
  const Floats folds = context.area(kFolds);
  const Floats sums = sizeof(T) == 4 ? call.results[0].template ReinterpretCast<float>() : folds;
  const Floats scratch = folds[sizeof(T) == 4 ? 0 : AlignUp(call.rows, kBlockFloats)];
  for (uint32_t row = 0; row < call.rows; row += context.tiling.tile_rows) {
    const Matrix m = context.matrix(context.rows_from(row));
    add_up_rows(context, sums, row, call.x[row * m.pitch], m, scratch, []() __aicore__ {});
  }
  scale_to(call.results[0], sums, factor, call.rows);
}

// The sums of an item's chunks gather in a list, which collapses into its first entry when full.
template <class T, class Feed>
__aicore__ inline void sum_item(const Context<T>& context, Feed& feed, uint64_t item,
                                const Floats& to, uint32_t at) {
  const Floats list = context.area(kList);
  const uint64_t elements = elements_of(context.tiling, item);
  const bool one_chunk = elements <= context.tiling.pitch;
  uint32_t listed = 0;
  const auto collapse = [&](const Floats& total) __aicore__ {
    barrier();
    WholeReduceSum(total, list, listed, 1, 1, 1, kBlockFloats);
    listed = 1;
  };
  for (uint64_t offset = 0; offset < elements; offset += context.tiling.pitch) {
    if (listed == kListLength) collapse(list);
    const uint32_t count = smaller(context.tiling.pitch, elements - offset);
    add_up_rows(context, one_chunk ? to : list, one_chunk ? at : listed++, feed.take(),
                {1, count, count}, context.area(kFolds), [&]() __aicore__ { feed.release(); });
  }
  if (!one_chunk) collapse(to[at]);
}

template <class T>
__aicore__ inline void sum_streams(const Context<T>& context, float factor) {
  auto feed = feed_of_chunks(context);
  RowResults<T> results = sums_out(context, context.first, context.end, factor);
  for (uint64_t row = context.first; row < context.end; ++row) {
    sum_item(context, feed, row, results.sums, results.held());
    results.commit(1);
  }
}

// Each part's sum travels through the workspace in a block of its own, with zeros behind it.
template <class T>
__aicore__ inline void sum_parts(const Context<T>& context, float factor) {
  const Tiling& t = context.tiling;
  const Bounded<float> shared = bind<float>(context.workspace, t.deal.items * kBlockFloats);
  const Floats blocks = context.area(kList)[kListLength];
  const uint32_t own = context.end - context.first;
  auto feed = feed_of_chunks(context);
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
  RowResults<T> results = sums_out(context, 0, rows, factor);
  reduce_each_row<RowOp::kAdd>(results.sums, 0, blocks, {rows, columns, columns},
                               context.area(kFolds));
  results.commit(rows);
}

template <class T>
__aicore__ inline void sum_columns(const Context<T>& context, float factor) {
  const Strips<T> strips{context};
  auto feed = strips.feed(1);
  StoreRing<T> outputs(context.output_slots(kResults));
  const Floats sums = context.area(kCollected);
  for (uint64_t item = context.first; item < context.end; ++item) {
    for (uint64_t chunk = 0; chunk < strip_chunks(context.tiling); ++chunk) {
      add_up_columns(context, sums, chunk == 0, feed.take(), strips.rows_of(item, chunk));
      feed.release();
    }
    const Rows row = strips.rows_of(item, 0);
    const LocalTensor<T> leaving = outputs.acquire();
    scale_to(leaving, sums, factor, row.pitch);
    order<HardEvent::V_MTE3>();
    store(context.results[0][strips.result_of(item)], leaving, row.length);
    outputs.commit();
  }
  outputs.finish();
}

}  // namespace tiletune::rows
