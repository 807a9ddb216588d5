// Lane-by-lane work on rows that lie apart, or that share an operand.
#pragma once

#include "kernels/ascendc/lib/norm/rows.h"

namespace tiletune::ascendc::lib::norm {

// Rows that are `pitch` elements apart. With a pitch of 0 they are all the same one.
template <class T = float>
struct Grid {
  Grid(const LocalTensor<T>& first, uint32_t row_pitch = 0) : start(first), pitch(row_pitch) {}

  LocalTensor<T> start;
  uint32_t pitch;
};

// An extent, and how instructions cover it: one for each row, or one for each strip of 64 columns
// with the rows as its repeats. Each operation ends with a barrier, and leaves the mask changed.
class Cover {
 public:
  static Cover line(uint32_t count) { return {1, count, false}; }

  // Strips need whole repeats, and pitches of under 2048 floats.
  Cover(uint32_t rows, uint32_t columns, bool by_strips)
      : rows_(rows), columns_(columns), by_strips_(by_strips) {}

  template <Op kOp>
  void binary(const Grid<>& to, const Grid<>& a, const Grid<>& b) const {
    in_pieces([&](Piece p) {
      combine<kOp>(p.of(to), p.of(a), p.of(b), p.rows,
                   BinaryRepeatParams(1, 1, 1, stride(to), stride(a), stride(b)));
    });
  }
  void times(const Grid<>& to, const Grid<>& from, float factor) const {
    in_pieces([&](Piece p) {
      Muls<float, false>(p.of(to), p.of(from), factor, MASK_PLACEHOLDER, p.rows, strides(to, from));
    });
  }
  void plus(const Grid<>& to, const Grid<>& from, float term) const {
    in_pieces([&](Piece p) {
      Adds<float, false>(p.of(to), p.of(from), term, MASK_PLACEHOLDER, p.rows, strides(to, from));
    });
  }
  template <class To, class From>
  void cast(const Grid<To>& to, const Grid<From>& from) const {
    in_pieces([&](Piece p) {
      Cast<To, From, false>(p.of(to), p.of(from), RoundMode::CAST_NONE, MASK_PLACEHOLDER, p.rows,
                            strides(to, from));
    });
  }
  // `from` itself for f32, or else its copy in `work`.
  template <class T>
  [[nodiscard]] Grid<> floats(const Grid<>& work, const Grid<T>& from) const {
    if constexpr (sizeof(T) == 4) {
      return from;
    } else {
      cast(work, from);
      return work;
    }
  }

  // Adds each row to `sums`, or if they are not `started`, sets them to the sum of the rows.
  void sum_down(const Floats& sums, Grid<> data, bool started = false) const {
    Cover rest = *this;
    if (!started) {
      line(columns_).plus(sums, data.start, 0);
      data.start = data.start[data.pitch];
      if (--rest.rows_ == 0) return;
    }
    rest.in_pieces([&](Piece p) {
      if (p.row > 0) barrier();
      const uint32_t in_place = stride(Grid<>(sums));
      combine<Op::kAdd>(sums[p.column], p.of(data), sums[p.column], p.rows,
                        BinaryRepeatParams(1, 1, 1, in_place, stride(data), in_place));
    });
  }

 private:
  struct Piece {
    uint32_t row, column, rows;

    template <class T>
    LocalTensor<T> of(const Grid<T>& grid) const {
      return grid.start[row * grid.pitch + column];
    }
  };

  template <class T>
  uint32_t stride(const Grid<T>& grid) const {
    return (by_strips_ ? grid.pitch : kRepeatFloats) * sizeof(T) / ONE_BLK_SIZE;
  }
  template <class To, class From>
  UnaryRepeatParams strides(const Grid<To>& to, const Grid<From>& from) const {
    return UnaryRepeatParams(1, 1, stride(to), stride(from));
  }

  template <class Body>
  void in_pieces(Body body) const {
    if (by_strips_) {
      restore_mask();
      for (uint32_t column = 0; column < columns_; column += kRepeatFloats) {
        for (uint32_t row = 0; row < rows_; row += kMostRepeats)
          body(Piece{row, column, least(kMostRepeats, rows_ - row)});
      }
    } else {
      set_count(columns_);
      for (uint32_t row = 0; row < rows_; ++row) body(Piece{row, 0, 1});
    }
    barrier();
  }

  uint32_t rows_, columns_;
  bool by_strips_;
};

// rstds = 1 / sqrt(variances + eps). `ones` is scratch for as many.
inline void find_rstds(const Floats& rstds, const Floats& variances, const Floats& ones, float eps,
                       uint32_t count) {
  Cover::line(count).plus(rstds, variances, eps);
  Duplicate<float, false>(ones, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
  Sqrt<float, false>(rstds, rstds, MASK_PLACEHOLDER, 1, UnaryRepeatParams());
  barrier();
  combine<Op::kDiv>(rstds, ones, rstds, 1);
  barrier();
}

// Where Brcb is a single instruction, and so worth using.
inline bool broadcasts_blocks() { return chip().brcb && chip().brcb_scratch_bytes == 0; }

// Fills the columns of each row with its value, which the scalar unit reads, from row `first` on.
inline void spread_by_scalars(const Floats& to, const Floats& values, Matrix m,
                              uint32_t first = 0) {
  set_count(m.columns);
  for (uint32_t row = first; row < m.rows; ++row)
    Duplicate<float, false>(to[row * m.pitch], values.GetValue(row), MASK_PLACEHOLDER, 1, 1, 8);
  barrier();
}

// The same, for eight rows at once where the chip can. `values` starts on a block.
inline void spread(const Floats& to, const Floats& values, Matrix m) {
  const uint32_t rows = broadcasts_blocks() ? m.rows / kBlockFloats * kBlockFloats : 0;
  const uint32_t most_rows = kMostRepeats * kBlockFloats;
  restore_mask();
  for (uint32_t row = 0; row < rows; row += most_rows) {
    for (uint32_t column = 0; column < m.columns; column += kBlockFloats) {
      Brcb(to[row * m.pitch + column], values[row], least(most_rows, rows - row) / kBlockFloats,
           BrcbRepeatParams(m.pitch / kBlockFloats, m.pitch));
      barrier();
    }
  }
  if (rows == m.rows) return;
  order<HardEvent::V_S>();
  spread_by_scalars(to, values, m, rows);
}

}  // namespace tiletune::ascendc::lib::norm
