// Our schedule for rows that fit UB: many at a time, each read once.
#pragma once

#include "kernels/ops/common/row_results.asc.h"
#include "kernels/ops/rows/steps.asc.h"

namespace tiletune::rows {

// LayerNorm's means and variances, on their way out.
template <class T>
class Moments {
 public:
  __aicore__ Moments(const Context<T>& context, uint64_t first_row, uint64_t rows)
      : means_(part(context, 0, first_row, rows, 1)),
        variances_(part(context, 1, first_row, rows, 1 / context.length())) {}

  __aicore__ void add(const Statistics& tables, uint32_t rows) {
    untable(means_.sums, means_.held(), tables.center, rows);
    untable(variances_.sums, variances_.held(), tables.spread, rows);
    means_.commit(rows);
    variances_.commit(rows);
  }

 private:
  __aicore__ static RowResults<T> part(const Context<T>& context, uint32_t which,
                                       uint64_t first_row, uint64_t rows, float factor) {
    // The ring of y has the events 0 and 1.
    return RowResults<T>(
        Slots<float>(context.area(kCollected), 2)[which],
        StoreRing<T>(Slots<T>(Slots<T>(context.template area<T>(kMoments), 2)[which], 1),
                     2 + which),
        {context.moments[which][first_row], rows, context.tiling.flush_rows, factor});
  }

  RowResults<T> means_;
  RowResults<T> variances_;
};

// Gamma and beta as floats, converted once.
template <class T>
__aicore__ inline auto resident_parameters(const Context<T>& context) {
  const uint32_t pitch = context.tiling.pitch;
  const uint32_t count = parameters_of(context.tiling.kind) * pitch;
  const Floats all =
      count == 0 ? Floats() : as_floats(context.area(kAffine), context.parameter(0), count);
  return [all, pitch](uint32_t which) { return all[which * pitch]; };
}

// For Gather: element i of the packed rows lies at byte offsets[i] of the padded ones.
template <class T>
__aicore__ inline void make_offsets(const Context<T>& context) {
  const uint32_t count = context.tiling.tile_rows * context.dims.length;
  const LocalTensor<int32_t> offsets = context.template area<int32_t>(kOffsets);
  const Floats rows = context.area(kWork);
  CreateVecIndex(rows, 0.5F, count);
  Muls(rows, rows, 1 / context.length(), count);
  Cast(offsets, rows, RoundMode::CAST_FLOOR, count);
  Muls(offsets, offsets, static_cast<int32_t>(context.tiling.pitch - context.dims.length), count);
  const LocalTensor<int32_t> indices = rows.ReinterpretCast<int32_t>();
  CreateVecIndex(indices, 0, count);
  Add(offsets, offsets, indices, count);
  Muls(offsets, offsets, static_cast<int32_t>(sizeof(T)), count);
}

template <class T>
__aicore__ inline void batch(const Context<T>& context) {
  const Tiling& t = context.tiling;
  context.load_parameters();
  auto feed = feed_of_rows(context);
  const auto parameter = resident_parameters(context);
  if (t.pack != 0) make_offsets(context);
  Steps steps(context);
  Moments<T> moments(context, context.first, context.end - context.first);
  StoreRing<T> outputs(context.output_slots());
  for (uint64_t row = context.first; row < context.end; row += t.tile_rows) {
    const Matrix m = context.matrix(smaller(t.tile_rows, context.end - row));
    const Floats values = as_floats(context.area(kWork), feed.take(), m.rows * m.pitch);
    if (sizeof(T) != 4) feed.release();
    const bool works_in_y = sizeof(T) == 4 && t.pack == 0;
    LocalTensor<T> y = works_in_y ? outputs.acquire() : LocalTensor<T>();
    const Floats work = works_in_y ? y.template ReinterpretCast<float>() : context.area(kWork);
    const Floats shifted = steps.measure(work, values, steps.tables, m, false);
    if (t.kind == kLayerNorm) moments.add(steps.tables, m.rows);
    steps.invert(steps.tables.spread, m.rows);
    if (!works_in_y) y = outputs.acquire();
    const LocalTensor<T> padded =
        t.pack == 0 ? y : context.template area<T>(sizeof(T) == 4 ? kWork : kSquares);
    scale(padded, work, shifted, steps.tables.spread, m, t.kind, parameter);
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
template <class T>
__aicore__ inline void batch_call(const Context<T>& context) {
  const Tiling& t = context.tiling;
  const uint32_t rows = t.dims.rows;
  const auto parameter = resident_parameters(context);
  const Slots<float> collected(context.area(kList), 2);
  Steps steps(context);
  for (uint32_t row = 0; row < rows; row += t.tile_rows) {
    const Matrix m = context.matrix(least(t.tile_rows, rows - row));
    const LocalTensor<T> y = context.template area<T>(kOutput)[row * m.pitch];
    const Floats work = sizeof(T) == 4 ? y.template ReinterpretCast<float>() : context.area(kWork);
    const Floats values =
        as_floats(work, context.template area<T>(kInput)[row * m.pitch], m.rows * m.pitch);
    const Floats shifted = steps.measure(work, values, steps.tables, m, false);
    if (t.kind == kLayerNorm) {
      untable(collected[0], row, steps.tables.center, m.rows);
      untable(collected[1], row, steps.tables.spread, m.rows);
    }
    steps.invert(steps.tables.spread, m.rows);
    scale(y, work, shifted, steps.tables.spread, m, t.kind, parameter);
  }
  if (t.kind != kLayerNorm) return;
  const Slots<T> moments(context.template area<T>(kMoments), 2);
  scale_to(moments[0], collected[0], 1, rows);
  scale_to(moments[1], collected[1], 1 / context.length(), rows);
}

}  // namespace tiletune::rows
