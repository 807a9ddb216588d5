// Choosing between a tensor and a scalar by a mask that has an integer for each element.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib::tiles {

// U is a type that Cast takes.
template <class T, class U>
struct MaskedChoice {
  LocalTensor<T> y, x;
  T other;
  Rows<U> mask;
  CMPMODE keeps_x;             // of the mask and 0
  bool prefers_halves = true;  // to hold the mask in, where that can be done

  void run(Extent e, const LocalTensor<uint8_t>& temp, uint32_t most_bytes) const {
    require(e.columns <= mask.pitch, "a row of the mask must not be shorter than the source's");
    if (mask.is_dense(e) || e.rows == 1) {
      e = {1, e.rows * e.columns};
    } else {
      require(e.columns % kBlockOf<T> == 0 && mask.pitch % kBlockOf<U> == 0,
              "the rows of the source and of the mask must be multiples of 32 B");
    }
    const uint32_t bytes = least(temp.GetSize(), most_bytes);
    // The flags of a round must lie without gaps, which f16 cannot if a row is half a block of it.
    if constexpr (sizeof(U) < 4) {
      if (prefers_halves && (e.rows == 1 || e.columns % kBlockOf<half> == 0))
        return in_rounds<half>(e, temp, bytes);
    }
    in_rounds<float>(e, temp, bytes);
  }

 private:
  template <class Flag>
  void in_rounds(Extent e, const LocalTensor<uint8_t>& temp, uint32_t bytes) const {
    constexpr bool kCastsTwice = sizeof(Flag) == 4 && sizeof(U) < 4;
    constexpr uint32_t kBytesEach = sizeof(Flag) + (kCastsTwice ? sizeof(half) : 0);
    require_temp(bytes >= 2 * ONE_REPEAT_BYTE_SIZE);
    // Eight flags also need a byte of bits.
    const uint32_t room = whole(8 * (bytes - ONE_BLK_SIZE) / (8 * kBytesEach + 1), kRepeatOf<Flag>);
    const uint32_t pitch = kCastsTwice ? padded(e.columns, kBlockOf<half>) : e.columns;
    const LocalTensor<Flag> flags = as<Flag>(temp);
    const LocalTensor<uint8_t> bits = temp[room * kBytesEach];
    in_tiles(e, pitch, room, [&](Tile tile) {
      const uint32_t count = tile.rows * tile.columns, compared = padded(count, kRepeatOf<Flag>);
      if (count != compared) {
        Duplicate(flags[compared - kRepeatOf<Flag>], Flag(0), kRepeatOf<Flag>);
        barrier();
      }
      if constexpr (kCastsTwice) {
        const Rows<half> halves{as<half>(flags[room]), pitch};
        cast_rows(tile, halves, mask.from(tile.row, tile.column));
        barrier();
        cast_rows(tile, Rows<Flag>{flags, tile.columns}, halves);
      } else {
        cast_rows(tile, Rows<Flag>{flags, tile.columns}, mask.from(tile.row, tile.column));
      }
      barrier();
      CompareScalar(bits, flags, Flag(0), keeps_x, compared);
      barrier();
      const uint32_t first = tile.row * e.columns + tile.column;
      Select(y[first], bits, x[first], other, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      barrier();
    });
  }
};

}  // namespace tiletune::ascendc::lib::tiles
