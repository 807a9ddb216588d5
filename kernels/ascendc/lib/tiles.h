// Vector work on a part of a matrix, of any type and pitch, in as few instructions as will do.
#pragma once

#include "kernels/ascendc/lib/matrix.h"

namespace tiletune::ascendc::lib::tiles {

using matrix::least;
using matrix::Op;

template <class T>
constexpr uint32_t kBlockOf = ONE_BLK_SIZE / sizeof(T);
template <class T>
constexpr uint32_t kRepeatOf = ONE_REPEAT_BYTE_SIZE / sizeof(T);

constexpr uint32_t pieces(uint32_t count, uint32_t each) { return (count + each - 1) / each; }
constexpr uint32_t padded(uint32_t count, uint32_t grain) { return pieces(count, grain) * grain; }
constexpr uint32_t whole(uint32_t count, uint32_t grain) { return count / grain * grain; }

template <class U, class T>
LocalTensor<U> as(const LocalTensor<T>& tensor) {
  return tensor.template ReinterpretCast<U>();
}

// Every chip can move these without changing a bit.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;

template <class A, class B>
bool same_place(const LocalTensor<A>& a, const LocalTensor<B>& b) {
  return a.view().address == b.view().address;
}

inline void require_temp(bool is_enough) {
  require(is_enough, "the temp buffer is smaller than the minimum of the host's size query");
}

struct Extent {
  uint32_t rows, columns;
};

template <class T>
struct Rows {
  LocalTensor<T> first;
  uint32_t pitch = 0;     // 0: every row is the first
  bool is_block = false;  // a row is one block, which stands for all its columns

  [[nodiscard]] LocalTensor<T> at(uint32_t row, uint32_t column) const {
    return first[row * pitch + (is_block ? 0 : column)];
  }
  [[nodiscard]] Rows from(uint32_t row, uint32_t column) const {
    return {at(row, column), pitch, is_block};
  }
  [[nodiscard]] int32_t block_stride() const { return is_block ? 0 : 1; }
  [[nodiscard]] int32_t row_stride() const { return static_cast<int32_t>(pitch / kBlockOf<T>); }
  [[nodiscard]] bool is_dense(Extent e) const { return pitch == e.columns && !is_block; }
  [[nodiscard]] bool has_short_stride() const { return row_stride() <= MAX_REPEAT_TIMES; }
};

// An instruction takes either a row, or a repeat's width of many rows.
template <class Dst, class Src>
void on_rows(Op op, Extent e, const Rows<Dst>& to, const Rows<Src>& a, const Rows<Src>& b,
             uint64_t scalar_bits = 0, emu::Rounding rounding = emu::Rounding::kNone) {
  constexpr uint32_t kLanes = kRepeatOf<Dst> < kRepeatOf<Src> ? kRepeatOf<Dst> : kRepeatOf<Src>;
  if (to.is_dense(e) && a.is_dense(e) && b.is_dense(e)) e = {1, e.rows * e.columns};
  if (e.columns == 0) return;
  const auto run = [&](Sweep sweep, uint32_t row, uint32_t column) {
    sweep.block_stride[1] = a.block_stride();
    sweep.block_stride[2] = b.block_stride();
    issue(op, sweep, to.at(row, column), a.at(row, column), b.at(row, column), scalar_bits,
          emu::caller(), rounding);
  };
  if (pieces(e.columns, kLanes) >= e.rows || !to.has_short_stride() || !a.has_short_stride() ||
      !b.has_short_stride()) {
    Sweep along = counted<Dst, Src>(e.columns);
    along.repeat_stride[1] *= a.block_stride();
    along.repeat_stride[2] *= b.block_stride();
    for (uint32_t row = 0; row < e.rows; ++row) run(along, row, 0);
    return;
  }
  const BinaryRepeatParams down(1, 1, 1, to.row_stride(), a.row_stride(), b.row_stride());
  for (uint32_t row = 0; row < e.rows; row += MAX_REPEAT_TIMES) {
    for (uint32_t column = 0; column < e.columns; column += kLanes) {
      const emu::MaskArgument lanes{MaskForm::kLanes, least(kLanes, e.columns - column), 0};
      run(repeated(lanes, least(MAX_REPEAT_TIMES, e.rows - row), down), row, column);
    }
  }
}

// The conversion rounds ties to even, by the mode that the chip has for it.
template <class Dst, class Src>
void cast_rows(Extent e, const Rows<Dst>& to, const Rows<Src>& from) {
  on_rows(Op::kCast, e, to, from, from, 0,
          std::is_same_v<Dst, bfloat16_t> ? emu::Rounding::kRint : emu::Rounding::kNone);
}

template <class T>
void copy_rows(Extent e, const Rows<T>& to, const Rows<T>& from) {
  const Rows<Bits<T>> bits{as<Bits<T>>(from.first), from.pitch, from.is_block};
  on_rows(Op::kAdds, e, Rows<Bits<T>>{as<Bits<T>>(to.first), to.pitch}, bits, bits);
}

template <class T>
void copy_run(const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t count) {
  if (!same_place(to, from)) copy_rows<T>({1, count}, {to}, {from});
}

// Lanes [begin, end) of the first block of each row.
template <class T>
void fill_lanes(const Rows<T>& to, uint32_t rows, uint32_t begin, uint32_t end, T value) {
  if (begin >= end) return;
  uint64_t mask[2] = {(uint64_t{1} << end) - (uint64_t{1} << begin), 0};
  const uint32_t most = to.has_short_stride() ? MAX_REPEAT_TIMES : 1;
  for (uint32_t row = 0; row < rows; row += most)
    Duplicate(to.at(row, 0), value, mask, least(most, rows - row), 1, to.row_stride());
}

// Gives each value a block of its own. Brcb reads values in eights, so a last few are first padded
// in `spare`, which is a block.
template <class T>
void spread_to_blocks(const LocalTensor<T>& blocks, const LocalTensor<T>& values, uint32_t count,
                      const LocalTensor<T>& spare) {
  constexpr uint32_t kAtOnce = matrix::kMostRepeats * DEFAULT_BLK_NUM;
  const uint32_t body = count % DEFAULT_BLK_NUM == 0 ? count : whole(count, kBlockOf<T>);
  for (uint32_t at = 0; at < body; at += kAtOnce)
    Brcb(blocks[at * kBlockOf<T>], values[at], least(kAtOnce, body - at) / DEFAULT_BLK_NUM, {1, 8});
  if (body == count) return;
  const uint32_t rest = padded(count - body, DEFAULT_BLK_NUM);
  copy_run(spare, values[body], count - body);
  fill_lanes<T>({spare}, 1, count - body, rest, T(0));
  barrier();
  Brcb(blocks[body * kBlockOf<T>], spare, rest / DEFAULT_BLK_NUM, {1, 8});
}

struct Tile : Extent {
  uint32_t row, column;  // of its first element
};

// Cuts a matrix into tiles of at most `room` elements: whole rows, each of which counts as `pitch`,
// or else parts of one row.
template <class Body>
void in_tiles(Extent e, uint32_t pitch, uint32_t room, Body body) {
  if (e.columns == 0) return;
  require_temp(room > 0);
  const uint32_t rows = pitch <= room ? room / pitch : 1;
  for (uint32_t row = 0; row < e.rows; row += rows) {
    for (uint32_t column = 0; column < e.columns; column += room)
      body(Tile{{least(rows, e.rows - row), least(room, e.columns - column)}, row, column});
  }
}

}  // namespace tiletune::ascendc::lib::tiles
