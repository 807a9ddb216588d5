// The tiles of a core, and the copies between them and the rows that indices name.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/vector_rows.asc.h"
#include "kernels/patterns/indexed/moves_tiling.h"

namespace tiletune::moves {

using namespace asc;
using Bytes = LocalTensor<uint8_t>;

struct Tensors {
  GM_ADDR from[2];  // by lane
  GM_ADDR to[2];
  GM_ADDR from_indices;
  GM_ADDR to_indices;
  GM_ADDR weights;
};

// A tile: the same bytes of some rows.
struct Spot {
  uint32_t lane;
  uint64_t row;
  uint32_t rows;
  uint64_t first_byte;
  uint32_t bytes;
};

__aicore__ inline Slots<uint8_t> tile_slots(const Tiling& t) {
  return {in_ub<uint8_t>(t.areas[kTiles]), t.slots};
}
__aicore__ inline Slots<uint8_t> result_slots(const Tiling& t) {
  return {in_ub<uint8_t>(t.areas[kResults]), kResultSlots};
}

class Traffic {
 public:
  __aicore__ Traffic(const Tensors& tensors, const Tiling& t)
      : tensors_(tensors),
        t_(t),
        d_(t.dims),
        first_(first_item(t.deal, GetBlockIdx())),
        end_(end_item(t.deal, GetBlockIdx())) {}

  __aicore__ uint32_t steps() const { return div_up(end_ - first_, t_.tile_rows) * d_.lanes; }
  __aicore__ Spot spot(uint32_t step) const {
    const uint64_t item = first_ + uint64_t{step} / d_.lanes * t_.tile_rows;
    const uint64_t first_byte = item % t_.pieces * t_.pitch_bytes;
    return {step % d_.lanes, item / t_.pieces,
            static_cast<uint32_t>(smaller(t_.tile_rows, end_ - item)), first_byte,
            static_cast<uint32_t>(smaller(t_.pitch_bytes, d_.row_bytes - first_byte))};
  }

  // Both start at a byte of a row.
  template <class T = uint8_t>
  __aicore__ Bounded<T> source(uint64_t row, uint64_t byte = 0, uint32_t lane = 0) const {
    return bind<T>(tensors_.from[lane], rows_of(d_, d_.from) * d_.row_bytes /
                                            sizeof(T))[(row * d_.row_bytes + byte) / sizeof(T)];
  }
  template <class T = uint8_t>
  __aicore__ Bounded<T> target(uint64_t row, uint64_t byte = 0, uint32_t lane = 0) const {
    const uint64_t rows = d_.to.index_bytes == 0 ? d_.rows : d_.to.table_rows;
    return bind<T>(tensors_.to[lane],
                   rows * d_.row_bytes / sizeof(T))[(row * d_.row_bytes + byte) / sizeof(T)];
  }

  // Both call visit(i, row, is_inside) for so many moves. Where an index is outside the table, the
  // row is some other.
  template <class Visit>
  __aicore__ void for_each_source(uint64_t first, uint32_t count, Visit visit) const {
    look_up(d_.from, tensors_.from_indices, first, count, visit);
  }
  template <class Visit>
  __aicore__ void for_each_target(uint64_t first, uint32_t count, Visit visit) const {
    look_up(d_.to, tensors_.to_indices, first, count, visit);
  }

  __aicore__ void load_tile(const Bytes& slot, const Spot& at) const {
    if (d_.from.index_bytes == 0)
      return load(slot, source(at.row, at.first_byte, at.lane), in_order(at));
    for_each_source(at.row * d_.terms, at.rows * d_.terms,
                    [&](uint32_t i, uint64_t row, bool /*is_inside*/)
                        __aicore__ { load_row(slot[i * t_.pitch_bytes], at, row); });
  }

  // To rows in order. Those in UB are `pitch_bytes` apart.
  __aicore__ void store_rows(const Bytes& data, const Spot& at, uint32_t pitch_bytes) const {
    in_units([&](auto unit) __aicore__ {
      using T = decltype(unit);
      constexpr uint32_t kBytes = sizeof(T);
      store(target<T>(at.row, at.first_byte), data.ReinterpretCast<T>(),
            Rows{at.rows, at.bytes / kBytes, pitch_bytes / kBytes});
    });
  }

  // T is the type that an atomic store adds in.
  template <class T = uint8_t>
  __aicore__ void store_tile(const Bytes& slot, const Spot& at) const {
    if (d_.to.index_bytes == 0) return store_rows(slot, at, in_order(at).pitch);
    for_each_target(at.row, at.rows, [&](uint32_t i, uint64_t row, bool is_inside) __aicore__ {
      if (!is_inside) return;
      store(target<T>(row, at.first_byte, at.lane),
            slot[i * t_.pitch_bytes].template ReinterpretCast<T>(), at.bytes / sizeof(T));
    });
  }

 private:
  // Calls copy(unit). On v200 the scalar unit moves the ends of ragged rows, a unit at a time.
  template <class Copy>
  __aicore__ void in_units(Copy copy) const {
    if (pads_copies() || d_.element_bytes == 1) return copy(uint8_t{0});
    if (d_.element_bytes == 2) return copy(uint16_t{0});
    copy(uint32_t{0});
  }

  __aicore__ void load_row(const Bytes& to, const Spot& at, uint64_t row) const {
    in_units([&](auto unit) __aicore__ {
      using T = decltype(unit);
      load(to.ReinterpretCast<T>(), source<T>(row, at.first_byte, at.lane), at.bytes / sizeof(T));
    });
  }

  __aicore__ Rows in_order(const Spot& at) const {
    return {at.rows, at.bytes, at.rows == 1 ? at.bytes : t_.pitch_bytes};
  }

  // Indices come through the scalar unit's cache, which keeps the load pipe free for the rows. They
  // are read several at a time, so that their waits overlap.
  template <class Visit>
  __aicore__ void look_up(const Side& side, GM_ADDR list, uint64_t first, uint32_t count,
                          Visit visit) const {
    constexpr uint32_t kBatch = 8;
    const Bounded<int32_t> narrow = bind<int32_t>(list, d_.indices);
    const Bounded<int64_t> wide = bind<int64_t>(list, d_.indices);
    uint64_t next = first % d_.indices, in_slab = first % d_.slab_moves, column = first % d_.spread;
    uint64_t slab_row = first / d_.slab_moves * side.table_rows;
    for (uint32_t done = 0; done < count; done += kBatch) {
      const uint32_t size = least(kBatch, count - done);
      int64_t batch[kBatch] = {};
      for (uint32_t i = 0; i < size; ++i) {
        batch[i] =
            side.index_bytes == sizeof(int64_t) ? wide.GetValue(next) : narrow.GetValue(next);
        if (++next == d_.indices) next = 0;
      }
      for (uint32_t i = 0; i < size; ++i) {
        const uint64_t index = batch[i] + (batch[i] < 0 && d_.wraps != 0 ? side.table_rows : 0);
        const bool is_inside = index < side.table_rows;
        visit(done + i, (slab_row + (is_inside ? index : 0)) * d_.spread + column, is_inside);
        if (++column == d_.spread) column = 0;
        if (++in_slab < d_.slab_moves) continue;
        in_slab = 0;
        slab_row += side.table_rows;
      }
    }
  }

  const Tensors& tensors_;
  const Tiling& t_;
  const Dims& d_;
  uint64_t first_;
  uint64_t end_;
};

}  // namespace tiletune::moves
