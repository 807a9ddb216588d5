// Where each maximum was, and the gradient that goes back there.
//
// A place in the window is a tap. Taps of one column whose rows differ by a multiple of the stride
// see the same pixels, only some results later. Those pixels are packed once, as a phase, and each
// of the taps is then a dense slice of that.
#pragma once

#include "kernels/patterns/windows/filters.asc.h"

namespace tiletune::windows {

__aicore__ inline int64_t source_of(const Lines& l, uint32_t tap, int64_t result, Span held) {
  return l.step * result + l.begin + tap - held.first;
}
// Those of `count` results from `first` whose tap is among the lines that are held.
__aicore__ inline Span within(const Lines& l, uint32_t tap, int64_t first, int64_t count,
                              Span held) {
  const int64_t start = source_of(l, tap, first, held);
  return {clamped(-floor_div(start, l.step), 0, count),
          clamped(-floor_div(start - held.size(), l.step), 0, count)};
}

class Phase {
 public:
  // `image` is a box of the forward op's source, and `pooled` one of its result.
  __aicore__ Phase(const Dims& d, const Box& image, const Box& pooled, uint32_t row,
                   uint32_t column)
      : d_(d),
        image_(image),
        pooled_(pooled),
        row_(row),
        column_(column),
        rows_(
            within(d.rows, row, pooled.rows.first, pooled.rows.size() + slices() - 1, image.rows)),
        columns_(within(d.columns, column, pooled.columns.first, pooled.columns.size(),
                        image.columns)) {}

  __aicore__ uint32_t slices() const { return div_up(window_of(d_.rows) - row_, d_.rows.step); }
  __aicore__ uint32_t lanes() const {
    return pooled_.lanes() + (slices() - 1) * pooled_.row_lanes();
  }
  __aicore__ uint32_t tap(uint32_t slice) const {
    return (row_ + slice * d_.rows.step) * window_of(d_.columns) + column_;
  }
  // Those that are no padding. A gradient packs only these.
  __aicore__ Span rows() const { return rows_; }
  __aicore__ bool is_empty() const { return rows_.size() == 0 || columns_.size() == 0; }
  __aicore__ bool meets_padding() const {
    return rows_.size() != pooled_.rows.size() + slices() - 1 ||
           columns_.size() != pooled_.columns.size();
  }

  // Packs the pixels, or in a gradient adds them to the image.
  __aicore__ void move(const Floats& packed, const Floats& image) const {
    if (is_empty()) return;
    const uint32_t depth = image_.depth;
    const uint32_t row_step = d_.rows.step * image_.row_lanes(),
                   column_step = d_.columns.step * depth;
    const uint32_t first =
        source_of(d_.rows, row_, pooled_.rows.first + rows_.first, image_.rows) *
            image_.row_lanes() +
        source_of(d_.columns, column_, pooled_.columns.first + columns_.first, image_.columns) *
            depth;
    const uint32_t top = d_.is_gradient != 0 ? 0 : rows_.first;
    const bool is_dense = d_.columns.step == 1;
    const Strips s =
        is_dense ? Strips{rows_.size(), columns_.size() * depth, pooled_.row_lanes(), row_step}
                 : Strips{columns_.size(), depth, depth, column_step};
    for (uint32_t row = 0; row < (is_dense ? 1 : rows_.size()); ++row) {
      const Floats ours = packed[(top + row) * pooled_.row_lanes() + columns_.first * depth];
      const Floats theirs = image[first + row * row_step];
      if (d_.is_gradient != 0) {
        apply(Step::kAdd, theirs, ours, 0, {s.count, s.lanes, s.from_pitch, s.to_pitch});
      } else {
        apply(Step::kScale, ours, theirs, 1, s);
      }
    }
  }

