// Reductions of a matrix by an element-wise instruction. Its rows are padded to whole blocks.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib::tiles {

using matrix::Matrix;

// The largest power of two under `count`, which is at least 2.
inline uint32_t head_of(uint32_t count) {
  uint32_t head = 1;
  while (2 * head < count) head *= 2;
  return head;
}

// `to` gets the first `head` elements, with the `tail` that follow combined into them.
template <class T>
void fold(Op op, const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t head,
          uint32_t tail) {
  const bool copies = tail != head && !same_place(to, from);
  if (copies) {
    copy_run(to, from, head);
    barrier();
  }
  on_rows<T, T>(op, {1, tail}, {to}, {copies ? to : from}, {from[head]});
  barrier();
}

// The lower rows are folded onto the upper ones until one is left. `work` may be x.
template <class T>
void fold_columns(Op op, const LocalTensor<T>& y, const LocalTensor<T>& x, Matrix m,
                  const LocalTensor<T>& work) {
  LocalTensor<T> from = x;
  for (uint32_t rows = m.rows; rows > 1; rows = head_of(rows), from = work)
    fold(op, work, from, head_of(rows) * m.pitch, (rows - head_of(rows)) * m.pitch);
  copy_run(y, from, m.columns);
  barrier();
}

// Returns where at most a block is left of a row: in `work`, which may be the row, unless the row
// was that short.
template <class T>
LocalTensor<T> fold_to_block(Op op, LocalTensor<T> row, uint32_t count,
                             const LocalTensor<T>& work) {
  for (; count > kBlockOf<T>; count = head_of(count), row = work)
    fold(op, work, row, head_of(count), count - head_of(count));
  return row;
}

// Of rows of at most a block, eight to a repeat.
template <class T>
void extremes_of_blocks(Op op, const LocalTensor<T>& y, const Rows<T>& x, Extent e) {
  const int32_t stride = x.row_stride();
  for (uint32_t row = 0; row < e.rows;) {
    const uint32_t each = least(DEFAULT_BLK_NUM, e.rows - row);
    const auto repeats = static_cast<int32_t>(least(MAX_REPEAT_TIMES, (e.rows - row) / each));
    uint64_t mask[2] = {0, 0};
    for (uint32_t lane = 0; lane < each * kBlockOf<T>; lane += kBlockOf<T>)
      mask[lane / 64] |= ((uint64_t{1} << e.columns) - 1) << lane % 64;
    if (op == Op::kMax) {
      BlockReduceMax(y[row], x.at(row, 0), repeats, mask, 1, stride, DEFAULT_BLK_NUM * stride);
    } else {
      BlockReduceMin(y[row], x.at(row, 0), repeats, mask, 1, stride, DEFAULT_BLK_NUM * stride);
    }
    row += repeats * each;
  }
  barrier();
}

// Of rows of one repeat, which are destroyed. For f32, two steps over blocks are the quicker way.
template <class T>
void extremes_of_repeats(Op op, const LocalTensor<T>& y, const Rows<T>& x, uint32_t rows) {
  constexpr bool kTwoSteps = sizeof(T) == 4;
  constexpr auto kLanes = static_cast<int32_t>(kRepeatOf<T>);
  constexpr ReduceOrder kOrder = ReduceOrder::ORDER_ONLY_VALUE;
  for (uint32_t row = 0; row < rows; row += MAX_REPEAT_TIMES) {
    const auto repeats = static_cast<int32_t>(least(MAX_REPEAT_TIMES, rows - row));
    const LocalTensor<T> from = x.at(row, 0), blocks = x.first[row * kBlockOf<T>];
    if (op == Op::kMax) {
      kTwoSteps ? BlockReduceMax(blocks, from, repeats, kLanes, 1, 1, x.row_stride())
                : WholeReduceMax(y[row], from, kLanes, repeats, 1, 1, x.row_stride(), kOrder);
    } else {
      kTwoSteps ? BlockReduceMin(blocks, from, repeats, kLanes, 1, 1, x.row_stride())
                : WholeReduceMin(y[row], from, kLanes, repeats, 1, 1, x.row_stride(), kOrder);
    }
    barrier();
  }
  if (kTwoSteps) extremes_of_blocks<T>(op, y, {x.first, kBlockOf<T>}, {rows, kBlockOf<T>});
}

