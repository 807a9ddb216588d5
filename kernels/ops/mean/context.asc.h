// What every Mean kernel starts from.
#pragma once

#include "kernels/ops/common/row_results.asc.h"
#include "kernels/ops/common/row_sums.asc.h"
#include "planner/mean/mean_tiling.h"

namespace tiletune::mean {

using namespace asc;

template <class T>
struct Context {
  __aicore__ Context(GM_ADDR input, GM_ADDR output, GM_ADDR scratch, const Tiling& tiling)
      : tiling(tiling),
        dims(tiling.dims),
        x(bind<T>(input, dims.rows * dims.length * dims.inner)),
        y(bind<T>(output, dims.rows * dims.inner)),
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
  __aicore__ RowResults<T> results(uint64_t first_row, uint64_t end_row, float factor) const {
    return RowResults<T>(area(kSums), StoreRing<T>(output_slots()),
                         {y[first_row], end_row - first_row, tiling.flush_rows, factor});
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
