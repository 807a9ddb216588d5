// What every kernel of the row ops starts from, and the loads of tiles of whole rows.
#pragma once

#include "kernels/ops/common/library.asc.h"
#include "kernels/ops/common/row_sums.asc.h"
#include "kernels/patterns/rows/row_results.asc.h"
#include "planner/patterns/rows/rows_tiling.h"

namespace tiletune::rows {

using namespace asc;

// Those that the op has, in this order: x, the parameters, y, the results, the workspace.
struct Arguments {
  GM_ADDR at[7];
};

template <class T>
struct Context {
  __aicore__ Context(const Arguments& arguments, const Tiling& tiling)
      : tiling(tiling),
        dims(tiling.dims),
        needs(tiling.needs),
        first(first_item(tiling.deal, GetBlockIdx())),
        end(end_item(tiling.deal, GetBlockIdx())) {
    uint32_t next = 0;
    x = bind<T>(arguments.at[next++], dims.rows * dims.length * dims.inner);
    for (uint32_t i = 0; i < needs.parameters; ++i)
      parameters[i] = bind<T>(arguments.at[next++], dims.length);
    if (needs.applies != 0) y = bind<T>(arguments.at[next++], x.GetSize());
    for (uint32_t i = 0; i < needs.results; ++i)
      results[i] = bind<T>(arguments.at[next++], dims.rows * dims.inner);
    workspace = arguments.at[next];
  }

  template <class U = float>
  __aicore__ LocalTensor<U> area(AreaId id) const {
    return in_ub<U>(tiling.areas[id]);
  }
  __aicore__ Slots<T> input_slots() const { return Slots<T>(area<T>(kInput), tiling.input_slots); }
  __aicore__ Slots<T> output_slots(AreaId id = kOutput) const {
    return Slots<T>(area<T>(id), tiling.output_slots);
  }
  // An equal part of `room` for each result.
  template <class U>
  __aicore__ Slots<U> by_result(const LocalTensor<U>& room) const {
    return Slots<U>(room, larger(needs.results, 1));
  }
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

  // Of a tile on its way in or out.
  __aicore__ Rows travelling(uint32_t rows) const {
    return {rows, static_cast<uint32_t>(dims.length), static_cast<uint32_t>(slot_pitch(tiling))};
  }

  // Of the tile that starts at `row`. The vendor's call has its sums stored at once.
  __aicore__ uint32_t rows_from(uint64_t row) const {
    if (needs.applies == 0 && tiling.schedule == kApi)
      return next_piece<T>(end - row, tiling.tile_rows);
    return smaller(tiling.tile_rows, end - row);
  }

  __aicore__ void load_parameters() const {
    for (uint32_t i = 0; i < needs.parameters; ++i) load(parameter(i), parameters[i], dims.length);
    if (needs.parameters != 0) order<HardEvent::MTE2_V>();
  }

  // Loads the tiles of the core's rows, ahead of their use.
  __aicore__ auto feed_of_rows() const {
    return Prefetch(input_slots(), div_up(end - first, tiling.tile_rows),
                    [this, row = first, source = Source<T>(x, tiling.bypass)](
                        const LocalTensor<T>& slot, uint64_t tile) __aicore__ mutable {
                      load(slot, source.for_tile(tile)[row * dims.length],
                           travelling(rows_from(row)));
                      row += rows_from(row);
                    });
  }

  const Tiling& tiling;
  const Dims& dims;
  const Needs& needs;
  uint64_t first, end;  // of this core's items
  Bounded<T> x, y, parameters[2], results[2];
  GM_ADDR workspace;
};

// Some rows and their outputs, all in UB.
template <class T>
struct RowsInUb {
  const Context<T>& context;
  LocalTensor<T> y, x;
  Slots<T> results;
  uint32_t rows;
};

}  // namespace tiletune::rows
