// Our schedule for long rows: statistics of each chunk, their merger, and a second read.
//
// Where a row is split, its cores exchange the chunks' statistics through the workspace, and each
// merges them for itself.
#pragma once

#include "kernels/ops/rows/batch.asc.h"

namespace tiletune::rows {

template <class T>
class Stream {
 public:
  __aicore__ explicit Stream(const Context<T>& context)
      : context_(context),
        t_(context.tiling),
        chunks_(row_chunks(t_)),
        first_chunk_(context.first % t_.parts * t_.part_chunks),
        own_chunks_(least(t_.part_chunks, chunks_ - first_chunk_)),
        lists_(context.area(kList), 3),
        work_(context.area(kWork)),
        steps_(context) {}

  __aicore__ void run() {
    const uint64_t first_row = context_.first / t_.parts;
    const uint64_t rows = context_.end - context_.first;
    auto feed = Prefetch(
        context_.input_slots(), 2 * rows * own_chunks_,
        [&](const LocalTensor<T>& slot, uint64_t step) {
          const uint32_t chunk = first_chunk_ + step % own_chunks_;
          const uint32_t count = matrix_of(chunk).columns;
          load(slot, context_.x[offset_of(first_row + step / (2 * own_chunks_), chunk)], count);
          for (uint32_t i = 0; i < parameters_of(t_.kind) && step / own_chunks_ % 2 == 1; ++i)
            load(slot[(i + 1) * t_.pitch], context_.parameters[i][offset_of(0, chunk)], count);
        });
    Moments<T> moments(context_, first_row, rows);
    StoreRing<T> outputs(context_.output_slots());
    for (uint64_t row = first_row; row < first_row + rows; ++row) {
      for (uint32_t chunk = first_chunk_; chunk < first_chunk_ + own_chunks_; ++chunk) {
        const Matrix m = matrix_of(chunk);
        const Floats values = as_floats(work_, feed.take(), m.pitch);
        steps_.measure(work_, values,
                       {lists_[0][chunk * kBlockFloats], lists_[1][chunk * kBlockFloats]}, m, true);
        feed.release();
      }
      if (t_.parts > 1) exchange(row);
      merge();
      if (t_.kind == kLayerNorm && first_chunk_ == 0) moments.add(steps_.tables, 1);
      steps_.invert(steps_.tables.spread, 1);
      for (uint32_t chunk = first_chunk_; chunk < first_chunk_ + own_chunks_; ++chunk) {
        const Matrix m = matrix_of(chunk);
        const LocalTensor<T> slot = feed.take();
        const Floats shifted =
            steps_.shift(work_, as_floats(work_, slot, m.pitch), steps_.tables.center, m);
        const LocalTensor<T> y = outputs.acquire();
        scale(y, work_, shifted, steps_.tables.spread, m, t_.kind, [&](uint32_t i) {
          return as_floats(steps_.squares(), slot[(i + 1) * t_.pitch], m.pitch);
        });
        feed.release();
        order<HardEvent::V_MTE3>();
        store(context_.y[offset_of(row, chunk)], y, m.columns);
        outputs.commit();
      }
    }
    outputs.finish();
  }

 private:
  __aicore__ uint64_t offset_of(uint64_t row, uint32_t chunk) const {
    return row * t_.dims.length + uint64_t{chunk} * t_.pitch;
  }
  __aicore__ Matrix matrix_of(uint32_t chunk) const {
    const uint32_t count = smaller(t_.pitch, t_.dims.length - offset_of(0, chunk));
    return {1, count, AlignUp(count, kPerBlock<T>)};
  }

  __aicore__ void exchange(uint64_t row) const {
    const uint32_t floats = chunks_ * kBlockFloats;
    const uint32_t own = first_chunk_ * kBlockFloats;
    const uint32_t first_list = t_.kind == kRmsNorm ? 1 : 0;
    const GlobalTensor<float> shared =
        bind<float>(context_.workspace, flags_offset_bytes(t_) / sizeof(float))[2 * row * floats];
    order<HardEvent::V_MTE3>();
    for (uint32_t i = first_list; i < 2; ++i)
      DataCopy(shared[i * floats + own], lists_[i][own], own_chunks_ * kBlockFloats);
    sync_cores(context_.workspace + flags_offset_bytes(t_), t_.areas[kSync]);
    for (uint32_t i = first_list; i < 2; ++i) DataCopy(lists_[i], shared[i * floats], floats);
    order<HardEvent::MTE2_V>();
  }

  // A list holds each entry eight times, so it is reduced as one row of eight times the weight.
  __aicore__ void merge() {
    const uint32_t floats = chunks_ * kBlockFloats;
    const Matrix all{1, floats, floats};
    const Floats centers = lists_[0], spreads = lists_[1], weights = lists_[2];
    const Statistics& row = steps_.tables;
    if (t_.kind == kSoftmax) {
      steps_.reduce<RowOp::kMax>(row.center, centers, all);
      Mul(spreads, spreads, steps_.shift(centers, centers, row.center, all), floats);
    } else if (t_.kind == kLayerNorm) {
      weigh(weights, centers);
      steps_.reduce<RowOp::kAdd>(row.center, weights, all);
      steps_.divide(row.center, 1, kBlockFloats * context_.length());
      steps_.shift(centers, centers, row.center, all);
      Mul(centers, centers, centers, floats);
      weigh(weights, centers);
      Add(spreads, spreads, weights, floats);
    }
    barrier();
    steps_.reduce<RowOp::kAdd>(row.spread, spreads, all);
    Muls(row.spread, row.spread, 1.0F / kBlockFloats, kBlockFloats);
    barrier();
  }

  // By the elements of each chunk.
  __aicore__ void weigh(const Floats& to, const Floats& from) const {
    const uint32_t last = (chunks_ - 1) * kBlockFloats;
    barrier();
    if (last != 0) Muls(to, from, static_cast<float>(static_cast<int32_t>(t_.pitch)), last);
    Muls(to[last], from[last],
         static_cast<float>(static_cast<int32_t>(matrix_of(chunks_ - 1).columns)), kBlockFloats);
    barrier();
  }

  const Context<T>& context_;
  const Tiling& t_;
  uint32_t chunks_;
  uint32_t first_chunk_;
  uint32_t own_chunks_;
  Slots<float> lists_;
  Floats work_;
  Steps steps_;
};

}  // namespace tiletune::rows
