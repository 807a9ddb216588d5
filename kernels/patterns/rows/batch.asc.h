// Our schedule for rows that fit UB: many at a time, each read once.
#pragma once

#include "kernels/patterns/rows/tile.asc.h"

namespace tiletune::rows {

// Copies the first entry of each block of a table to to[at] and on, wherever that lies.
__aicore__ inline void untable(const Floats& to, uint32_t at, const Floats& table, uint32_t rows) {
  for (uint32_t row = 0; row < rows; row += kMostRepeats)
    WholeReduceSum(to[at + row], table[row * kBlockFloats], 1, least(kMostRepeats, rows - row), 1,
                   1, 1);
}

// The statistics that the op has as outputs, on their way out.
template <class Op, class T>
class StatisticsOut {
 public:
  __aicore__ StatisticsOut(const Context<T>& context, uint64_t first_row, uint64_t rows)
      : count_(context.needs.results),
        each_{part(context, 0, first_row, rows), part(context, 1, first_row, rows)} {}

  // put(which, to, at) writes one result of these rows to to[at] and on.
  template <class Put>
  __aicore__ void add(uint32_t rows, Put put) {
    for (uint32_t i = 0; i < count_; ++i) put(i, each_[i].sums, each_[i].held());
    for (uint32_t i = 0; i < count_; ++i) each_[i].commit(rows);
  }
  __aicore__ void add(const Statistics& tables, uint32_t rows) {
    add(rows, [&](uint32_t which, const Floats& to, uint32_t at)
                  __aicore__ { untable(to, at, tables[which], rows); });
  }

 private:
  __aicore__ static RowResults<T> part(const Context<T>& context, uint32_t which,
                                       uint64_t first_row, uint64_t rows) {
    // The ring of y has the events 0 and 1.
    const Slots<T> slot(context.by_result(context.template area<T>(kResults))[which], 1);
    return RowResults<T>(context.by_result(context.area(kCollected))[which],
                         StoreRing<T>(slot, 2 + which),
                         {context.results[which][first_row], rows, context.tiling.flush_rows,
                          Op::factor(which, context.length())});
  }

  uint32_t count_;
  RowResults<T> each_[2];
};

// As floats, converted once.
template <class T>
__aicore__ inline auto resident_parameters(const Context<T>& context) {
  const uint32_t pitch = context.tiling.pitch;
  const uint32_t count = context.needs.parameters * pitch;
  const Floats all =
      count == 0 ? Floats() : as_floats(context.area(kWideParameters), context.parameter(0), count);
  return [all, pitch](uint32_t which) __aicore__ { return all[which * pitch]; };
}

// first, first + 1, and so on. It stands for CreateVecIndex, which needs a TPipe.
template <class T>
__aicore__ inline void count_from(const LocalTensor<T>& to, T first, uint32_t count) {
  order<HardEvent::V_S>();
  for (int32_t i = 0; i < static_cast<int32_t>(least(kBlockFloats, count)); ++i)
    to.SetValue(i, first + static_cast<T>(i));
  order<HardEvent::S_V>();
  for (uint32_t done = kBlockFloats; done < count; done *= 2) {
    Adds(to[done], to, static_cast<T>(static_cast<int32_t>(done)), least(done, count - done));
    barrier();
  }
}

// For Gather: element i of the packed rows lies at byte offsets[i] of the padded ones.
template <class T>
__aicore__ inline void make_offsets(const Context<T>& context) {
  const uint32_t count = context.tiling.tile_rows * context.dims.length;
  const LocalTensor<int32_t> offsets = context.template area<int32_t>(kOffsets);
  const Floats rows = context.area(kWork);
  count_from(rows, 0.5F, count);
  Muls(rows, rows, 1 / context.length(), count);
  Cast(offsets, rows, RoundMode::CAST_FLOOR, count);
  Muls(offsets, offsets, static_cast<int32_t>(context.tiling.pitch - context.dims.length), count);
  const LocalTensor<int32_t> indices = rows.ReinterpretCast<int32_t>();
  count_from(indices, 0, count);
  Add(offsets, offsets, indices, count);
  Muls(offsets, offsets, static_cast<int32_t>(sizeof(T)), count);
}

template <class Op, class T>
__aicore__ inline void batch(const Context<T>& context) {
  const Tiling& t = context.tiling;
  context.load_parameters();
  auto feed = context.feed_of_rows();
  const auto parameter = resident_parameters(context);
  if (t.pack != 0) make_offsets(context);
  Tile tile(context);
  StatisticsOut<Op, T> results(context, context.first, context.end - context.first);
  StoreRing<T> outputs(context.output_slots());
  for (uint64_t row = context.first; row < context.end; row += t.tile_rows) {
    const Matrix m = tile.m = context.matrix(context.rows_from(row));
    const Floats x = as_floats(tile.work, feed.take(), tile.count());
    if (sizeof(T) != 4) feed.release();
    const bool works_in_y = sizeof(T) == 4 && t.pack == 0;
    LocalTensor<T> y = works_in_y ? outputs.acquire() : LocalTensor<T>();
    if (works_in_y) tile.work = y.template ReinterpretCast<float>();
    const Floats shifted = measure<Op>(tile, x, tile.tables);
    results.add(tile.tables, m.rows);
    Op::finish(tile, tile.tables);
    if (!works_in_y) y = outputs.acquire();
    const LocalTensor<T> padded =
        t.pack == 0 ? y : context.template area<T>(sizeof(T) == 4 ? kWork : kSpare);
    write_y<Op>(tile, padded, shifted, parameter);
    if (sizeof(T) == 4) feed.release();
    if (t.pack != 0)
      Gather(y, padded, context.template area<uint32_t>(kOffsets), 0, m.rows * m.columns);
    order<HardEvent::V_MTE3>();
    store(context.y[row * m.columns], y,
          Rows{m.rows, m.columns, t.pack != 0 ? m.columns : m.pitch});
    outputs.commit();
  }
  outputs.finish();
}

// Takes what the vendor's call takes.
template <class Op, class T>
__aicore__ inline void batch_call(const RowsInUb<T>& call) {
  const Context<T>& context = call.context;
  const Tiling& t = context.tiling;
  const auto parameter = resident_parameters(context);
  const Slots<float> collected = context.by_result(context.area(kList));
  Tile tile(context);
  for (uint32_t row = 0; row < call.rows; row += t.tile_rows) {
    tile.m = context.matrix(context.rows_from(row));
    const LocalTensor<T> y = call.y[row * t.pitch];
    if (sizeof(T) == 4) tile.work = y.template ReinterpretCast<float>();
    const Floats shifted =
        measure<Op>(tile, as_floats(tile.work, call.x[row * t.pitch], tile.count()), tile.tables);
    for (uint32_t i = 0; i < t.needs.results; ++i)
      untable(collected[i], row, tile.tables[i], tile.m.rows);
    Op::finish(tile, tile.tables);
    write_y<Op>(tile, y, shifted, parameter);
  }
  for (uint32_t i = 0; i < t.needs.results; ++i)
    scale_to(call.results[i], collected[i], Op::factor(i, context.length()), call.rows);
}

}  // namespace tiletune::rows
