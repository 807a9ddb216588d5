// A function of the SoftMax family works through its rows in rounds, as many at a time as its
// tiling says. A Round hides the element types and the layout, so each formula is written once.
#pragma once

#include "kernels/ascendc/lib/softmax/job.h"

namespace tiletune::ascendc::lib::softmax {

// The rows of a round, in the caller's tensor or in a copy.
struct Plane {
  Tensor start;
  uint32_t panel_elements;  // from one panel to the next

  [[nodiscard]] Tensor panel(uint32_t index) const { return start[index * panel_elements]; }
};

// How the temp buffer is cut: copies of the round's rows, then tables, then the fold.
struct Space {
  uint32_t copies;
  uint32_t table_floats;
};

inline RoundMode to_half() {
  return chip().all_casts ? RoundMode::CAST_ROUND : RoundMode::CAST_NONE;
}

class Round {
 public:
  Round(const Job& job, Space space, uint32_t first_row, uint32_t rows)
      : job_(job),
        first_row_(first_row),
        m_{rows, job.whole.columns, job.whole.pitch},
        tables_(job.temp[space.copies * job.tiling.splitSize]),
        fold_(tables_[space.table_floats]) {}

  [[nodiscard]] Matrix shape() const { return m_; }
  [[nodiscard]] bool is_basic_block() const { return job_.layout == Layout::kBasicBlock; }

  // The data.

  [[nodiscard]] Plane part_of(const Tensor& whole) const {
    return {whole[first_row_ * panel_pitch()], job_.whole.rows * panel_pitch()};
  }
  [[nodiscard]] Plane copy(uint32_t index) const {
    return {job_.temp[index * job_.tiling.splitSize], m_.rows * panel_pitch()};
  }
  // Where a result is worked out.
  [[nodiscard]] Plane work_for(const Tensor& y) const {
    return y.is_float() ? part_of(y) : copy(0);
  }

  // The round's part of `x` itself if that is f32, or else its copy in `work`.
  [[nodiscard]] Plane load(const Plane& work, const Tensor& x) const {
    if (x.is_float()) return part_of(x);
    each_run(work, part_of(x), work, [](Tensor to, Tensor from, Tensor, uint32_t count) {
      widen(to.floats(), from.halves(), count);
    });
    barrier();
    return work;
  }
  // Of what work_for() gave. No barrier follows.
  void store(const Tensor& y, const Plane& work) const {
    if (y.is_float()) return;
    each_run(part_of(y), work, work, [](Tensor to, Tensor from, Tensor, uint32_t count) {
      Cast(to.halves(), from.floats(), to_half(), count);
    });
  }

  // Exp, Mul or the like.
  void map(Op op, const Plane& to, const Plane& a, const Plane& b) const {
    each_run(to, a, b, [&](Tensor dst, Tensor src0, Tensor src1, uint32_t count) {
      issue(op, counted<float>(count), dst.floats(), src0.floats(), src1.floats(), 0,
            emu::caller());
    });
    barrier();
  }
  void exp(const Plane& to, const Plane& from) const { map(Op::kExp, to, from, from); }

  // A value for each row.

  [[nodiscard]] uint32_t value_floats() const {
    return m_.rows * (job_.is_packed ? 1 : kBlockFloats);
  }
  [[nodiscard]] Floats table(uint32_t index) const {
    return tables_[index * m_.rows * kBlockFloats];
  }
  // A table that lasts until the next reduction.
  [[nodiscard]] Floats scratch(uint32_t index) const {
    return fold_[index * m_.rows * kBlockFloats];
  }
  // The round's part of the caller's `values` if they are f32.
  [[nodiscard]] Floats values_or(const Tensor& values, const Floats& spare) const {
    return values.is_float() ? values_in(values).floats() : spare;
  }

  [[nodiscard]] Floats load_values(const Floats& spare, const Tensor& values) const {
    if (values.is_float()) return values_in(values).floats();
    cast_values(spare, values_in(values).halves(), RoundMode::CAST_NONE);
    barrier();
    return spare;
  }
  // No barrier follows.
  void store_values(const Tensor& values, const Floats& from) const {
    if (!values.is_given()) return;
    const Tensor to = values_in(values);
    if (!to.is_float()) {
      cast_values(to.halves(), from, to_half());
    } else if (to.view.address != from.view().address) {
      Adds(to.floats(), from, 0.0F, value_floats());
    }
  }

  void map_values(Op op, const Floats& to, const Floats& a, const Floats& b,
                  float scalar = 0) const {
    issue(op, counted<float>(value_floats()), to, a, b, bits_of(scalar), emu::caller());
    barrier();
  }
  void scale_values(const Floats& to, const Floats& from, float factor) const {
    map_values(Op::kMuls, to, from, from, factor);
  }

  template <Op kOp>
  void reduce(const Floats& values, const Plane& data, uint32_t table_floats = kBlockFloats) const {
    const Floats first = data.start.floats();
    if (job_.layout == Layout::kPanels) {
      Rows({m_.rows, least(m_.columns, kPanelColumns), kPanelColumns}, fold_)
          .reduce<kOp>(values, fold_panels<kOp>(data));
    } else if (is_basic_block()) {
      block_rows().reduce_packed<kOp>(job_.is_packed ? values : fold_, first);
      if (!job_.is_packed) block_rows().spread(values, fold_);
    } else if (job_.is_packed) {
      rows().reduce_packed<kOp>(values, first);
    } else {
      rows().reduce<kOp>(values, first, table_floats);
    }
  }

