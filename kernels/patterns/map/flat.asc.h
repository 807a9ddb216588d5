// The tensors of an element-wise kernel, and its plainest loop: load a tile of each input, compute,
// store a tile of each output.
#pragma once

#include "kernels/ops/common/rings.asc.h"

namespace tiletune::asc {

using Bytes = LocalTensor<uint8_t>;

// A tensor in global memory, and the place of its tile within a slot of UB. Copies need only the
// size of an element, so one kernel serves every mix of types.
struct Port {
  GM_ADDR address;
  uint64_t elements;
  uint32_t element_bytes;
  uint32_t bypassed = 0;  // see Source
  uint32_t at_bytes = 0;

  template <class T>
  __aicore__ LocalTensor<T> within(const Bytes& slot) const {
    return slot[at_bytes].ReinterpretCast<T>();
  }
  __aicore__ void load_tile(const Bytes& slot, uint64_t first, Rows rows, uint32_t turn) const {
    element_bytes == 2 ? load(within<uint16_t>(slot), source<uint16_t>(turn)[first], rows)
                       : load(within<uint32_t>(slot), source<uint32_t>(turn)[first], rows);
  }
  __aicore__ void store_tile(const Bytes& slot, uint64_t first, Rows rows) const {
    element_bytes == 2
        ? store(bind<uint16_t>(address, elements)[first], within<uint16_t>(slot), rows)
        : store(bind<uint32_t>(address, elements)[first], within<uint32_t>(slot), rows);
  }
  template <class T>
  __aicore__ Bounded<T> source(uint32_t turn) const {
    return Source<T>(bind<T>(address, elements), bypassed).for_tile(turn);
  }
};

// All inputs, or all outputs. Each slot holds their tiles one after the other.
struct Ports {
  static constexpr uint32_t kMost = 6;

  Slots<uint8_t> slots;
  uint32_t count = 0;
  uint32_t used_bytes = 0;
  Port all[kMost] = {};

  __aicore__ void add(Port port, uint32_t tile_elements) {
    port.at_bytes = used_bytes;
    used_bytes += tile_elements * port.element_bytes;
    all[count++] = port;
  }
};

// Calls compute(output slot, input slot, count) for each tile of this core's share.
template <class Compute>
__aicore__ inline void run_flat(const Ports& inputs, const Ports& outputs, const Deal& deal,
                                uint32_t tile, uint32_t narrowest_bytes, Compute compute) {
  const uint64_t end = end_item(deal, GetBlockIdx());
  const auto piece_at = [&](uint64_t at) __aicore__ {
    const uint32_t count = narrowest_bytes == 2 ? next_piece<uint16_t>(end - at, tile)
                                                : next_piece<uint32_t>(end - at, tile);
    return Rows{1, count, count};
  };
  LoadRing<uint8_t> loads(inputs.slots);
  StoreRing<uint8_t> stores(outputs.slots);
  uint64_t next = first_item(deal, GetBlockIdx());
  uint32_t loaded = 0;
  for (uint64_t at = next; at < end; at += piece_at(at).length) {
    for (; next < end && loads.has_room(); next += piece_at(next).length, ++loaded) {
      const Bytes slot = loads.begin_load();
      for (uint32_t i = 0; i < inputs.count; ++i)
        inputs.all[i].load_tile(slot, next, piece_at(next), loaded);
      loads.end_load();
    }
    const Bytes slot = loads.take();
    const Bytes results = stores.acquire();
    compute(results, slot, piece_at(at).length);
    loads.release();
    order<HardEvent::V_MTE3>();
    for (uint32_t i = 0; i < outputs.count; ++i)
      outputs.all[i].store_tile(results, at, piece_at(at));
    stores.commit();
  }
  stores.finish();
}

}  // namespace tiletune::asc
