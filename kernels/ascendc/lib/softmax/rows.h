// The two things that the SoftMax family does to rows of floats: it reduces each to one value, and
// it combines each with such a value. Values lie either packed, or in a table with a block for each
// row. Repeat counts are cut to 8 bits where the vendor's are.
#pragma once

#include "kernels/ascendc/lib/matrix.h"

namespace tiletune::ascendc::lib::softmax {

using matrix::combine, matrix::kBlockFloats, matrix::kMostRepeats, matrix::kMostRepeatStride,
    matrix::kRepeatFloats, matrix::least, matrix::Matrix, matrix::Op, matrix::set_count;

// Elsewhere Brcb is missing, or is a routine that pays only for many rows.
inline bool has_quick_brcb(const Features& on = chip()) {
  return on.brcb && on.brcb_scratch_bytes == 0;
}

// Under the current mask, which is full unless it is a count.
template <Op kOp>
void reduce_blocks(const Floats& to, const Floats& from, uint32_t repeats) {
  kOp == Op::kAdd ? BlockReduceSum<float, false>(to, from, repeats, kRepeatFloats, 1, 1, 8)
                  : BlockReduceMax<float, false>(to, from, repeats, kRepeatFloats, 1, 1, 8);
}

// SoftmaxGrad and SoftmaxFlash take a strip of 64 columns at a time even of few long rows, as the
// vendor's do, so they lose more from a small temp buffer.
enum class Gait { kSuited, kByStrips };

// Rows of any shape. `fold` has 64 floats for each, or at least 2 if they are shorter than that.
class Rows {
 public:
  Rows(Matrix m, const Floats& fold, Gait gait = Gait::kSuited)
      : m_(m), fold_(fold), is_by_strips_(gait == Gait::kByStrips) {}

  // Leaves a block for each row. The vendor's makes a table for f16 twice as wide, at twice the
  // cost, so `table_floats` may be 16 for each row.
  template <Op kOp>
  void reduce(const Floats& table, const Floats& data, uint32_t table_floats = kBlockFloats) const {
    if (!spreads_by_brcb()) return reduce_through_scalars<kOp>(table, data);
    if (m_.rows == 1 && !is_short()) {
      fold_to_64_lanes<kOp>(data);
      return reduce_repeats<kOp>(table, fold_, {kBlockFloats, kRepeatFloats, 0});
    }
    if (is_short()) {
      reduce_repeats<kOp>(table, data, m_);
    } else {
      reduce_long<kOp>(table, data);
    }
    spread(fold_, table);
    if (table_floats > kBlockFloats) {
      // Nothing uses the second half of a wide table, but it must be defined to be copied.
      const bool is_defined = !is_short() || m_.rows <= 4;
      is_defined ? spread(fold_, table) : spread(fold_[m_.rows * kBlockFloats], fold_);
    }
    barrier();
    Adds(table, fold_, 0.0F, m_.rows * table_floats);
    barrier();
  }

  template <Op kOp>
  void reduce_packed(const Floats& to, const Floats& data) const {
    is_short() ? reduce_repeats<kOp>(to, data, m_) : reduce_long<kOp>(to, data);
  }

  // It fills the table up to a multiple of 8 rows.
  void spread(const Floats& table, const Floats& packed) const {
    Brcb(table, packed, DivCeil(m_.rows, kBlockFloats), BrcbRepeatParams(1, 8));
  }

  template <Op kOp>
  void apply(const Floats& to, const Floats& from, const Floats& table) const {
    constexpr uint32_t kByRowFrom = 192;
    if ((is_by_strips_ && m_.pitch >= kByRowFrom) || !chip().counter_masks)
      return apply_under_masks<kOp>(to, from, table);
    const uint32_t stride = m_.pitch / kBlockFloats;
    if (m_.pitch < kByRowFrom) {
      set_count(m_.rows * kBlockFloats);
      for (uint32_t column = 0; column < m_.pitch; column += kBlockFloats)
        combine<kOp>(to[column], from[column], table, 1,
                     BinaryRepeatParams(stride, stride, 1, 8 * stride, 8 * stride, 8));
    } else {
      set_count(m_.pitch);
      for (uint32_t row = 0; row < m_.rows; ++row)
        combine<kOp>(to[row * m_.pitch], from[row * m_.pitch], table[row * kBlockFloats], 1,
                     BinaryRepeatParams(1, 1, 0, 8, 8, 0));
    }
    SetMaskNorm();
    barrier();
  }

  // Leaves 8 values for each row, packed in `to`, which may be the fold.
  template <Op kOp>
  void reduce_to_eighths(const Floats& to, const Floats& data) const {
    fold_to_64_lanes<kOp>(data);
    fold<kOp>(to, fold_, m_.rows * kRepeatFloats);
  }

 private:
  [[nodiscard]] bool is_short() const { return m_.columns < kRepeatFloats; }

