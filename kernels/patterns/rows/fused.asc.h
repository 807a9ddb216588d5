// The schedules of an op that applies, with its arithmetic fused in registers. They load and store
// as their namesakes do, but need no tile of floats: each pass reads x again where it was loaded.
#pragma once

#include "kernels/patterns/rows/register_tile.asc.h"
#include "kernels/patterns/rows/stream.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::rows {

template <class Op, class T>
__aicore__ inline void add_results(StatisticsOut<Op, T>& results, const RegisterTile<T>& tile,
                                   uint32_t rows) {
  results.add(rows, [&](uint32_t which, const Floats& to, uint32_t at) __aicore__ {
    asc_vf_call<move_elements<float>>(address_of(to) + at, which == 0 ? tile.centers : tile.spreads,
                                      rows);
  });
}

template <class Op, class T>
__aicore__ inline void fused_batch(const Context<T>& context) {
  const Tiling& t = context.tiling;
  context.load_parameters();
  auto feed = context.feed_of_rows();
  StatisticsOut<Op, T> results(context, context.first, context.end - context.first);
  StoreRing<T> outputs(context.output_slots());
  for (uint64_t row = context.first; row < context.end; row += t.tile_rows) {
    const Rows rows = context.travelling(context.rows_from(row));
    const LocalTensor<T> x = feed.take();
    const LocalTensor<T> y = outputs.acquire();
    const RegisterTile<T> tile =
        register_tile(context, y, x, {rows.count, rows.length, rows.pitch});
    walk_rows<typename Op::InRegisters, Phase::kWhole>(tile, t);
    feed.release();
    order<HardEvent::V_MTE3>();
    store(context.y[row * rows.length], y, rows);
    outputs.commit();
    add_results(results, tile, rows.count);
  }
  outputs.finish();
}

template <class Op, class T>
__aicore__ inline void fused_batch_call(const RowsInUb<T>& call) {
  const Context<T>& context = call.context;
  const Tiling& t = context.tiling;
  const RegisterTile<T> tile = register_tile(context, call.y, call.x, context.matrix(call.rows));
  walk_rows<typename Op::InRegisters, Phase::kWhole>(tile, t);
  for (uint32_t i = 0; i < t.needs.results; ++i)
    scale_to(call.results[i], context.area(kStatistics)[i * table_pitch(t)],
             Op::factor(i, context.length()), call.rows);
}

// A list has a block for each chunk, and is merged into its first entry whenever it is full. Where
// a row is split, each core hands the others one such block.
template <class Op, class T>
class FusedStream {
  using Steps = typename Op::InRegisters;

 public:
  __aicore__ explicit FusedStream(const Context<T>& context)
      : context_(context),
        t_(context.tiling),
        own_(context),
        known_(context.area(kStatistics)),
        list_(context.area(kList)) {}

  __aicore__ void run() {
    auto feed = own_.feed();
    StatisticsOut<Op, T> results(context_, own_.first_row, own_.end_row - own_.first_row);
    StoreRing<T> outputs(context_.output_slots());
    if (t_.parts > 1) Duplicate(known_, 0.0F, kBlockFloats);  // the whole block travels
    for (uint64_t row = own_.first_row; row < own_.end_row; ++row) {
      uint32_t entries = 0;
      for (uint32_t chunk = own_.first; chunk < own_.end; ++chunk, ++entries) {
        if (entries == fused_list_entries(t_)) {
          merge(list_, entries);
          entries = 1;
        }
        const LocalTensor<T> slot = feed.take();
        measure(tile_of(slot, slot, chunk), entries);
        feed.release();
      }
      merge(known_, entries);
      if (t_.parts > 1) exchange(row);
      for (uint32_t chunk = own_.first; chunk < own_.end; ++chunk) {
        const LocalTensor<T> slot = feed.take();
        const LocalTensor<T> y = outputs.acquire();
        const RegisterTile<T> tile = tile_of(y, slot, chunk);
        walk<Steps, Phase::kWrite, Segments, Padded<T>>(tile);
        feed.release();
        order<HardEvent::V_MTE3>();
        store(context_.y[own_.offset_of(row, chunk)], y, tile.m.columns);
        outputs.commit();
        if (chunk == 0) add_results(results, tile, 1);
      }
    }
    outputs.finish();
  }

