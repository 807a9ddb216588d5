// The loop of a kernel that reduces over a middle axis. Each column is a lane of its own, so rows
// are combined element by element.
#pragma once

#include "kernels/patterns/rows/context.asc.h"

namespace tiletune::rows {

// Where the tiles of a core's strips lie.
template <class T>
struct Strips {
  const Context<T>& context;

  // Of the strip's first column, among the results.
  __aicore__ uint64_t result_of(uint64_t item) const {
    const uint64_t strips = strips_of(context.tiling);
    return item / strips * context.dims.inner + item % strips * context.tiling.pitch;
  }
  __aicore__ uint64_t offset_of(uint64_t item, uint64_t chunk) const {
    const Dims& d = context.dims;
    const uint64_t column = result_of(item) % d.inner;
    return (result_of(item) - column) * d.length + chunk * context.tiling.tile_rows * d.inner +
           column;
  }
  __aicore__ Rows rows_of(uint64_t item, uint64_t chunk) const {
    const Tiling& t = context.tiling;
    const uint32_t width = smaller(t.pitch, t.dims.inner - result_of(item) % t.dims.inner);
    const uint32_t lines = smaller(t.tile_rows, t.dims.length - chunk * t.tile_rows);
    return {lines, width, AlignUp(width, kPerBlock<T>), t.dims.inner - width};
  }

  // Loads every strip's tiles `passes` times over.
  __aicore__ auto feed(uint32_t passes) const {
    const uint64_t chunks = strip_chunks(context.tiling);
    return Prefetch(context.input_slots(), (context.end - context.first) * passes * chunks,
                    [this, passes, chunks](const LocalTensor<T>& slot, uint64_t step) __aicore__ {
                      const uint64_t item = context.first + step / (passes * chunks);
                      load(slot, context.x[offset_of(item, step % chunks)],
                           rows_of(item, step % chunks));
                    });
  }
};

}  // namespace tiletune::rows
