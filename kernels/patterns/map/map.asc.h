// The kernel of every element-wise op: the choice of a schedule, and the one for broadcasts.
#pragma once

#include "kernels/patterns/map/fused.asc.h"

namespace tiletune::map {

struct Tile {
  uint64_t slab;  // the index over all but the last two axes
  uint64_t row;
  uint64_t column;
  Rows rows;
};

// Tiles go down a strip of columns before the next, so that a row which repeats stays in UB.
__aicore__ inline Tile tile_at(const Tiling& t, uint64_t item, uint32_t block) {
  const uint64_t strip = item / tiles_per_strip(t);
  const uint64_t row = item % tiles_per_strip(t) * t.tile_rows;
  const uint64_t column = strip % strips_of(t) * t.pitch;
  const uint32_t width = smaller(t.pitch, t.dims.extents[0] - column);
  const uint32_t height = smaller(t.tile_rows, t.dims.extents[1] - row);
  return {strip / strips_of(t),
          row,
          column,
          {height, width, AlignUp(width, block), t.dims.extents[0] - width}};
}

__aicore__ inline uint64_t offset_of(const Dims& d, uint32_t input, const Tile& tile) {
  uint64_t offset = 0, stride = 1, rest = tile.slab;
  for (uint32_t axis = 0; axis < 2 || rest != 0; ++axis) {
    const uint64_t index = axis == 0 ? tile.column : axis == 1 ? tile.row : rest % d.extents[axis];
    if (axis >= 2) rest /= d.extents[axis];
    if (is_repeated(d, input, axis)) continue;
    offset += index * stride;
    stride *= d.extents[axis];
  }
  return offset;
}

// Calls compute(output slot, input slot, rows) for each tile of this core's share.
template <class Compute>
__aicore__ inline void run_broadcast(const Ports& inputs, const Ports& outputs, const Tiling& t,
                                     Compute& compute) {
  const Dims& d = t.dims;
  const uint32_t block = kBlockBytes / narrowest_bytes(d, t.form);
  const uint64_t first = first_item(t.deal, GetBlockIdx());
  const uint64_t count = end_item(t.deal, GetBlockIdx()) - first;
  auto loads = Prefetch(inputs.slots, count, [&](const Bytes& slot, uint64_t step) __aicore__ {
    const Tile tile = tile_at(t, first + step, block);
    const bool held_this_strip =
        step >= t.input_slots && tile.row >= uint64_t{t.input_slots} * t.tile_rows;
    for (uint32_t i = 0; i < inputs.count; ++i) {
      if (held_this_strip && is_repeated(d, i, 1)) continue;
      inputs.all[i].load_tile(slot, offset_of(d, i, tile), rows_of(d, i, tile.rows), step);
    }
  });
  StoreRing<uint8_t> stores(outputs.slots);
  for (uint64_t item = first; item < first + count; ++item) {
    const Tile tile = tile_at(t, item, block);
    const Bytes slot = loads.take();
    const Bytes results = stores.acquire();
    compute(results, slot, tile.rows);
    loads.release();
    order<HardEvent::V_MTE3>();
    const uint64_t at = (tile.slab * d.extents[1] + tile.row) * d.extents[0] + tile.column;
    for (uint32_t i = 0; i < outputs.count; ++i) outputs.all[i].store_tile(results, at, tile.rows);
    stores.commit();
  }
  stores.finish();
}

template <class Work>
__aicore__ inline void run_tiles(const Ports& inputs, const Ports& outputs, const Tiling& t,
                                 Schedule schedule, Work work) {
  if (schedule != kFlat) return run_broadcast(inputs, outputs, t, work);
  run_flat(inputs, outputs, t.deal, t.pitch, narrowest_bytes(t.dims, t.form),
           [&](const Bytes& results, const Bytes& slot, uint32_t count) __aicore__ {
             work(results, slot, {1, count, count});
           });
}

template <class Formula>
__aicore__ inline void run_formula(const Ports& inputs, const Ports& outputs, const Tiling& t,
                                   Schedule schedule) {
#ifdef TILETUNE_REGISTERS
  if constexpr (kFuses<Formula>) {
    if (t.unroll != 0)
      return run_tiles(inputs, outputs, t, schedule, FusedWork<Formula>(t, inputs));
  }
#endif
  if (working_type(t.dims, t.form) == kF32) {
    run_tiles(inputs, outputs, t, schedule, TileWork<Formula, float>(t, inputs, outputs));
  } else if constexpr (Formula::kIsOneStep) {
    run_tiles(inputs, outputs, t, schedule, TileWork<Formula, half>(t, inputs, outputs));
  }
}

template <class Formula>
__aicore__ inline void run(GM_ADDR const* from, GM_ADDR const* to, const Tiling& t,
                           Schedule schedule) {
  static_assert(kMostInputs <= Ports::kMost && kMostOutputs <= Ports::kMost);
  begin_kernel();
  const Dims& d = t.dims;
  Ports inputs{{in_ub<uint8_t>(t.areas[kInput]), t.input_slots}};
  Ports outputs{{in_ub<uint8_t>(t.areas[kOutput]), t.output_slots}};
  for (uint32_t i = 0; i < input_tensors(d, t.form); ++i) {
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < kMostAxes; ++axis)
      elements *= is_repeated(d, i, axis) ? 1 : d.extents[axis];
    inputs.add({from[i], elements, bytes_of(d.types[i]), d.repeated[i] == 0 ? t.bypass : 0},
               slot_elements(t, i));
  }
  for (uint32_t i = 0; i < Formula::kOutputs; ++i)
    outputs.add({to[i], elements_of(d), bytes_of(output_type(d, t.form, i))}, tile_elements(t));
  run_formula<Formula>(inputs, outputs, t, schedule);
  end_kernel();
}

}  // namespace tiletune::map
