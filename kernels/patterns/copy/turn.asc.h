// Transposes a tile with TransDataTo5HD, in squares whose side is one block.
#pragma once

#include "kernels/patterns/copy/bursts.asc.h"

namespace tiletune::copying {

// One matrix of a tile. The input's rows become the output's columns.
template <class T>
struct Turning {
  static constexpr uint32_t kSide = kPerBlock<T>;
  // An instruction takes sixteen rows: one square of 16-bit lanes, or two of 32-bit lanes.
  static constexpr uint32_t kAtOnce = NCHW_CONV_ADDR_LIST_SIZE / kSide;

  LocalTensor<T> to;
  LocalTensor<T> from;
  LocalTensor<T> padding;  // a row of the constant, which stands for all rows that were not loaded
  uint32_t loaded_rows;
  uint32_t to_pitch;
  uint32_t from_pitch;

  // So many squares, from the one at this row and column of the input, across or down.
  __aicore__ void squares(uint32_t row, uint32_t column, uint32_t count, bool go_across) const {
    const uint32_t repeats = div_up(count, kAtOnce);
    uint64_t to_rows[NCHW_CONV_ADDR_LIST_SIZE], from_rows[NCHW_CONV_ADDR_LIST_SIZE];
    for (uint32_t square = 0; square < kAtOnce; ++square) {
      for (uint32_t i = 0; i < kSide; ++i) {
        from_rows[square * kSide + i] = row + i < loaded_rows
                                            ? from.GetPhyAddr((row + i) * from_pitch + column)
                                            : padding.GetPhyAddr(column);
        to_rows[i * kAtOnce + square] = to.GetPhyAddr((column + i) * to_pitch + row);
      }
      // The second square takes the later half. Of an odd number, the middle one is done twice.
      (go_across ? column : row) += (count - repeats) * kSide;
    }
    // A lone repeat would start one stride past the addresses. A square's rows are `pitch` blocks.
    const uint16_t to_blocks = repeats == 1 ? 0 : go_across ? to_pitch : 1;
    const uint16_t from_blocks = repeats == 1 ? 0 : go_across ? 1 : from_pitch;
    TransDataTo5HD<T>(to_rows, from_rows,
                      TransDataTo5HDParams(false, false, repeats, to_blocks, from_blocks));
  }

  // The row of padding has no others below it, so then the repeats must go across.
  __aicore__ void matrix(uint32_t rows, uint32_t columns) const {
    constexpr uint32_t kMostSquares = 255 * kAtOnce;
    const bool go_across = loaded_rows < rows || columns >= rows;
    const uint32_t squares_in_line = div_up(go_across ? columns : rows, kSide);
    for (uint32_t line = 0; line < (go_across ? rows : columns); line += kSide) {
      for (uint32_t done = 0; done < squares_in_line; done += kMostSquares) {
        squares(go_across ? line : done * kSide, go_across ? done * kSide : line,
                smaller(squares_in_line - done, kMostSquares), go_across);
      }
    }
  }
};

template <class T>
__aicore__ inline void turn(const Job& job, const LocalTensor<T>& to, const Room& out,
                            const LocalTensor<T>& from, const Sizes& counts) {
  const Room in = input_room(job, job.first_box);
  const uint32_t axis = turned_axis(job);
  const uint32_t loaded_rows =
      is_joined(job) ? part_of(job, job.first_box, counts).of[0] : UINT32_MAX;
  for (Walk walk(counts, all_axes(job) & ~(1U | 1U << axis)); !walk.is_over(); walk.advance()) {
    const Turning<T> turning{to[walk.offset(out.pitches)],
                             from[walk.offset(in.pitches)],
                             from[in.elements],
                             loaded_rows,
                             static_cast<uint32_t>(out.pitches.of[axis]),
                             static_cast<uint32_t>(in.pitches.of[0])};
    turning.matrix(counts.of[0], counts.of[axis]);
  }
}

}  // namespace tiletune::copying
