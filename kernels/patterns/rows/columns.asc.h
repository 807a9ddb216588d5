// Our schedule for a middle axis. A strip that fits one tile is read once, and a longer one once
// for each statistic and once more for the result.
#pragma once

#include "kernels/patterns/rows/tile.asc.h"

namespace tiletune::rows {

template <class Op, class T>
__aicore__ inline void columns(const Context<T>& context) {
  static_assert(Op::kHasCenter || sizeof(T) == 2, "the shifted values must not be x's own slot");
  enum Pass : uint32_t { kCenters, kSpreads, kApply, kPasses };
  constexpr uint32_t kFirst = Op::kHasCenter ? kCenters : kSpreads;
  const Strips<T> strips{context};
  const uint64_t chunks = strip_chunks(context.tiling);
  const bool resident = chunks == 1;
  auto feed = strips.feed(resident ? 1 : kPasses - kFirst);
  StoreRing<T> outputs(context.output_slots());
  Tile tile(context);
  Floats x;
  for (uint64_t item = context.first; item < context.end; ++item) {
    for (uint64_t step = kFirst * chunks; step < kPasses * chunks; ++step) {
      const uint64_t pass = step / chunks, chunk = step % chunks;
      const Rows rows = strips.rows_of(item, chunk);
      tile.m = {rows.count, rows.length, rows.pitch};
      tile.goes_on = chunk != 0;
      if (pass == kFirst || !resident) x = as_floats(tile.work, feed.take(), tile.count());
      if (pass == kCenters) Op::find_center(tile, tile.tables.center, x);
      if (pass == kSpreads || !resident) {
        if (pass != kCenters) x = Op::shift(tile, tile.work, x, tile.tables.center);
        feed.release();
      }
      if (pass == kSpreads)
        tile.reduce<RowOp::kAdd>(tile.tables.spread, Op::terms(tile, tile.spare, x));
      if (pass != kApply) continue;
      if (chunk == 0) Op::finish(tile, tile.tables);
      const LocalTensor<T> y = outputs.acquire();
      write_y<Op>(tile, y, x, nullptr);
      order<HardEvent::V_MTE3>();
      store(context.y[strips.offset_of(item, chunk)], y, rows);
      outputs.commit();
    }
  }
  outputs.finish();
}

}  // namespace tiletune::rows
