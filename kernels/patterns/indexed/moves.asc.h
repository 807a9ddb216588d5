// The kernels that copy, add or combine the rows that indices name.
#pragma once

#include "kernels/patterns/indexed/elements.asc.h"

namespace tiletune::moves {

// The vector pipe has no part in it.
template <class T>
__aicore__ inline void move_directly(const Traffic& traffic, const Tiling& t) {
  const bool loads_by_scalars = !pads_copies() && is_ragged(t.dims);
  const uint32_t steps = traffic.steps();
  for (uint32_t step = 0; step < steps; ++step) {
    const Bytes slot = tile_slots(t)[step];
    const Spot spot = traffic.spot(step);
    if (step >= t.slots) WaitFlag<HardEvent::MTE3_MTE2>(step % t.slots);
    if (loads_by_scalars) order<HardEvent::MTE3_S>();
    traffic.load_tile(slot, spot);
    if (loads_by_scalars) order<HardEvent::S_MTE3>();
    order<HardEvent::MTE2_MTE3>();
    traffic.store_tile<T>(slot, spot);
    if (step + t.slots < steps) SetFlag<HardEvent::MTE3_MTE2>(step % t.slots);
  }
}

// Calls work(tile, spot) for each tile, which the vector pipe may then read.
template <class Work>
__aicore__ inline void for_each_tile(const Traffic& traffic, const Tiling& t, Work work) {
  const auto load_step = [&](const Bytes& slot, uint64_t step)
                             __aicore__ { traffic.load_tile(slot, traffic.spot(step)); };
  Prefetch<uint8_t, decltype(load_step)> tiles(tile_slots(t), traffic.steps(), load_step);
  for (uint32_t step = 0; step < traffic.steps(); ++step) {
    work(tiles.take(), traffic.spot(step));
    tiles.release();
  }
}

// A copy starts each row on a block, and a store of many short bursts is slow.
template <class Lane>
__aicore__ inline void move_packed(const Traffic& traffic, const Tiling& t) {
  const Integers offsets = in_ub<int32_t>(t.areas[kOffsets]);
  const uint32_t lanes = t.dims.row_bytes / sizeof(Lane);
  write_ramp(offsets, {t.tile_rows, lanes, static_cast<int32_t>(t.pitch_bytes), sizeof(Lane)});
  StoreRing<uint8_t> results(result_slots(t));
  for_each_tile(traffic, t, [&](const Bytes& tile, const Spot& spot) __aicore__ {
    const Bytes packed = results.acquire();
    gather_lanes(packed.ReinterpretCast<Lane>(), tile.ReinterpretCast<Lane>(), offsets,
                 spot.rows * lanes);
    order<HardEvent::V_MTE3>();
    traffic.store_rows(packed, spot, spot.bytes);
    results.commit();
  });
  results.finish();
}

__aicore__ inline void move_from_ub(const Traffic& traffic, const Tiling& t) {
  const Bytes table = in_ub<uint8_t>(t.areas[kTable]);
  const uint32_t bytes = t.dims.row_bytes;
  load(table, traffic.source(0),
       Rows{static_cast<uint32_t>(rows_of(t.dims, t.dims.from)), bytes, t.pitch_bytes});
  order<HardEvent::MTE2_MTE3>();
  const uint64_t first = first_item(t.deal, GetBlockIdx());
  traffic.for_each_source(first, end_item(t.deal, GetBlockIdx()) - first,
                          [&](uint32_t i, uint64_t row, bool /*is_inside*/) __aicore__ {
                            store(traffic.target(first + i), table[row * t.pitch_bytes], bytes);
                          });
}

// Each core adds up a table of its own, and so stores each row once.
__aicore__ inline void add_in_ub(const Traffic& traffic, const Tiling& t) {
  const Floats sums = in_ub<float>(t.areas[kTable]);
  const Rows all{static_cast<uint32_t>(t.dims.to.table_rows),
                 static_cast<uint32_t>(t.dims.row_bytes / sizeof(float)),
                 static_cast<uint32_t>(t.pitch_bytes / sizeof(float))};
  Duplicate(sums, 0.0F, all.count * all.pitch);
  for_each_tile(traffic, t, [&](const Bytes& tile, const Spot& spot) __aicore__ {
    const Floats terms = tile.ReinterpretCast<float>();
    traffic.for_each_target(spot.row, spot.rows,
                            [&](uint32_t i, uint64_t row, bool is_inside) __aicore__ {
                              if (!is_inside) return;
                              const Floats sum = sums[row * all.pitch];
                              barrier();
                              Add(sum, sum, terms[i * all.pitch], all.length);
                            });
  });
  order<HardEvent::V_MTE3>();
  store(traffic.target<float>(0), sums, all);
}

template <Key kKey>
__aicore__ inline void copy_rows(const Tensors& tensors, const Tiling& t) {
  begin_kernel();
  const Traffic traffic(tensors, t);
  [[maybe_unused]] const bool is_wide = packing_bytes(t.dims) == sizeof(uint32_t);
  if constexpr (kKey == kDirect) {
    move_directly<uint8_t>(traffic, t);
  } else if constexpr (kKey == kResident) {
    move_from_ub(traffic, t);
  } else if constexpr (kKey == kPacked) {
    is_wide ? move_packed<uint32_t>(traffic, t) : move_packed<uint16_t>(traffic, t);
  } else {
    is_wide ? gather_in_ub<uint32_t>(tensors, traffic, t)
            : gather_in_ub<uint16_t>(tensors, traffic, t);
  }
  end_kernel();
}

template <Key kKey>
__aicore__ inline void add_rows(const Tensors& tensors, const Tiling& t) {
  begin_kernel();
  const Traffic traffic(tensors, t);
  SetAtomicAdd<float>();
  if constexpr (kKey == kDirect) {
    move_directly<float>(traffic, t);
  } else {
    add_in_ub(traffic, t);
  }
  end_kernel();
  SetAtomicNone();
}

template <class T>
__aicore__ inline float as_float(T value) {
  if constexpr (IsSameType<T, half>::value || IsSameType<T, float>::value) {
    return static_cast<float>(value);
  } else {
    return ToFloat(value);
  }
}

// The rows of a tile, each times its weight, in f32. A row that is outside the table counts as 0.
template <class T, class Weight>
__aicore__ inline void add_weighted(const Traffic& traffic, const Tiling& t, GM_ADDR weights,
                                    const LocalTensor<T>& tile, const Spot& spot) {
  const uint32_t terms = t.dims.terms, pitch = t.pitch_bytes / sizeof(T);
  const uint32_t length = AlignUp(spot.bytes, ONE_BLK_SIZE) / sizeof(T);
  const Bounded<Weight> factors = bind<Weight>(weights, move_count(t.dims))[spot.row * terms];
  const Floats sums = in_ub<float>(t.areas[kSums]);
  Duplicate(sums, 0.0F, spot.rows * length);
  [[maybe_unused]] uint32_t turn = 0;
  traffic.for_each_source(spot.row * terms, spot.rows * terms,
                          [&](uint32_t i, uint64_t /*row*/, bool is_inside) __aicore__ {
                            if (!is_inside) return;
                            Floats term = tile[i * pitch].template ReinterpretCast<float>();
                            if constexpr (sizeof(T) == 2) {
                              term = in_ub<float>(t.areas[kTerms])[turn++ % 2 * pitch];
                              widen(term, tile[i * pitch], length);
                            }
                            barrier();
                            Axpy(sums[i / terms * pitch], term, as_float(factors.GetValue(i)),
                                 length);
                          });
  barrier();
}

template <class T, class Weight>
__aicore__ inline void weigh_rows(const Tensors& tensors, const Tiling& t) {
  begin_kernel();
  const Traffic traffic(tensors, t);
  StoreRing<uint8_t> results(result_slots(t));
  for_each_tile(traffic, t, [&](const Bytes& tile, const Spot& spot) __aicore__ {
    add_weighted<T, Weight>(traffic, t, tensors.weights, tile.ReinterpretCast<T>(), spot);
    const Bytes result = results.acquire();
    narrow(result.ReinterpretCast<T>(), in_ub<float>(t.areas[kSums]),
           spot.rows * AlignUp(spot.bytes, ONE_BLK_SIZE) / sizeof(T));
    barrier();
    order<HardEvent::V_MTE3>();
    traffic.store_tile(result, spot);
    results.commit();
  });
  results.finish();
  end_kernel();
}

}  // namespace tiletune::moves
