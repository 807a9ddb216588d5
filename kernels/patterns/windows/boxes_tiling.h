// From knobs to a tiling of the Windows pattern. C++11.
#pragma once

#include "kernels/patterns/windows/windows_tiling.h"

namespace tiletune {
namespace windows {

struct Knobs {
  uint64_t cores;
  uint64_t depth;
  uint64_t columns;
  uint64_t rows;
  uint32_t buffers;
  uint32_t bypass;
};

// The largest box that a tile reads, or writes.
struct Extent {
  uint64_t rows;
  uint64_t pitch;
};

class Sizes {
 public:
  Sizes(const Tiling& t, Extent box)
      : d_(t.dims),
        depth_(t.depth),
        pixels_(align_up(box.rows * box.pitch, t.dims.has_planes != 0 ? kSquare : 1)) {}

  uint64_t lanes() const { return pixels_ * depth_; }
  uint64_t float_bytes() const { return 4 * (lanes() + (d_.marks != kNoMarks ? kSlackFloats : 0)); }
  uint64_t bits_bytes() const { return align_up(lanes(), 8 * kBlockBytes) / 8; }
  // Planes lie an odd number of blocks apart.
  uint64_t slot_bytes(uint64_t element_bytes) const {
    return lanes() * element_bytes + (d_.has_planes != 0 ? depth_ * kBlockBytes : 0);
  }

