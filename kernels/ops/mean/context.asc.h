// What every Mean kernel starts from, and the way its results leave.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/row_sums.asc.h"
#include "planner/mean/mean_tiling.h"

namespace tiletune::mean {

using namespace asc;

template <class T>
struct Context {
  __aicore__ Context(GM_ADDR input, GM_ADDR output, GM_ADDR scratch, const Tiling& tiling)
      : tiling(tiling),
        dims(tiling.dims),
        x(bind<T>(input, dims.rows * dims.length)),
        y(bind<T>(output, dims.rows)),
        workspace(scratch),
        first(first_item(tiling.deal, GetBlockIdx())),
        end(end_item(tiling.deal, GetBlockIdx())) {}

  template <class U = float>
  __aicore__ LocalTensor<U> area(AreaId id) const {
    return in_ub<U>(tiling.areas[id]);
  }
  __aicore__ Slots<T> input_slots() const { return Slots<T>(area<T>(kInput), tiling.input_slots); }
  __aicore__ Slots<T> output_slots() const { return Slots<T>(area<T>(kOutput), 2); }
  __aicore__ float reciprocal() const {
    return 1.0F / static_cast<float>(static_cast<int64_t>(dims.length));
  }
  __aicore__ Rows padded(uint32_t rows) const {
    return {rows, static_cast<uint32_t>(dims.length), static_cast<uint32_t>(padded_length(dims))};
  }

  const Tiling& tiling;
  const Dims& dims;
  GlobalTensor<T> x, y;
  GM_ADDR workspace;
  uint64_t first, end;  // of this core's items
};

// Scales f32 sums, which it may overwrite, and gives them the output's type.
template <class T>
__aicore__ inline void scale_to(const LocalTensor<T>& to, const Floats& sums, float factor,
                                uint32_t count) {
  barrier();
  if constexpr (IsSameType<T, float>::value) {
    Muls(to, sums, factor, count);
  } else {
    Muls(sums, sums, factor, count);
    barrier();
    narrow(to, sums, count);
  }
}

// Collects the sums of consecutive rows, and stores them whole blocks at a time.
template <class T>
class Results {
 public:
  __aicore__ Results(const Context<T>& context, uint64_t first_row, uint64_t end_row, float factor)
      : sums(context.area(kSums)),
        context_(context),
        outputs_(context.output_slots()),
        row_(first_row),
        end_(end_row),
        factor_(factor) {}

  // Where in `sums` the next ones go.
  __aicore__ uint32_t held() const { return held_; }

  __aicore__ void commit(uint32_t rows) {
    held_ += rows;
    const uint64_t left = end_ - row_ - held_;
    if (left != 0 && (held_ < context_.tiling.flush_rows || left < kPerBlock<T>)) return;
    const LocalTensor<T> leaving = outputs_.acquire();
    scale_to(leaving, sums, factor_, held_);
    order<HardEvent::V_MTE3>();
    store(context_.y[row_], leaving, held_);
    outputs_.commit();
    row_ += held_;
    held_ = 0;
    if (left == 0) outputs_.finish();
  }

  const Floats sums;

 private:
  const Context<T>& context_;
  StoreRing<T> outputs_;
  uint64_t row_;
  uint64_t end_;
  float factor_;
  uint32_t held_ = 0;
};

// Hands out the tiles of a core's rows, or of its parts of rows, with their loads running ahead.
template <class T>
class TileFeed {
 public:
  __aicore__ explicit TileFeed(const Context<T>& context)
      : context_(context), inputs_(context.input_slots()), item_(context.first) {
    load_ahead();
  }

  __aicore__ uint64_t elements_of(uint64_t item) const {
    const Tiling& t = context_.tiling;
    return smaller(t.part_elements, t.dims.length - item % t.parts * t.part_elements);
  }
  __aicore__ uint32_t count_at(uint64_t item, uint64_t offset) const {
    return smaller(context_.tiling.tile_elements, elements_of(item) - offset);
  }

  __aicore__ LocalTensor<T> take() { return inputs_.take(); }
  __aicore__ void release() {
    inputs_.release();
    load_ahead();
  }

 private:
  __aicore__ void load_ahead() {
    const Tiling& t = context_.tiling;
    while (item_ < context_.end && inputs_.has_room()) {
      const uint64_t start = item_ / t.parts * t.dims.length + item_ % t.parts * t.part_elements;
      load(inputs_.begin_load(), context_.x[start + offset_], count_at(item_, offset_));
      inputs_.end_load();
      offset_ += t.tile_elements;
      if (offset_ < elements_of(item_)) continue;
      offset_ = 0;
      ++item_;
    }
  }

  const Context<T>& context_;
  LoadRing<T> inputs_;
  uint64_t item_;
  uint64_t offset_ = 0;
};

}  // namespace tiletune::mean
