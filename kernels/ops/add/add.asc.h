// Add's kernels. bf16 is added as f32, and the other types as they are.
#pragma once

#include "kernels/ops/common/row_sums.asc.h"
#include "kernels/ops/common/tiles.asc.h"
#include "planner/add/add_tiling.h"

namespace tiletune::add {

using namespace asc;

template <class T>
constexpr bool kWidens = IsSameType<T, bfloat16_t>::value;

template <class T>
__aicore__ inline void add_flat(GM_ADDR x, GM_ADDR y, GM_ADDR z, const Tiling& t) {
  const uint64_t count = t.dims.extents[0];
  const bool has_scalar = t.dims.has_scalar != 0;
  const TileLoop<T> loop{Source<T>(bind<T>(x, count), t.bypass),
                         Source<T>(bind<T>(y, count), t.bypass),
                         has_scalar ? 1U : 2U,
                         bind<T>(z, count),
                         Slots<T>(in_ub<T>(t.areas[kInput]), t.input_slots),
                         Slots<T>(in_ub<T>(t.areas[kOutput]), t.output_slots),
                         t.deal,
                         t.pitch};
  loop.run([&](const LocalTensor<T>& sum, const LocalTensor<T>& a, const LocalTensor<T>& b,
               uint32_t lanes) {
    if constexpr (kWidens<T>) {
      const Floats wide = as_floats(in_ub<float>(t.areas[kFirst]), a, lanes);
      has_scalar ? Adds(wide, wide, static_cast<float>(static_cast<T>(t.dims.scalar)), lanes)
                 : Add(wide, wide, as_floats(in_ub<float>(t.areas[kSecond]), b, lanes), lanes);
      barrier();
      narrow(sum, wide, lanes);
    } else {
      has_scalar ? Adds(sum, a, static_cast<T>(t.dims.scalar), lanes) : Add(sum, a, b, lanes);
    }
  });
}

// Tiles go down a strip of columns before the next, so that a row which repeats stays in UB.
template <class T>
class Broadcast {
 public:
  __aicore__ Broadcast(GM_ADDR x, GM_ADDR y, GM_ADDR z, const Tiling& t)
      : t_(t),
        d_(t.dims),
        inputs_{Source<T>(bind<T>(x, size_of(0)), d_.repeated[0] == 0 ? t.bypass : 0),
                Source<T>(bind<T>(y, size_of(1)), d_.repeated[1] == 0 ? t.bypass : 0)},
        z_(bind<T>(z, elements_of(d_))) {}

  __aicore__ void run() const {
    const uint64_t first = first_item(t_.deal, GetBlockIdx());
    const uint64_t count = end_item(t_.deal, GetBlockIdx()) - first;
    auto feed = Prefetch(Slots<T>(in_ub<T>(t_.areas[kInput]), t_.input_slots), count,
                         [&](const LocalTensor<T>& slot, uint64_t step) {
                           const Tile tile = tile_at(first + step);
                           for (uint32_t operand = 0; operand < 2; ++operand) {
                             const bool is_there =
                                 is_repeated(d_, operand, 1) && step >= t_.input_slots &&
                                 tile.row >= uint64_t{t_.input_slots} * t_.tile_rows;
                             if (!is_there)
                               load(slot[operand * t_.second_at],
                                    inputs_[operand].for_tile(step)[offset_of(tile, operand)],
                                    rows_of(tile, operand));
                           }
                         });
    StoreRing<T> outputs(Slots<T>(in_ub<T>(t_.areas[kOutput]), t_.output_slots));
    for (uint64_t item = first; item < first + count; ++item) {
      const Tile tile = tile_at(item);
      const LocalTensor<T> slot = feed.take();
      const LocalTensor<T> sum = outputs.acquire();
      compute(sum, slot, tile);
      feed.release();
      order<HardEvent::V_MTE3>();
      store(z_[(tile.slab * d_.extents[1] + tile.row) * d_.extents[0] + tile.column], sum,
            tile.rows);
      outputs.commit();
    }
    outputs.finish();
  }

 private:
  struct Tile {
    uint64_t slab;  // the index over all but the last two axes
    uint64_t row;
    uint64_t column;
    Rows rows;
  };

