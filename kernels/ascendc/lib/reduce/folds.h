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

// Of rows of at most a repeat.
template <class T>
void extremes_of_short_rows(Op op, const LocalTensor<T>& y, const Rows<T>& x, Extent e) {
  for (uint32_t row = 0; row < e.rows; row += MAX_REPEAT_TIMES) {
    const auto rows = static_cast<int32_t>(least(MAX_REPEAT_TIMES, e.rows - row));
    const auto lanes = static_cast<int32_t>(e.columns);
    constexpr ReduceOrder kOrder = ReduceOrder::ORDER_ONLY_VALUE;
    if (op == Op::kMax) {
      WholeReduceMax(y[row], x.at(row, 0), lanes, rows, 1, 1, x.row_stride(), kOrder);
    } else {
      WholeReduceMin(y[row], x.at(row, 0), lanes, rows, 1, 1, x.row_stride(), kOrder);
    }
  }
  barrier();
}

// The repeats of each row are combined in `work`, which may be x.
template <class T>
void extremes_of_rows(Op op, const LocalTensor<T>& y, const LocalTensor<T>& x, Matrix m,
                      const LocalTensor<T>& work) {
  constexpr uint32_t kLanes = kRepeatOf<T>;
  const Rows<T> rows{x, m.pitch};
  if (m.columns <= kLanes) return extremes_of_short_rows(op, y, rows, {m.rows, m.columns});
  const Rows<T> best{work, same_place(work, x) ? m.pitch : kLanes};
  const uint32_t end = whole(m.columns, kLanes);
  uint32_t done = kLanes;
  if (!same_place(work, x)) {
    if (end > kLanes) done += kLanes;
    on_rows(op, {m.rows, kLanes}, best, rows, rows.from(0, done - kLanes));
    barrier();
  }
  // Where rows are few and long, an instruction runs along one and feeds its result back.
  while ((end - done) / kLanes > m.rows) {
    const uint32_t repeats = least(MAX_REPEAT_TIMES, (end - done) / kLanes);
    const Sweep along = repeated({MaskForm::kLanes, kLanes, 0}, repeats,
                                 BinaryRepeatParams(1, 1, 1, 0, DEFAULT_REPEAT_STRIDE, 0));
    for (uint32_t row = 0; row < m.rows; ++row)
      issue(op, along, best.at(row, 0), rows.at(row, done), best.at(row, 0), 0, emu::caller());
    barrier();
    done += repeats * kLanes;
  }
  for (; done < m.columns; done += kLanes) {
    on_rows(op, {m.rows, least(kLanes, m.columns - done)}, best, best, rows.from(0, done));
    barrier();
  }
  extremes_of_short_rows(op, y, best, {m.rows, kLanes});
}

// No reduction takes bytes, so one row at a time becomes f16.
inline void extremes_of_byte_rows(Op op, const LocalTensor<uint8_t>& y,
                                  const LocalTensor<uint8_t>& x, Matrix m,
                                  const LocalTensor<half>& work) {
  const LocalTensor<half> results = work[m.pitch];
  for (uint32_t row = 0; row < m.rows; ++row) {
    Cast(work, x[row * m.pitch], RoundMode::CAST_NONE, m.columns);
    barrier();
    extremes_of_rows(op, results[row], work, {1, m.columns, m.pitch}, work);
  }
  Cast(y, results, RoundMode::CAST_NONE, m.rows);
  barrier();
}

// `to` gets the products of neighbours. `odd` holds a repeat, and `from` is destroyed.
inline void multiply_pairs(const Floats& to, const Floats& from, uint32_t pairs,
                           const Floats& odd) {
  for (uint32_t at = 0; at < pairs; at += kRepeatOf<float>) {
    const uint32_t count = least(kRepeatOf<float>, pairs - at);
    const GatherMaskParams once(1, 1, 0, 0);
    uint64_t kept = 0;
    GatherMask(odd, from[2 * at], uint8_t{2}, true, 2 * count, once, kept);
    barrier();
    GatherMask(from[at], from[2 * at], uint8_t{1}, true, 2 * count, once, kept);
    barrier();
    Mul(to[at], from[at], odd, count);
    barrier();
  }
}

// No reduction multiplies. Each row is folded to a block, and then the blocks are multiplied out.
inline void products_of_rows(const Floats& y, const Floats& x, Matrix m, const Floats& temp,
                             bool in_place) {
  constexpr uint32_t kBlock = kBlockOf<float>;
  const Floats blocks = in_place ? x : temp[kRepeatOf<float>];
  if (m.columns <= kBlock) {
    if (!in_place) copy_rows<float>({m.rows, m.columns}, {blocks, kBlock}, {x, kBlock});
    fill_lanes<float>({blocks, kBlock}, m.rows, m.columns, kBlock, 1);
    barrier();
  }
  for (uint32_t row = 0; row < m.rows; ++row) {
    Floats from = x[row * m.pitch];
    const Floats work = in_place ? from : blocks[m.rows * kBlock];
    for (uint32_t left = m.columns; left > kBlock; left = head_of(left), from = work) {
      const uint32_t head = head_of(left);
      fold(Op::kMul, head == kBlock ? blocks[row * kBlock] : work, from, head, left - head);
    }
  }
  for (uint32_t width = kBlock / 2; width > 0; width /= 2)
    multiply_pairs(width == 1 ? y : blocks, blocks, m.rows * width, temp);
}

}  // namespace tiletune::ascendc::lib::tiles
