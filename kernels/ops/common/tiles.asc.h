// The loop of an element-wise kernel: load a tile of each input, compute, store.
#pragma once

#include "kernels/ops/common/rings.asc.h"

namespace tiletune::asc {

template <class T>
struct TileLoop {
  Source<T> first;
  Source<T> second;
  uint32_t inputs_read;  // 0 to 2
  GlobalTensor<T> output;
  Slots<T> input_slots;  // each holds a tile of the first input, then one of the second
  Slots<T> output_slots;
  Deal deal;
  uint32_t tile;

  // compute(result, first, second, count)
  template <class Compute>
  __aicore__ void run(Compute compute) const {
    const uint64_t end = end_item(deal, GetBlockIdx());
    const uint32_t second_at = inputs_read == 2 ? input_slots[0].GetSize() / 2 : 0;
    const auto count_at = [&](uint64_t at) { return next_piece<T>(end - at, tile); };
    LoadRing<T> inputs(input_slots);
    StoreRing<T> outputs(output_slots);
    uint64_t next = first_item(deal, GetBlockIdx());
    uint32_t loaded = 0;
    for (uint64_t at = next; at < end; at += count_at(at)) {
      for (; next < end && inputs.has_room(); next += count_at(next), ++loaded) {
        const LocalTensor<T> slot = inputs.begin_load();
        if (inputs_read != 0) load(slot, first.for_tile(loaded)[next], count_at(next));
        if (inputs_read == 2) load(slot[second_at], second.for_tile(loaded)[next], count_at(next));
        inputs.end_load();
      }
      const LocalTensor<T> slot = inputs.take();
      const LocalTensor<T> result = outputs.acquire();
      compute(result, slot, slot[second_at], count_at(at));
      inputs.release();
      order<HardEvent::V_MTE3>();
      store(output[at], result, count_at(at));
      outputs.commit();
    }
    outputs.finish();
  }
};

}  // namespace tiletune::asc