  __aicore__ uint64_t size_of(uint32_t operand) const {
    uint64_t size = 1;
    for (uint32_t axis = 0; axis < kMostAxes; ++axis)
      size *= is_repeated(d_, operand, axis) ? 1 : d_.extents[axis];
    return size;
  }

  __aicore__ Tile tile_at(uint64_t item) const {
    const uint64_t strip = item / tiles_per_strip(t_);
    const uint64_t row = item % tiles_per_strip(t_) * t_.tile_rows;
    const uint64_t column = strip % strips_of(t_) * t_.pitch;
    const uint32_t width = smaller(t_.pitch, d_.extents[0] - column);
    return {strip / strips_of(t_),
            row,
            column,
            {static_cast<uint32_t>(smaller(t_.tile_rows, d_.extents[1] - row)), width,
             AlignUp(width, kPerBlock<T>), d_.extents[0] - width}};
  }

  __aicore__ uint64_t offset_of(const Tile& tile, uint32_t operand) const {
    uint64_t offset = 0, stride = 1, rest = tile.slab;
    for (uint32_t axis = 0; axis < 2 || rest != 0; ++axis) {
      const uint64_t index = axis == 0   ? tile.column
                             : axis == 1 ? tile.row
                                         : rest % d_.extents[axis];
      if (axis >= 2) rest /= d_.extents[axis];
      if (is_repeated(d_, operand, axis)) continue;
      offset += index * stride;
      stride *= d_.extents[axis];
    }
    return offset;
  }

  __aicore__ Rows rows_of(const Tile& tile, uint32_t operand) const {
    if (is_repeated(d_, operand, 0))
      return {1, tile.rows.count, AlignUp(tile.rows.count, kPerBlock<T>)};
    return is_repeated(d_, operand, 1) ? Rows{1, tile.rows.length, tile.rows.pitch} : tile.rows;
  }

  template <class U>
  __aicore__ Operand<U> spread(const LocalTensor<U>& data, const Tile& tile,
                               uint32_t operand) const {
    if (!is_repeated(d_, operand, 0))
      return is_repeated(d_, operand, 1) ? same_for_each_row(data)
                                         : row_by_row(data, tile.rows.pitch);
    const LocalTensor<U> table = in_ub<U>(t_.areas[kTable]);
    make_table(table, data, tile.rows.count);
    barrier();
    return one_for_each_row(table);
  }

  __aicore__ void compute(const LocalTensor<T>& sum, const LocalTensor<T>& slot,
                          const Tile& tile) const {
    const Rows rows = tile.rows;
    if constexpr (kWidens<T>) {
      // An operand that fills the tile is widened where the sum will be.
      const Floats wide = in_ub<float>(t_.areas[kFirst]);
      Floats spare = in_ub<float>(t_.areas[kSecond]);
      Operand<float> operands[2];
      for (uint32_t i = 0; i < 2; ++i) {
        const bool is_whole = !is_repeated(d_, i, 0) && !is_repeated(d_, i, 1);
        const uint32_t count = rows_of(tile, i).count * rows_of(tile, i).pitch;
        operands[i] =
            spread(as_floats(is_whole ? wide : spare, slot[i * t_.second_at], count), tile, i);
        if (!is_whole) spare = spare[count];
      }
      combine<RowOp::kAdd>(wide, operands[0], operands[1], rows.count, rows.pitch);
      barrier();
      narrow(sum, wide, rows.count * rows.pitch);
    } else {
      const Operand<T> first = spread(slot, tile, 0);
      combine<RowOp::kAdd>(sum, first, spread(slot[t_.second_at], tile, 1), rows.count, rows.pitch);
    }
  }

  const Tiling& t_;
  const Dims& d_;
  Source<T> inputs_[2];
  GlobalTensor<T> z_;
};

template <class T>
__aicore__ inline void run_schedule(GM_ADDR x, GM_ADDR y, GM_ADDR z, const Tiling& tiling) {
  TILING_KEY_IS(kFlat) ? add_flat<T>(x, y, z, tiling) : Broadcast<T>(x, y, z, tiling).run();
  ResetMask();
}

}  // namespace tiletune::add
