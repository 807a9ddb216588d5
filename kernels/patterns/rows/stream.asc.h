// Our schedule for long rows: statistics of each chunk, their merger, and a second read.
//
// Where a row is split, its cores exchange the chunks' statistics through the workspace, and each
// merges them for itself. Where the list of chunks is short, it is merged whenever it is full, and
// the result becomes its first entry.
#pragma once

#include "kernels/patterns/rows/batch.asc.h"

namespace tiletune::rows {

// Where the chunks of a core's rows lie.
template <class T>
struct RowChunks {
  __aicore__ explicit RowChunks(const Context<T>& context)
      : context(context),
        t(context.tiling),
        first_row(context.first / t.parts),
        end_row(first_row + context.end - context.first),
        first(context.first % t.parts * part_chunks(t)),
        end(smaller(first + part_chunks(t), row_chunks(t))) {}

  __aicore__ uint64_t offset_of(uint64_t row, uint32_t chunk) const {
    return row * t.dims.length + uint64_t{chunk} * t.pitch;
  }
  __aicore__ Matrix matrix_of(uint32_t chunk) const {
    const uint32_t count = smaller(t.pitch, t.dims.length - offset_of(0, chunk));
    return {1, count, AlignUp(count, kPerBlock<T>)};
  }

  // Loads each row twice, and the second time with the parameters behind each chunk.
  __aicore__ auto feed() const {
    const uint32_t own = end - first;
    return Prefetch(context.input_slots(), 2 * (end_row - first_row) * own,
                    [this, own](const LocalTensor<T>& slot, uint64_t step) __aicore__ {
                      const uint32_t chunk = first + step % own;
                      const uint32_t count = matrix_of(chunk).columns;
                      load(slot, context.x[offset_of(first_row + step / own / 2, chunk)], count);
                      for (uint32_t i = 0; i < t.needs.parameters && step / own % 2 == 1; ++i)
                        load(slot[(i + 1) * t.pitch], context.parameters[i][offset_of(0, chunk)],
                             count);
                    });
  }

  const Context<T>& context;
  const Tiling& t;
  const uint64_t first_row, end_row;
  const uint32_t first, end;  // of the chunks that this core takes of each
};

template <class Op, class T>
class Stream {
 public:
  __aicore__ explicit Stream(const Context<T>& context)
      : context_(context),
        t_(context.tiling),
        own_(context),
        chunks_(row_chunks(t_)),
        lists_(context.area(kList), 3),
        tile_(context) {
    tile_.is_chunk = true;
  }

  __aicore__ void run() {
    auto feed = own_.feed();
    StatisticsOut<Op, T> results(context_, own_.first_row, own_.end_row - own_.first_row);
    StoreRing<T> outputs(context_.output_slots());
    for (uint64_t row = own_.first_row; row < own_.end_row; ++row) {
      uint32_t entry = own_.first;
      for (uint32_t chunk = own_.first; chunk < own_.end; ++chunk, ++entry) {
        if (entry == listed_chunks(t_)) entry = merge_early(entry);
        tile_.m = own_.matrix_of(chunk);
        measure<Op>(tile_, as_floats(tile_.work, feed.take(), tile_.count()),
                    {lists_[0][entry * kBlockFloats], lists_[1][entry * kBlockFloats]});
        feed.release();
      }
      if (t_.parts > 1) exchange(row);
      merge(t_.parts > 1 ? chunks_ : entry);
      if (own_.first == 0) results.add(tile_.tables, 1);
      Op::finish(tile_, tile_.tables);
      for (uint32_t chunk = own_.first; chunk < own_.end; ++chunk) {
        const Matrix m = tile_.m = own_.matrix_of(chunk);
        const LocalTensor<T> slot = feed.take();
        const Floats shifted =
            Op::shift(tile_, tile_.work, as_floats(tile_.work, slot, m.pitch), tile_.tables.center);
        const LocalTensor<T> y = outputs.acquire();
        write_y<Op>(tile_, y, shifted, [&](uint32_t i) __aicore__ {
          return as_floats(tile_.spare, slot[(i + 1) * t_.pitch], m.pitch);
        });
        feed.release();
        order<HardEvent::V_MTE3>();
        store(context_.y[own_.offset_of(row, chunk)], y, m.columns);
        outputs.commit();
      }
    }
    outputs.finish();
  }

 private:
  __aicore__ void exchange(uint64_t row) const {
    const uint32_t floats = chunks_ * kBlockFloats;
    const uint32_t own = own_.first * kBlockFloats;
    const uint32_t first_list = Op::kHasCenter ? 0 : 1;
    const Bounded<float> shared =
        bind<float>(context_.workspace, flags_offset_bytes(t_) / sizeof(float))[2 * row * floats];
    order<HardEvent::V_MTE3>();
    for (uint32_t i = first_list; i < 2; ++i)
      DataCopy(shared[i * floats + own], lists_[i][own], (own_.end - own_.first) * kBlockFloats);
    sync_cores(context_.workspace + flags_offset_bytes(t_), t_.areas[kSync]);
    for (uint32_t i = first_list; i < 2; ++i) DataCopy(lists_[i], shared[i * floats], floats);
    order<HardEvent::MTE2_V>();
  }

  // A list holds each entry eight times, so it is reduced as one row of eight times the weight.
  __aicore__ void merge(uint32_t entries) {
    const uint32_t floats = entries * kBlockFloats;
    tile_.m = {1, floats, floats};
    const Chunks all{{lists_[0], lists_[1]},
                     lists_[2],
                     entries,
                     static_cast<int32_t>(t_.pitch),
                     static_cast<int32_t>(own_.matrix_of(chunks_ - 1).columns)};
    const Statistics& row = tile_.tables;
    Op::merge(tile_, row.center, all);
    barrier();
    tile_.reduce<RowOp::kAdd>(row.spread, all.spread);
    Muls(row.spread, row.spread, 1.0F / kBlockFloats, kBlockFloats);
    barrier();
  }

  // Returns the entries that are left.
  __aicore__ uint32_t merge_early(uint32_t entries) {
    merge(entries);
    for (uint32_t i = Op::kHasCenter ? 0 : 1; i < 2; ++i)
      Muls(lists_[i], tile_.tables[i], 1.0F, kBlockFloats);
    barrier();
    return 1;
  }

  const Context<T>& context_;
  const Tiling& t_;
  RowChunks<T> own_;
  uint32_t chunks_;
  Slots<float> lists_;
  Tile tile_;
};

}  // namespace tiletune::rows
