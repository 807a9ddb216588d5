// Work on the lanes of a tile that takes more than one plain instruction.
#pragma once

#include "kernels/ops/common/row_sums.asc.h"
#include "kernels/patterns/fused/traffic.asc.h"

namespace tiletune::fused {

// A repeat for each of such short rows would leave most lanes idle, as in the blocked formats. So
// each instruction takes one block of every row.
__aicore__ inline bool is_narrow(uint32_t rows, uint32_t pitch) {
  return pitch > kBlockFloats && pitch <= 4 * kBlockFloats && rows >= 4 * kBlockFloats;
}

template <RowOp kOp>
__aicore__ inline void combine_block_columns(const Operand<float>& to, const Operand<float>& a,
                                             const Operand<float>& b, uint32_t rows,
                                             uint32_t columns) {
  const Counted<> all(rows * kBlockFloats);
  const BinaryRepeatParams strides(to.between_rows, a.between_rows, b.between_rows,
                                   8 * to.between_rows, 8 * a.between_rows, 8 * b.between_rows);
  all([&](uint32_t lane, uint32_t repeats) __aicore__ {
    const uint32_t row = lane / kBlockFloats;
    for (uint32_t column = 0; column < columns; column += kBlockFloats)
      issue<kOp>(to.at(row, column), a.at(row, column), b.at(row, column), repeats, strides);
  });
  SetMaskNorm();
}

// One value for each row. `scratch` has fold_bytes(rows, columns). No barrier follows.
template <RowOp kOp>
__aicore__ inline void reduce_rows(const Floats& to, const Floats& from, Matrix m,
                                   const Floats& scratch) {
  if (!is_narrow(m.rows, m.pitch) || m.columns != m.pitch)
    return reduce_each_row<kOp>(to, 0, from, m, scratch);
  const Operand<float> folded = row_by_row(scratch, kBlockFloats);
  for (uint32_t column = kBlockFloats; column < m.pitch; column += kBlockFloats) {
    combine_block_columns<kOp>(folded, column == kBlockFloats ? row_by_row(from, m.pitch) : folded,
                               row_by_row(from[column], m.pitch), m.rows, kBlockFloats);
    barrier();
  }
  reduce_short_rows<kOp>(to, scratch, {m.rows, kBlockFloats, kBlockFloats});
}

// Lane i gets `step` times i ^ flipped, which is below 8. The count is whole blocks.
template <class T>
__aicore__ inline void make_ramp(const LocalTensor<T>& ramp, int32_t count, int32_t step,
                                 int32_t flipped) {
  constexpr int32_t kBlock = kBlockFloats;
  order<HardEvent::V_S>();
  for (int32_t i = 0; i < kBlock; ++i) ramp.SetValue(i, static_cast<T>(step * (i ^ flipped)));
  order<HardEvent::S_V>();
  for (int32_t done = kBlock; done < count; done *= 2) {
    Adds(ramp[done], ramp, static_cast<T>(step * done), least(done, count - done));
    barrier();
  }
}

// For each column, the byte of a folded row that it reads. The count is whole blocks.
__aicore__ inline void make_unfolding(const LocalTensor<int32_t>& offsets, uint32_t count,
                                      const Layout& layout, uint32_t element_bytes) {
  const uint32_t first = least(count, kBlockFloats * layout.period);
  order<HardEvent::V_S>();
  for (uint32_t i = 0; i < first; ++i)
    offsets.SetValue(i, static_cast<int32_t>(element_bytes * element_at(layout, i)));
  order<HardEvent::S_V>();
  for (uint32_t done = first; done < count; done *= 2) {
    Adds(offsets[done], offsets, static_cast<int32_t>(element_bytes * element_at(layout, done)),
         least(done, count - done));
    barrier();
  }
}

// Gives each row of `from` a lane for each of so many columns.
template <class T>
__aicore__ inline void unfold(const LocalTensor<T>& to, const LocalTensor<T>& from, Rows rows,
                              uint32_t columns, const LocalTensor<uint32_t>& offsets) {
  constexpr uint32_t kAtOnce = kMostRepeats * kRepeatFloats;
  for (uint32_t row = 0; row < rows.count; ++row) {
    for (uint32_t at = 0; at < columns; at += kAtOnce)
      Gather(to[row * columns + at], from[row * rows.pitch], offsets[at], 0,
             least(kAtOnce, columns - at));
  }
}

// Makes each pair (a, b) into (b, a), or if it `turns` into (-b, a).
__aicore__ inline void swap_pairs(const Floats& to, const Floats& from, uint32_t count,
                                  Area offsets, bool turns) {
  constexpr uint64_t kEvenLanes = 0x5555555555555555;
  const uint32_t at_once = offsets.bytes / 4;
  for (uint32_t at = 0; at < count; at += at_once)
    Gather(to[at], from[at], in_ub<uint32_t>(offsets), 0, least(at_once, count - at));
  if (!turns) return;
  barrier();
  for (uint32_t at = 0; at < count;) {
    const uint32_t repeats = least(kMostRepeats, (count - at) / kRepeatFloats);
    uint64_t mask[2] = {kEvenLanes & lane_bits(0, repeats == 0 ? count - at : kRepeatFloats), 0};
    Muls(to[at], to[at], -1.0F, mask, repeats == 0 ? 1 : repeats, UnaryRepeatParams());
    at = repeats == 0 ? count : at + repeats * kRepeatFloats;
  }
}

}  // namespace tiletune::fused