  [[nodiscard]] bool spreads_by_brcb() const {
    if (fold_.GetSize() < AlignUp(m_.rows, kBlockFloats) * kBlockFloats) return false;
    return has_quick_brcb() || (chip().brcb && !is_short() && m_.rows > 1);
  }

  template <Op kOp>
  static void fold(const Floats& to, const Floats& from, uint32_t count) {
    set_count(count);
    reduce_blocks<kOp>(to, from, 1);
    SetMaskNorm();
    barrier();
  }

  template <Op kOp>
  void reduce_long(const Floats& to, const Floats& data) const {
    reduce_to_eighths<kOp>(fold_, data);
    fold<kOp>(to, fold_, m_.rows * kBlockFloats);
  }

  // Combines `lanes` columns of every row into the fold.
  template <Op kOp>
  void fold_in(const Floats& strip, uint32_t lanes, const Floats& other,
               uint32_t other_stride) const {
    const uint32_t stride = m_.pitch / kBlockFloats;
    const bool is_cut = m_.columns >= 2 * kRepeatFloats;
    const uint32_t step = stride > kMostRepeatStride ? 1 : is_cut ? m_.rows : kMostRepeats;
    SetVectorMask<float>(lanes);
    for (uint32_t row = 0; row < m_.rows; row += step) {
      combine<kOp>(fold_[row * kRepeatFloats], other[row * other_stride * kBlockFloats],
                   strip[row * m_.pitch], least(step, m_.rows - row),
                   BinaryRepeatParams(1, 1, 1, 8, other_stride, stride));
    }
    barrier();
  }

  template <Op kOp>
  void fold_strips_by_row(const Floats& data, uint32_t first_strip) const {
    const uint32_t strips = m_.columns / kRepeatFloats;
    SetVectorMask<float>(kRepeatFloats);
    for (uint32_t row = 0; row < m_.rows && strips > first_strip; ++row) {
      const Floats fold = fold_[row * kRepeatFloats];
      combine<kOp>(fold, data[row * m_.pitch + first_strip * kRepeatFloats], fold,
                   strips - first_strip, BinaryRepeatParams(1, 1, 1, 0, 8, 0));
    }
    barrier();
  }

  template <Op kOp>
  void fold_to_64_lanes(const Floats& data) const {
    const uint32_t strips = m_.columns / kRepeatFloats;
    const uint32_t stride = m_.pitch / kBlockFloats;
    if (strips == 1) {
      for (uint32_t row = 0; row < m_.rows; row += kMostRepeats)
        Adds(fold_[row * kRepeatFloats], data[row * m_.pitch], 0.0F, kRepeatFloats,
             least(kMostRepeats, m_.rows - row), UnaryRepeatParams(1, 1, 8, stride));
      barrier();
    } else if (strips < 8 || is_by_strips_) {
      const bool is_by_row = m_.rows <= strips && !is_by_strips_;
      fold_in<kOp>(data[kRepeatFloats], kRepeatFloats, data, stride);
      for (uint32_t strip = 2; strip < strips && !is_by_row; ++strip)
        fold_in<kOp>(data[strip * kRepeatFloats], kRepeatFloats, fold_, 8);
      if (is_by_row) fold_strips_by_row<kOp>(data, 2);
    } else {
      SetVectorMask<float>(kRepeatFloats);
      for (uint32_t row = 0; row < m_.rows; ++row)
        reduce_blocks<kOp>(fold_[row * kRepeatFloats], data[row * m_.pitch], 8);
      barrier();
      fold_strips_by_row<kOp>(data, 8);
    }
    if (m_.columns % kRepeatFloats != 0)
      fold_in<kOp>(data[strips * kRepeatFloats], m_.columns % kRepeatFloats, fold_, 8);
  }

  // Some chips give a maximum only with its index.
  static uint32_t slot_floats(Op op) { return op == Op::kMax && !chip().extremum_alone ? 2 : 1; }

  template <Op kOp>
  static void reduce_repeats(const Floats& to, const Floats& from, Matrix m) {
    const uint32_t slot = slot_floats(kOp);
    for (uint32_t row = 0; row < m.rows; row += MAX_REPEAT_TIMES) {
      const uint32_t rows = least(MAX_REPEAT_TIMES, m.rows - row);
      if (kOp == Op::kAdd) {
        WholeReduceSum(to[row], from[row * m.pitch], m.columns, rows, 1, 1, m.pitch / kBlockFloats);
      } else {
        WholeReduceMax(to[row * slot], from[row * m.pitch], m.columns, rows, 1, 1,
                       m.pitch / kBlockFloats,
                       slot == 1 ? ReduceOrder::ORDER_ONLY_VALUE : ReduceOrder::ORDER_VALUE_INDEX);
      }
    }
    barrier();
  }