 private:
  __aicore__ RegisterTile<T> tile_of(const LocalTensor<T>& y, const LocalTensor<T>& slot,
                                     uint32_t chunk) const {
    RegisterTile<T> tile = register_tile(context_, y, slot, own_.matrix_of(chunk));
    tile.parameters = tile.x + t_.pitch;
    tile.centers = address_of(known_) + kChunkCenter;
    tile.spreads = address_of(known_) + kChunkSpread;
    return tile;
  }

  __aicore__ void measure(RegisterTile<T> chunk, uint32_t entry) const {
    chunk.whole_length = static_cast<float>(static_cast<int32_t>(chunk.m.columns));
    walk<Steps, Phase::kMeasure, Segments, Padded<T>>(chunk);
    asc_vf_call<list_chunk<Steps::kCenter != Center::kNone>>(
        address_of(list_) + entry * kBlockFloats, address_of(known_), chunk.whole_length);
  }

  __aicore__ void merge(const Floats& to, uint32_t entries) const {
    asc_vf_call<merge_chunks<Steps>>(address_of(to), address_of(list_), entries, context_.dims.eps,
                                     1 / context_.length());
  }

  __aicore__ void exchange(uint64_t row) const {
    const uint32_t floats = t_.parts * kBlockFloats;
    const Bounded<float> shared =
        bind<float>(context_.workspace, flags_offset_bytes(t_) / sizeof(float))[row * floats];
    order<HardEvent::V_MTE3>();
    DataCopy(shared[context_.first % t_.parts * kBlockFloats], known_, kBlockFloats);
    sync_cores(context_.workspace + flags_offset_bytes(t_), t_.areas[kSync]);
    DataCopy(list_, shared, floats);
    order<HardEvent::MTE2_V>();
    merge(known_, t_.parts);
  }

  const Context<T>& context_;
  const Tiling& t_;
  RowChunks<T> own_;
  Floats known_;  // of the last chunk, and then of the row
  Floats list_;
};

// A strip that fits one tile is read once, and a longer one twice.
template <class Op, class T>
__aicore__ inline void fused_columns(const Context<T>& context) {
  using Steps = typename Op::InRegisters;
  const Strips<T> strips{context};
  const uint64_t chunks = strip_chunks(context.tiling);
  const uint32_t two_tables = 2 * table_pitch(context.tiling);
  const bool resident = chunks == 1;
  auto feed = strips.feed(resident ? 1 : 2);
  StoreRing<T> outputs(context.output_slots());
  LocalTensor<T> x;
  for (uint64_t item = context.first; item < context.end; ++item) {
    for (uint64_t chunk = 0; chunk < chunks; ++chunk) {
      const Rows lines = strips.rows_of(item, chunk);
      x = feed.take();
      const RegisterTile<T> tile = register_tile(context, x, x, turned(lines));
      measure_columns<Steps>(tile, chunk == 0, tile.centers + two_tables,
                             tile.spreads + two_tables);
      if (!resident) feed.release();
    }
    for (uint64_t chunk = 0; chunk < chunks; ++chunk) {
      const Rows lines = strips.rows_of(item, chunk);
      if (!resident) x = feed.take();
      const LocalTensor<T> y = outputs.acquire();
      walk<Steps, Phase::kWrite, Columns, Padded<T>>(register_tile(context, y, x, turned(lines)));
      feed.release();
      order<HardEvent::V_MTE3>();
      store(context.y[strips.offset_of(item, chunk)], y, lines);
      outputs.commit();
    }
  }
  outputs.finish();
}

}  // namespace tiletune::rows

#endif
