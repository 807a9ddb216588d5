// Transposes of 16 rows at a time, for types of 16 and 32 bits.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib::squares {

constexpr uint32_t kSide = 16;
constexpr uint32_t kElements = kSide * kSide;

// Sixteen rows, and how many elements each moves on from one repeat to the next.
template <class T>
struct Rows {
  Rows(Local<T> first, uint32_t pitch, uint32_t elements_on = 0) : step(elements_on) {
    for (uint32_t row = 0; row < kSide; ++row) starts[row] = first[row * pitch];
  }

  LocalTensor<T> starts[kSide];
  uint32_t step;
};

// Each repeat turns one block of the source's rows, from column `first`, into rows of `to`.
template <class T>
void turn_blocks(const Rows<T>& to, const Rows<T>& from, uint32_t repeats, uint32_t first = 0) {
  constexpr uint32_t kBlock = ONE_BLK_SIZE / sizeof(T);
  constexpr uint32_t kBlocksInRow = kSide / kBlock;
  require(repeats <= MAX_REPEAT_TIMES, "a row to transpose has at most 255 blocks");
  LocalTensor<T> written[kSide];
  LocalTensor<T> read[kSide];
  for (uint32_t i = 0; i < kSide; ++i) {
    written[i] = to.starts[first + i / kBlocksInRow][i % kBlocksInRow * kBlock];
    read[i] = from.starts[i][first];
  }
  // A lone repeat would start one stride in.
  const auto stride = [=](uint32_t step) {
    return static_cast<uint16_t>(repeats == 1 ? 0 : step / kBlock);
  };
  TransDataTo5HD(written, read,
                 {false, false, static_cast<uint8_t>(repeats), stride(to.step), stride(from.step)});
}

template <class T>
void turn(const Rows<T>& to, const Rows<T>& from, uint32_t squares = 1) {
  for (uint32_t first = 0; first < kSide; first += ONE_BLK_SIZE / sizeof(T)) {
    barrier();
    turn_blocks(to, from, squares, first);
  }
}

}  // namespace tiletune::ascendc::lib::squares