  template <Op kOp>
  void reduce_through_scalars(const Floats& table, const Floats& data) const {
    if (!is_short()) fold_to_64_lanes<kOp>(data);
    reduce_repeats<kOp>(fold_, is_short() ? data : fold_,
                        is_short() ? m_ : Matrix{m_.rows, kRepeatFloats, kRepeatFloats});
    order<HardEvent::V_S>();
    for (uint32_t row = 0; row < m_.rows; ++row)
      Duplicate(table[row * kBlockFloats], fold_.GetValue(row * slot_floats(kOp)), kBlockFloats);
    barrier();
  }

  // Each instruction serves a strip of many rows, or many strips of a row.
  template <Op kOp>
  void apply_under_masks(const Floats& to, const Floats& from, const Floats& table) const {
    const uint32_t stride = m_.pitch / kBlockFloats;
    const bool is_by_row =
        stride > kMostRepeatStride || (m_.rows < m_.pitch / kRepeatFloats && !is_by_strips_);
    const auto strides = is_by_row ? BinaryRepeatParams(1, 1, 0, 8, 8, 0)
                                   : BinaryRepeatParams(1, 1, 0, stride, stride, 1);
    for (uint32_t column = 0; column < m_.pitch;) {
      const uint32_t lanes = least(kRepeatFloats, m_.pitch - column);
      const uint32_t strips = is_by_row ? least(kMostRepeats, (m_.pitch - column) / lanes) : 1;
      SetVectorMask<float>(lanes);
      for (uint32_t row = 0; row < m_.rows; row += is_by_row ? 1 : kMostRepeats) {
        const uint32_t at = row * m_.pitch + column;
        combine<kOp>(to[at], from[at], table[row * kBlockFloats],
                     is_by_row ? strips : least(kMostRepeats, m_.rows - row), strides);
      }
      column += strips * lanes;
      if (is_by_strips_ || column == m_.pitch) barrier();
    }
  }

  Matrix m_;
  Floats fold_;
  bool is_by_strips_;
};

// A basic block: rows in multiples of 8, of whole strips of 64 columns. Every instruction serves
// all rows.
class BlockRows {
 public:
  BlockRows(Matrix m, const Floats& fold) : m_(m), stride_(m.pitch / kBlockFloats), fold_(fold) {}

  // `to` may be the fold.
  template <Op kOp>
  void reduce_packed(const Floats& to, const Floats& data) const {
    ResetMask();
    if (m_.pitch > kRepeatFloats) fold_strips<kOp>(data);
    reduce_blocks<kOp>(fold_, m_.pitch > kRepeatFloats ? fold_ : data, m_.rows);
    barrier();
    reduce_blocks<kOp>(to, fold_, DivCeil(m_.rows, kBlockFloats));
    barrier();
  }

  void spread(const Floats& table, const Floats& packed) const {
    if (has_quick_brcb()) {
      Rows(m_, fold_).spread(table, packed);
    } else {
      order<HardEvent::V_S>();
      for (uint32_t row = 0; row < m_.rows; row += kBlockFloats)
        spread_eight(table[row * kBlockFloats], packed[row]);
    }
    barrier();
  }

  template <Op kOp>
  void apply(const Floats& to, const Floats& from, const Floats& table) const {
    ResetMask();
    for (uint32_t column = 0; column < m_.pitch; column += kRepeatFloats)
      combine<kOp>(to[column], from[column], table, m_.rows,
                   BinaryRepeatParams(1, 1, 0, stride_, stride_, 1));
    barrier();
  }

 private:
  template <Op kOp>
  void fold_strips(const Floats& data) const {
    const uint32_t strips = m_.pitch / kRepeatFloats;
    combine<kOp>(fold_, data, data[kRepeatFloats], m_.rows,
                 BinaryRepeatParams(1, 1, 1, 8, stride_, stride_));
    barrier();
    for (uint32_t strip = 2; strip < strips && m_.rows > strips; ++strip) {
      combine<kOp>(fold_, fold_, data[strip * kRepeatFloats], m_.rows,
                   BinaryRepeatParams(1, 1, 1, 8, 8, stride_));
      barrier();
    }
    if (m_.rows > strips || strips == 2) return;
    for (uint32_t row = 0; row < m_.rows; ++row) {
      const Floats fold = fold_[row * kRepeatFloats];
      combine<kOp>(fold, data[row * m_.pitch + 2 * kRepeatFloats], fold, strips - 2,
                   BinaryRepeatParams(1, 1, 1, 0, 8, 0));
    }
    barrier();
  }

  static void spread_eight(const Floats& table, const Floats& packed) {
    float values[kBlockFloats];
    for (uint32_t i = 0; i < kBlockFloats; ++i) values[i] = packed.GetValue(i);
    SetVectorMask<float>(kBlockFloats);
    for (uint32_t i = 0; i < kBlockFloats; ++i)
      Duplicate<float, false>(table[i * kBlockFloats], values[i], MASK_PLACEHOLDER, 1, 1, 8);
  }

  Matrix m_;
  uint32_t stride_;
  Floats fold_;
};

}  // namespace tiletune::ascendc::lib::softmax