 private:
  const Dims& d_;
  uint64_t depth_;
  uint64_t pixels_;
};

// The largest phase of argmax.asc.h.
inline Extent phase_of(const Dims& d, Extent read, Extent written) {
  if (d.is_gradient != 0) return {div_up(written.rows, d.rows.step), read.pitch};
  return {written.rows + (window_of(d.rows) - 1) / d.rows.step, written.pitch};
}

inline void lay_out(Tiling& t, Extent read, Extent written) {
  const Dims& d = t.dims;
  const bool goes_back = d.is_gradient != 0, has_marks = d.marks != kNoMarks;
  const bool is_converted = d.has_planes != 0 || d.element_bytes != 4;
  const Sizes in(t, read), out(t, written);
  const Sizes& pooled = goes_back ? in : out;
  const bool routes = goes_back && has_marks;
  const Sizes phase(t, has_marks ? phase_of(d, read, written) : Extent{0, 0});
  const Sizes halfway(t, takes_columns_first(d) ? Extent{read.rows, written.pitch}
                                                : Extent{written.rows, read.pitch});
  const uint64_t marks_bytes = d.marks == kMask
                                   ? taps_of(d) * (goes_back ? phase : out).bits_bytes()
                               : has_marks ? pooled.slot_bytes(4)
                                           : 0;
  const uint64_t staged = larger(d.element_bytes == 2 ? 2 * larger(in.lanes(), out.lanes()) : 0,
                                 d.marks == kIndices ? 4 * pooled.lanes() : 0);
  Layout ub(t.areas);
  ub.place(kSource, is_converted ? in.float_bytes() : 0);
  ub.stagger(kBankCycleBytes / 2);
  ub.place(kBetween, larger(phase.float_bytes(), routes ? 0 : halfway.float_bytes()));
  ub.stagger(0);
  ub.place(kResult, is_converted || (has_marks && !goes_back) ? out.float_bytes() : 0);
  ub.place(kChosen, routes && window_of(d.rows) > d.rows.step ? phase.float_bytes() : 0);
  ub.place(kPlaces, d.marks == kIndices ? pooled.float_bytes() : 0);
  ub.place(kBits, routes      ? phase.bits_bytes()
                  : has_marks ? (taps_of(d) + 1) * out.bits_bytes()
                              : 0);
  ub.place(kZeros, d.marks == kMask && !goes_back ? 2 * kBlockBytes : 0);
  ub.place(kStaging, d.has_planes != 0 ? staged : 0);
  ub.place(kInputs,
           t.input_slots * (in.slot_bytes(d.element_bytes) + (goes_back ? marks_bytes : 0)));
  ub.place(kOutputs,
           t.output_slots * (out.slot_bytes(d.element_bytes) + (goes_back ? 0 : marks_bytes)));
  t.marks_at = has_marks ? static_cast<uint32_t>(pooled.slot_bytes(d.element_bytes)) : 0;
  // Indices are padded to their own blocks, which are shorter than those of 16-bit elements.
  const bool loads_short = goes_back && d.marks == kIndices && d.element_bytes == 2;
  if (has_marks || d.has_planes != 0)
    t.cleared_bytes = t.areas[loads_short ? kOutputs : kInputs].at;
}

// The shortest run that a tile stores.
inline uint64_t least_run(const Tiling& t) {
  const Dims& d = t.dims;
  const uint64_t height = directed(d, d.rows).results, width = directed(d, d.columns).results;
  if (!writes_planes(d)) return (d.channels - 1) % t.depth + 1;
  return t.columns == width ? ((height - 1) % t.rows + 1) * width : (width - 1) % t.columns + 1;
}

inline void cut(Tiling& t, const Knobs& knobs, const Target& target) {
  const Dims& d = t.dims;
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  const uint64_t width = across.results, height = down.results;
  const bool stores_planes = target.whole_blocks && writes_planes(d);
  const uint64_t depth = storable_piece(d.channels, knobs.depth, depth_grain(d),
                                        writes_planes(d) ? kBlockBytes : d.element_bytes, target);
  const uint64_t step = stores_planes ? d.grain : 1;
  const uint64_t wish = knobs.columns >= width ? width : knobs.columns / step * step;
  const uint64_t columns = smaller(
      width,
      storable_piece(width, wish, step, stores_planes ? d.element_bytes : kBlockBytes, target));
  const uint64_t row_bytes =
      stores_planes && columns == width ? width * d.element_bytes : kBlockBytes;
  const uint64_t rows = storable_piece(height, larger(knobs.rows, div_up(kBlockBytes, row_bytes)),
                                       1, row_bytes, target);
  // The bits of a mask are packed, so they can be copied row by row only in whole blocks.
  const bool writes_mask = d.marks == kMask && d.is_gradient == 0;
  const uint64_t read_grain = d.marks == kMask && d.is_gradient != 0 ? 16 : 1;
  t.depth = static_cast<uint32_t>(depth);
  t.columns = static_cast<uint32_t>(columns);
  t.rows = static_cast<uint32_t>(writes_mask && columns != width ? 1 : smaller(rows, height));
  t.read_columns = static_cast<uint32_t>(
      columns == width ? across.sources
                       : smaller(across.sources, align_up(reach(across, t.columns), read_grain)));
}

inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  Tiling t = Tiling();
  t.dims = d;
  cut(t, knobs, target);
  // The scalar unit stores short runs, and writes back whole lines of 64 bytes.
  const bool owns_lines = writes_planes(d) && t.rows == down.results &&
                          t.columns == across.results &&
                          uint64_t{t.depth} * t.rows * t.columns * d.element_bytes % 64 == 0;
  const bool needs_one_core = target.whole_blocks && least_run(t) < d.grain && !owns_lines;
  t.deal = deal_runs(d.images * div_up(d.channels, t.depth) * tiles_in_group(t),
                     needs_one_core ? 1 : knobs.cores, 1, 1);
  t.input_slots = static_cast<uint32_t>(smaller(knobs.buffers, t.deal.per_core));
  t.output_slots = static_cast<uint32_t>(smaller(t.input_slots, 2));
  t.bypass = knobs.bypass;
  lay_out(t, {reach(down, t.rows), pitch_of(d, t.read_columns, across.sources)},
          {t.rows, pitch_of(d, t.columns, across.results)});
  return t;
}

}  // namespace windows
}  // namespace tiletune