 private:
  const Dims& d_;
  const Box& image_;
  const Box& pooled_;
  uint32_t row_;
  uint32_t column_;
  Span rows_;
  Span columns_;
};

template <class Visit>
__aicore__ inline void for_each_phase(const Dims& d, const Box& image, const Box& pooled,
                                      Visit visit) {
  for (uint32_t row = 0; row < smaller(window_of(d.rows), d.rows.step); ++row) {
    for (uint32_t column = 0; column < window_of(d.columns); ++column)
      visit(Phase(d, image, pooled, row, column));
  }
}

using Words = LocalTensor<uint16_t>;

// Of one tap's bits.
__aicore__ inline uint32_t words_of(const Box& pooled) {
  return align_up(pooled.lanes(), 256) / 16;
}

// How much larger a tap's index is than that of its window's first.
__aicore__ inline float offset_of(const Dims& d, uint32_t tap) {
  return ratio(tap / window_of(d.columns) * d.columns.sources + tap % window_of(d.columns), 1);
}

// Adds the index of each window's first tap, times the sign.
__aicore__ inline void add_corners(const Dims& d, const Box& pooled, const Floats& places,
                                   int64_t sign) {
  for (uint32_t row = 0; row < pooled.rows.size(); ++row) {
    const Floats line = places[row * pooled.row_lanes()];
    const int64_t top = padded_span(d.rows, pooled.rows.first + row).first;
    apply(Step::kShift, line, line, ratio(sign * top * d.columns.sources, 1),
          {1, pooled.row_lanes()});
  }
  barrier();
  for (uint32_t column = 0; column < pooled.columns.size(); ++column) {
    const Floats line = places[column * pooled.depth];
    const int64_t left = padded_span(d.columns, pooled.columns.first + column).first;
    apply(Step::kShift, line, line, ratio(sign * left, 1),
          {pooled.rows.size(), pooled.depth, pooled.row_lanes(), pooled.row_lanes()});
  }
  barrier();
}

// Leaves a plane of bits for each tap, after a spare one. A bit is set if the tap is no maximum.
__aicore__ inline void compare_taps(const Tiling& t, const Tile& tile, const Floats& maxima,
                                    const Floats& from) {
  constexpr uint32_t kNan = 0x7fc00000;  // unlike -inf, it equals no maximum
  const Box& pooled = tile.written;
  const Floats packed = in_ub<float>(t.areas[kBetween]);
  const LocalTensor<uint8_t> bits = in_ub<uint8_t>(t.areas[kBits]);
  for_each_phase(t.dims, tile.read, pooled, [&](const Phase& phase) __aicore__ {
    if (phase.meets_padding()) {
      Duplicate(packed.ReinterpretCast<uint32_t>(), kNan, phase.lanes());
      barrier();
    }
    phase.move(packed, from);
    barrier();
    for (uint32_t slice = 0; slice < phase.slices(); ++slice) {
      Compare(bits[2 * (phase.tap(slice) + 1) * words_of(pooled)],
              packed[slice * pooled.row_lanes()], maxima, CMPMODE::NE,
              AlignUp(pooled.lanes(), kRepeatFloats));
    }
    barrier();
  });
}

// After a running And, a bit says that no tap so far was a maximum. The first maximum is where that
// changes, and the difference of two planes shows it.
__aicore__ inline void make_mask(const Tiling& t, const Box& pooled, const Words& mask) {
  const LocalTensor<int16_t> planes = in_ub<int16_t>(t.areas[kBits]);
  const uint32_t words = words_of(pooled), taps = taps_of(t.dims);
  Duplicate(planes, int16_t{-1}, words);
  for (uint32_t tap = 1; tap < taps; ++tap) {
    And(planes[(tap + 1) * words], planes[tap * words], planes[(tap + 1) * words], words);
    barrier();
  }
  if (taps == 1) barrier();
  Sub(mask.ReinterpretCast<int16_t>(), planes, planes[words], taps * words);
  barrier();
}

// The last tap is tried first, so that the first maximum stays.
__aicore__ inline void make_indices(const Tiling& t, const Box& pooled, const Floats& places) {
  const Dims& d = t.dims;
  const Words planes = in_ub<uint16_t>(t.areas[kBits]);
  Duplicate(places, ratio(-d.rows.begin * d.columns.sources - d.columns.begin, 1), pooled.lanes());
  barrier();
  for (uint32_t tap = taps_of(d); tap-- > 0;) {
    Select(places, planes[(tap + 1) * words_of(pooled)], places, offset_of(d, tap),
           SELMODE::VSEL_TENSOR_SCALAR_MODE, pooled.lanes());
    barrier();
  }
  add_corners(d, pooled, places, 1);
}

// Of the rows of dy that a tile reads, those from which one row of the window reaches the tile.
__aicore__ inline Span rows_reaching(const Dims& d, const Tile& tile, uint32_t window_row) {
  return within(d.rows, window_row, tile.read.rows.first, tile.read.rows.size(), tile.written.rows);
}
// A gradient holds the bits of each tap for just those rows.
__aicore__ inline uint32_t words_reaching(const Dims& d, const Tile& tile) {
  return align_up(div_up(tile.written.rows.size(), d.rows.step) * tile.read.pitch, 16);
}

// With indices, `mask` is unused, and kPlaces has them as offsets within their windows.
__aicore__ inline void route_back(const Tiling& t, const Tile& tile, const Floats& dx,
                                  const Floats& dy, const Words& mask) {
  const Dims& d = t.dims;
  const uint32_t row_lanes = tile.read.row_lanes();
  const Floats packed = in_ub<float>(t.areas[kBetween]);
  const auto choose = [&](const Floats& to, uint32_t tap, Span rows) __aicore__ {
    const Words bits =
        d.marks == kMask ? mask[tap * words_reaching(d, tile)] : in_ub<uint16_t>(t.areas[kBits]);
    if (d.marks == kIndices) {
      CompareScalar(bits.ReinterpretCast<uint8_t>(),
                    in_ub<float>(t.areas[kPlaces])[rows.first * row_lanes], offset_of(d, tap),
                    CMPMODE::EQ, AlignUp(rows.size() * row_lanes, kRepeatFloats));
      barrier();
    }
    Select(to, bits, dy[rows.first * row_lanes], 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE,
           rows.size() * row_lanes);
    barrier();
  };
  Duplicate(dx, 0.0F, tile.written.lanes());
  for_each_phase(d, tile.written, tile.read, [&](const Phase& phase) __aicore__ {
    if (phase.is_empty()) return;
    // The first slice starts the sums, and may end short of them.
    const Span first = rows_reaching(d, tile, phase.tap(0) / window_of(d.columns));
    if (first.size() != phase.rows().size())
      Duplicate(packed[first.size() * row_lanes], 0.0F,
                (phase.rows().size() - first.size()) * row_lanes);
    if (first.size() != 0) choose(packed, phase.tap(0), first);
    for (uint32_t slice = 1; slice < phase.slices(); ++slice) {
      const Span rows = rows_reaching(d, tile, phase.tap(slice) / window_of(d.columns));
      if (rows.size() == 0) continue;
      const Floats chosen = in_ub<float>(t.areas[kChosen]);
      const Floats sums = packed[(rows.first + slice - phase.rows().first) * row_lanes];
      choose(chosen, phase.tap(slice), rows);
      Add(sums, chosen, sums, rows.size() * row_lanes);
      barrier();
    }
    phase.move(packed, dx);
    barrier();
  });
  barrier();
}

}  // namespace tiletune::windows
