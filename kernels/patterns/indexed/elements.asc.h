// Gathers single elements by the vector pipe, from slabs of the table that lie whole in UB.
#pragma once

#include "kernels/patterns/indexed/offsets.asc.h"
#include "kernels/patterns/indexed/traffic.asc.h"

namespace tiletune::moves {

// From indices to the offsets of their elements in UB.
class Addresses {
 public:
  __aicore__ explicit Addresses(const Tiling& t) : t_(t), d_(t.dims) {
    const uint32_t picks = picks_of(d_), slabs = t.tile_rows / picks;
    const int32_t index_bytes = d_.from.index_bytes;
    const int32_t list_bytes = shares_indices(d_) ? 0 : picks * index_bytes;
    const int32_t table_bytes = shares_table(d_) ? 0 : slab_bytes(d_);
    write_ramp(tensor(kOfIndices), {slabs, picks, list_bytes, index_bytes});
    write_ramp(tensor(kOfSlabs), {slabs, picks, table_bytes, 0});
  }

  __aicore__ Integers offsets() const { return tensor(kOfElements); }

  // Of an i64 it takes the low half. An index outside the table becomes the nearest inside.
  __aicore__ void work_out(const Bytes& indices, uint32_t count) const {
    const Integers all = offsets(), wrap = tensor(kWraps);
    const int32_t rows = d_.from.table_rows;
    gather_lanes(all, indices.ReinterpretCast<int32_t>(), tensor(kOfIndices), count);
    barrier();
    Mins(wrap, all, 0, count);
    barrier();
    Maxs(wrap, wrap, -1, count);
    barrier();
    Muls(wrap, wrap, -rows, count);
    barrier();
    Add(all, all, wrap, count);
    barrier();
    Maxs(all, all, 0, count);
    barrier();
    Mins(all, all, rows - 1, count);
    barrier();
    Muls(all, all, static_cast<int32_t>(d_.element_bytes), count);
    barrier();
    Add(all, all, tensor(kOfSlabs), count);
    barrier();
  }

 private:
  __aicore__ Integers tensor(OffsetsId id) const {
    return in_ub<int32_t>(t_.areas[kOffsets])[id * AlignUp(t_.tile_rows, kBlockFloats)];
  }

  const Tiling& t_;
  const Dims& d_;
};

// As words, since v300 has no DataCopyPad for 64 bits.
__aicore__ inline void load_indices(const Bytes& to, GM_ADDR list, const Dims& d, uint64_t first,
                                    uint32_t count) {
  const uint32_t words = d.from.index_bytes / sizeof(uint32_t);
  load(to.ReinterpretCast<uint32_t>(), bind<uint32_t>(list, words * d.indices)[words * first],
       words * count);
}

template <class Lane>
__aicore__ inline void gather_in_ub(const Tensors& tensors, const Traffic& traffic,
                                    const Tiling& t) {
  const Dims& d = t.dims;
  const Bytes shared = in_ub<uint8_t>(t.areas[kTable]);
  const auto table_in = [&](const Bytes& slot) __aicore__ {
    return (shares_table(d) ? shared : slot).ReinterpretCast<Lane>();
  };
  const auto indices_in = [&](const Bytes& slot) __aicore__ {
    return shares_indices(d) ? shared : slot[tile_slabs_bytes(t)];
  };
  const auto load_step = [&](const Bytes& slot, uint64_t step) __aicore__ {
    const Spot spot = traffic.spot(step);
    if (step == 0 || !shares_table(d)) {
      const uint32_t slabs = shares_table(d) ? 1 : spot.rows / d.slab_moves;
      load(table_in(slot), traffic.source<Lane>(spot.row / d.slab_moves * d.from.table_rows),
           slabs * d.from.table_rows);
    }
    if (step != 0 && shares_indices(d)) return;
    load_indices(indices_in(slot), tensors.from_indices, d, spot.row % d.indices,
                 smaller(spot.rows, d.indices));
  };
  Prefetch<uint8_t, decltype(load_step)> tiles(tile_slots(t), traffic.steps(), load_step);
  const Addresses addresses(t);
  StoreRing<uint8_t> results(result_slots(t));
  for (uint32_t step = 0; step < traffic.steps(); ++step) {
    const Spot spot = traffic.spot(step);
    const Bytes slot = tiles.take();
    if (step == 0 || !shares_indices(d)) addresses.work_out(indices_in(slot), spot.rows);
    const Bytes result = results.acquire();
    gather_lanes(result.ReinterpretCast<Lane>(), table_in(slot), addresses.offsets(), spot.rows);
    barrier();
    tiles.release();
    order<HardEvent::V_MTE3>();
    traffic.store_rows(result, spot, spot.bytes);
    results.commit();
  }
  results.finish();
}

}  // namespace tiletune::moves