  template <Op kOp>
  void apply(const Plane& to, const Plane& from, Floats values) const {
    if (job_.is_packed) {
      rows().spread(fold_, values);
      barrier();
      values = fold_;
    }
    if (is_basic_block())
      return block_rows().apply<kOp>(to.start.floats(), from.start.floats(), values);
    if (job_.layout == Layout::kPanels) return apply_to_panels(kOp, to, from, values);
    rows().apply<kOp>(to.start.floats(), from.start.floats(), values);
  }

  [[nodiscard]] Rows rows() const { return {m_, fold_, job_.gait}; }
  [[nodiscard]] BlockRows block_rows() const { return {m_, fold_}; }

 private:
  [[nodiscard]] uint32_t panel_pitch() const {
    return job_.layout == Layout::kPanels ? kPanelColumns : m_.pitch;
  }

  [[nodiscard]] Tensor values_in(const Tensor& values) const {
    return values[first_row_ * (job_.is_packed ? 1 : ONE_BLK_SIZE / values.element_bytes)];
  }

  // A block of f16 has twice the lanes of one of f32, so a table takes a repeat for each row.
  template <class To, class From>
  void cast_values(const LocalTensor<To>& to, const LocalTensor<From>& from, RoundMode mode) const {
    constexpr uint32_t kToLanes = ONE_BLK_SIZE / sizeof(To),
                       kFromLanes = ONE_BLK_SIZE / sizeof(From);
    if (job_.is_packed) return Cast(to, from, mode, m_.rows);
    for (uint32_t row = 0; row < m_.rows; row += kMostRepeats)
      Cast(to[row * kToLanes], from[row * kFromLanes], mode, kToLanes,
           least(kMostRepeats, m_.rows - row), UnaryRepeatParams(1, 0, 1, 1));
  }

  // Panels that follow each other without a gap are one run.
  template <class Body>
  void each_run(const Plane& to, const Plane& a, const Plane& b, Body body) const {
    const uint32_t count = m_.rows * panel_pitch();
    const bool is_dense =
        to.panel_elements == count && a.panel_elements == count && b.panel_elements == count;
    if (is_dense) return body(to.start, a.start, b.start, m_.count());
    for (uint32_t i = 0; i < m_.pitch / panel_pitch(); ++i)
      body(to.panel(i), a.panel(i), b.panel(i), count);
  }

  // The last quarter of the fold.
  [[nodiscard]] Floats spare_panel() const { return fold_[3 * m_.rows * kPanelColumns]; }

  void apply_to_panels(Op op, const Plane& to, const Plane& from, const Floats& table) const {
    set_count(m_.rows * kBlockFloats);
    for (const uint32_t column : {0U, kBlockFloats})
      Adds<float, false>(spare_panel()[column], table, 0.0F, MASK_PLACEHOLDER, 1,
                         UnaryRepeatParams(2, 1, 16, 8));
    barrier();
    set_count(m_.rows * kPanelColumns);
    for (uint32_t i = 0; i < m_.pitch / kPanelColumns; ++i)
      issue(op, counted<float>(0, false), to.panel(i).floats(), from.panel(i).floats(),
            spare_panel(), 0, emu::caller());
    SetMaskNorm();
    barrier();
  }

  // Returns one panel that stands for all.
  template <Op kOp>
  [[nodiscard]] Floats fold_panels(const Plane& data) const {
    const uint32_t whole = m_.columns / kPanelColumns, count = m_.rows * kPanelColumns;
    const Floats first = data.start.floats(), folded = spare_panel();
    if (m_.columns <= kPanelColumns) return first;
    if (whole == 1) Adds(folded, first, 0.0F, count);
    for (uint32_t i = 1; i < whole; ++i) {
      issue_counted(kOp, count, folded, i == 1 ? first : folded, data.panel(i).floats(),
                    emu::caller());
      barrier();
    }
    if (m_.columns % kPanelColumns == 0) return folded;
    barrier();
    SetVectorMask<float>(m_.columns % kPanelColumns);
    for (uint32_t row = 0; row < m_.rows; row += kMostRepeats) {
      const uint32_t at = row * kPanelColumns;
      combine<kOp>(folded[at], folded[at], data.panel(whole).floats()[at],
                   least(kMostRepeats, m_.rows - row), BinaryRepeatParams(1, 1, 1, 2, 2, 2));
    }
    barrier();
    return folded;
  }

  const Job& job_;
  uint32_t first_row_;
  Matrix m_;
  Floats tables_, fold_;
};

template <class Body>
void in_rounds(const Job& job, Space space, Body body) {
  const SoftMaxTiling& tiling = job.tiling;
  // The host answers a budget that is too small with zeros.
  require(tiling.splitM > 0, "the temp buffer holds no row; see `tiletune tmp-size`");
  for (uint32_t round = 0; round < tiling.rangeM; ++round)
    body(Round(job, space, round * tiling.splitM, tiling.splitM));
  if (tiling.tailM != 0) body(Round(job, space, tiling.rangeM * tiling.splitM, tiling.tailM));
}

// The same, for a call that takes the mask in either mode and leaves it full.
template <class Body>
void in_clean_rounds(const Job& job, Space space, Body body) {
  SetMaskNorm();
  in_rounds(job, space, [&](const Round& round) {
    body(round);
    barrier();
  });
  ResetMask();
}

}  // namespace tiletune::ascendc::lib::softmax
