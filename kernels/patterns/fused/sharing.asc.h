// What the cores of a fused kernel pass to each other through the workspace.
#pragma once

#include "kernels/ops/common/row_sums.asc.h"
#include "kernels/patterns/fused/casts.asc.h"

namespace tiletune::fused {

// One row of floats from each core.
struct SharedRows {
  uint64_t first;  // in the workspace
  uint64_t pitch;
};

__aicore__ inline void publish(const Scene& scene, SharedRows rows, const Floats& own,
                               uint32_t lanes) {
  order<HardEvent::V_MTE3>();
  DataCopy(bind<float>(scene.workspace,
                       flags_offset_lanes(scene.t))[rows.first + GetBlockIdx() * rows.pitch],
           own, lanes);
}

__aicore__ inline void await_all(const Scene& scene) {
  PipeBarrier<PIPE_ALL>();
  sync_cores(scene.workspace + 4 * flags_offset_lanes(scene.t), scene.t.areas[kSync]);
}

// Combines `count` rows, as many at a time as the first tile holds. A barrier follows.
template <RowOp kOp>
__aicore__ inline void gather(const Scene& scene, const Floats& to, SharedRows rows, uint32_t count,
                              uint32_t lanes) {
  const Floats room = in_ub<float>(scene.t.areas[kTiles]);
  const Bounded<float> shared = bind<float>(scene.workspace, flags_offset_lanes(scene.t));
  const uint32_t at_once = larger(tile_elements(scene.t) / lanes, 1);
  for (uint32_t row = 0; row < count; row += at_once) {
    const uint32_t taken = least(at_once, count - row);
    order<HardEvent::V_MTE2>();
    load(room, shared[rows.first + row * rows.pitch],
         Rows{taken, lanes, lanes, rows.pitch - lanes});
    order<HardEvent::MTE2_V>();
    fold_down<kOp>(to, row == 0, room, {taken, lanes, lanes}, room);
  }
}

// Makes each core's statistic that of whole groups. After the last pass only one core needs it.
template <RowOp kOp>
__aicore__ inline void merge_parts(const Scene& scene, const Floats& own, uint32_t lanes,
                                   uint32_t reduction, bool is_last) {
  const Tiling& t = scene.t;
  const SharedRows rows{reduction * t.deal.cores * merged_lanes(t), merged_lanes(t)};
  const uint64_t part = scene.item % t.parts;
  publish(scene, rows, own, lanes);
  await_all(scene);
  if (part == 0 || !is_last)
    gather<kOp>(scene, own, {rows.first + (scene.item - part) * rows.pitch, rows.pitch}, t.parts,
                lanes);
}

// What a core has added up for each position, a row of a tile for each chunk.
__aicore__ inline Floats totals_of(const Tiling& t, uint32_t total) {
  return in_ub<float>(t.areas[kTotals])[total * total_lanes(t)];
}
__aicore__ inline SharedRows shared_totals(const Tiling& t, uint32_t total) {
  const uint64_t pitch = align_up(total_lanes(t), kSharedLanes);
  return {totals_offset_lanes(t) + total * t.deal.cores * pitch, pitch};
}

__aicore__ inline void publish_totals(const Scene& scene) {
  if (scene.t.form.totals == 0 || scene.t.deal.cores == 1) return;
  for (uint32_t total = 0; total < scene.t.form.totals; ++total)
    publish(scene, shared_totals(scene.t, total), totals_of(scene.t, total), total_lanes(scene.t));
  await_all(scene);
}

// The cores take pieces of the positions in turn. On v200 a piece is a whole chunk, so that none is
// less than a block, and one core takes all if they are.
template <class T>
__aicore__ inline void store_total(const Scene& scene, uint32_t total, uint32_t port) {
  const Tiling& t = scene.t;
  const uint32_t piece =
      pads_copies() && t.deal.cores > 1 ? smaller(t.pitch, kSharedLanes) : t.pitch;
  const uint64_t takers = (t.by_scalars >> port & 1) != 0 ? 1 : t.deal.cores;
  for (uint64_t chunk = 0, turn = 0; chunk < t.chunks; ++chunk) {
    const Spot spot = spot_at(t, 0, chunk);
    for (uint32_t column = 0; column < spot.columns; column += piece) {
      if (turn++ % takers != static_cast<uint64_t>(GetBlockIdx())) continue;
      const uint32_t count = least(piece, spot.columns - column), at = chunk * t.pitch + column;
      const Floats sums = totals_of(t, total)[at];
      const SharedRows rows = shared_totals(t, total);
      if (t.deal.cores > 1)
        gather<RowOp::kAdd>(scene, sums, {rows.first + at, rows.pitch}, t.deal.cores,
                            AlignUp(count, kBlockFloats));
      if constexpr (!kIs<T, float>) narrow(sums.ReinterpretCast<T>(), sums, count);
      order<HardEvent::V_MTE3>();
      scene.traffic.store_tile(sums.ReinterpretCast<uint8_t>(), port,
                               offset_of(t, port, spot) + column, {1, count, count});
    }
  }
}

}  // namespace tiletune::fused