// On a column of at most a repeat's width. One of a block's takes eight rows to a repeat.
template <class T>
void on_strip(Op op, Extent e, const Rows<T>& to, const Rows<T>& a, const Rows<T>& b) {
  if (e.columns == kBlockOf<T> && b.pitch <= kRepeatOf<T>) {
    Sweep down = counted<T>(e.rows * e.columns);
    const int32_t strides[] = {to.row_stride(), a.row_stride(), b.row_stride()};
    for (int i = 0; i < 3; ++i) down.repeat_stride[i] *= down.block_stride[i] = strides[i];
    issue(op, down, to.first, a.first, b.first, 0, emu::caller());
    barrier();
    return;
  }
  const uint32_t at_once = b.has_short_stride() ? e.rows : 1;
  for (uint32_t row = 0; row < e.rows; row += at_once) {
    on_rows(op, {at_once, e.columns}, to.from(row, 0), a.from(row, 0), b.from(row, 0));
    barrier();
  }
}

// The strips of the matrix are combined in `work`, which may be x. They are a repeat wide, or a
// block if the rows are shorter than that.
template <class T>
void extremes_of_rows(Op op, const LocalTensor<T>& y, const LocalTensor<T>& x, Matrix m,
                      const LocalTensor<T>& work) {
  const Rows<T> rows{x, m.pitch};
  if (m.columns <= kBlockOf<T>) return extremes_of_blocks(op, y, rows, {m.rows, m.columns});
  const uint32_t width = m.columns < kRepeatOf<T> ? kBlockOf<T> : kRepeatOf<T>;
  const Rows<T> best{work, same_place(work, x) ? m.pitch : width};
  if (!same_place(work, x)) on_strip(op, {m.rows, width}, best, rows, rows);
  for (uint32_t done = width; done < m.columns; done += width)
    on_strip(op, {m.rows, least(width, m.columns - done)}, best, best, rows.from(0, done));
  if (width == kRepeatOf<T>) return extremes_of_repeats(op, y, best, m.rows);
  extremes_of_blocks(op, y, best, {m.rows, width});
}

// No reduction takes bytes, so one row at a time becomes f16.
inline void extremes_of_byte_rows(Op op, const LocalTensor<uint8_t>& y,
                                  const LocalTensor<uint8_t>& x, Matrix m,
                                  const LocalTensor<half>& work) {
  const Rows<half> blocks{work[m.pitch], kBlockOf<half>};
  const uint32_t left = least(m.columns, blocks.pitch);
  for (uint32_t row = 0; row < m.rows; ++row) {
    Cast(work, x[row * m.pitch], RoundMode::CAST_NONE, m.columns);
    barrier();
    copy_run(blocks.at(row, 0), fold_to_block(op, work, m.columns, work), left);
    barrier();
  }
  extremes_of_blocks(op, work, blocks, {m.rows, left});
  Cast(y, work, RoundMode::CAST_NONE, m.rows);
  barrier();
}

// No reduction multiplies, and no instruction starts inside a block. So the last factors of a row
// each get a block, which leaves a block full of its product.
inline void products_of_rows(const Floats& y, const Floats& x, Matrix m, const Floats& temp,
                             bool in_place) {
  constexpr uint32_t kBlock = kBlockOf<float>;
  const Rows<float> products{in_place ? x : temp[kRepeatOf<float>], kBlock};
  const uint32_t left = least(m.columns, kBlock);
  for (uint32_t row = 0; row < m.rows; ++row) {
    const Floats work = in_place ? x[row * m.pitch] : products.at(m.rows, 0);
    spread_to_blocks(temp, fold_to_block(Op::kMul, x[row * m.pitch], m.columns, work), left, work);
    barrier();
    fold_columns(Op::kMul, products.at(row, 0), temp, {left, kBlock, kBlock}, temp);
  }
  extremes_of_blocks(Op::kMax, y, products, {m.rows, kBlock});
}

}  // namespace tiletune::ascendc::lib::tiles
