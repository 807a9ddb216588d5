// What every kernel of the row ops starts from, and the loop over tiles of whole rows.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/row_sums.asc.h"
#include "planner/rows/rows_tiling.h"

namespace tiletune::rows {

using namespace asc;

// Those that an op lacks are null.
struct Arguments {
  GM_ADDR x;
  GM_ADDR gamma;
  GM_ADDR beta;
  GM_ADDR y;
  GM_ADDR mean;
  GM_ADDR variance;
  GM_ADDR workspace;
};

template <class T>
struct Context {
  __aicore__ Context(const Arguments& at, const Tiling& tiling)
      : tiling(tiling),
        dims(tiling.dims),
        x(bind<T>(at.x, dims.rows * dims.length * dims.inner)),
        y(bind<T>(at.y, x.GetSize())),
        parameters{bind<T>(at.gamma, dims.length), bind<T>(at.beta, dims.length)},
        moments{bind<T>(at.mean, dims.rows), bind<T>(at.variance, dims.rows)},
        workspace(at.workspace),
        first(first_item(tiling.deal, GetBlockIdx())),
        end(end_item(tiling.deal, GetBlockIdx())) {}

  template <class U = float>
  __aicore__ LocalTensor<U> area(AreaId id) const {
    return in_ub<U>(tiling.areas[id]);
  }
  __aicore__ Slots<T> input_slots() const { return Slots<T>(area<T>(kInput), tiling.input_slots); }
  __aicore__ Slots<T> output_slots() const {
    return Slots<T>(area<T>(kOutput), tiling.output_slots);
  }
  // 0 for gamma, 1 for beta.
  __aicore__ LocalTensor<T> parameter(uint32_t which) const {
    return area<T>(kParameters)[which * tiling.pitch];
  }
  __aicore__ Rows padded(uint32_t rows) const {
    return {rows, static_cast<uint32_t>(dims.length), tiling.pitch};
  }
  __aicore__ Matrix matrix(uint32_t rows) const {
    return {rows, static_cast<uint32_t>(dims.length), tiling.pitch};
  }
  __aicore__ float length() const { return static_cast<float>(static_cast<int64_t>(dims.length)); }

  __aicore__ void load_parameters() const {
    for (uint32_t i = 0; i < parameters_of(tiling.kind); ++i)
      load(parameter(i), parameters[i], dims.length);
    if (tiling.kind != kSoftmax) order<HardEvent::MTE2_V>();
  }

  const Tiling& tiling;
  const Dims& dims;
  GlobalTensor<T> x, y;
  GlobalTensor<T> parameters[2];  // gamma, beta
  GlobalTensor<T> moments[2];     // mean, variance
  GM_ADDR workspace;
  uint64_t first, end;  // of this core's items
};

// Loads the tiles of the core's rows, ahead of their use.
template <class T>
__aicore__ inline auto feed_of_rows(const Context<T>& context) {
  const uint32_t step = context.tiling.tile_rows;
  return Prefetch(context.input_slots(), div_up(context.end - context.first, step),
                  [&context, step, x = Source<T>(context.x, context.tiling.bypass)](
                      const LocalTensor<T>& slot, uint64_t tile) {
                    const uint64_t row = context.first + tile * step;
                    load(slot, x.for_tile(tile)[row * context.dims.length],
                         context.padded(smaller(step, context.end - row)));
                  });
}

}  // namespace tiletune::rows
