// From knobs to the tiling of a fused kernel. C++11 with no libraries.
#pragma once

#include "planner/patterns/fused/fused_tiling.h"

namespace tiletune {
namespace fused {

// Pieces that are whole blocks of the narrowest type are whole blocks of the others too.
inline uint32_t grain_of(const Dims& d, const Form& form) {
  uint64_t bits = 32;
  for (uint32_t port = 0; port < port_count(form); ++port) {
    const Port& p = form.ports[port];
    if (p.due != 0 && p.role != kOne && stride_of(d, port, 0) != 0 &&
        (p.type != kBits || d.axes == 1))
      bits = smaller(bits, bits_of(p.type));
  }
  return static_cast<uint32_t>(8 * kBlockBytes / bits);
}

// A tile's bits must be one run.
inline bool may_have_rows(const Tiling& t) {
  for (uint32_t port = 0; port < port_count(t.form); ++port) {
    if (t.form.ports[port].type == kBits &&
        (t.dims.extents[0] != t.pitch || stride_of(t.dims, port, t.row_axis) != t.pitch))
      return false;
  }
  return true;
}

// That of its folded inputs, or 1.
inline uint32_t fold_period(const Dims& d) {
  uint64_t period = 1;
  for (const Layout& layout : d.layouts) period = larger(period, layout.period);
  return static_cast<uint32_t>(period);
}

inline bool may_fuse(const Form& form) { return form.needs[kWholePasses].unroll != 0; }
// A vector function reduces one row at a time, while a call on memory takes a block each of eight.
inline bool reduces_rows_within(const Dims& d, uint64_t most_columns) {
  return d.axes > 1 && is_reduced(d, 0) && d.extents[0] <= most_columns;
}
// As much as a row that is reduced has vectors for.
inline uint32_t usual_unroll(const Dims& d) {
  return is_reduced(d, 0) ? static_cast<uint32_t>(smaller(d.extents[0] / kVectorLanes, kMostUnroll))
                          : kMostUnroll;
}

inline void choose_fusion(Tiling& t, const Knobs& knobs) {
  Form& form = t.form;
  if (!may_fuse(form)) return;
  t.fuse = static_cast<Fuse>(smaller(knobs.fuse, kInPieces));
  if (form.needs[t.fuse].unroll == 0) t.fuse = kWholePasses;
  const Needs needs = form.needs[t.fuse];
  form.tiles = needs.tiles;
  form.groups = needs.groups;
  form.tables = needs.tables;
  form.selects = needs.selects;
  form.pairs = needs.pairs;
  t.unroll = needs.unroll;
  while (t.unroll > larger(knobs.unroll, 1)) t.unroll /= 2;
}

inline void cut_tiles(Tiling& t, const Knobs& knobs, const Target& target) {
  const Dims& d = t.dims;
  t.grain = grain_of(d, t.form);
  t.row_axis = can_be_rows(d, t.form, knobs.row_axis) ? knobs.row_axis : usual_row_axis(d, t.form);
  const uint64_t wish = runs_down(d) ? smaller(knobs.width, knobs.tile) : knobs.tile;
  const uint64_t step = t.grain / common_divisor(t.grain, fold_period(d)) * fold_period(d);
  t.pitch = static_cast<uint32_t>(
      smaller(storable_piece(d.extents[0], wish, step, larger(kBlockBytes / t.grain, 1), target),
              align_up(d.extents[0], t.grain)));
  t.tile_rows =
      static_cast<uint32_t>(smaller(d.extents[t.row_axis], larger(knobs.tile / t.pitch, 1)));
  if (!may_have_rows(t)) t.tile_rows = 1;
  t.chunks = tiles_over(t, d.reduced);
  t.clears = (t.form.selects != 0 && (d.extents[0] % 64 != 0 || t.pitch % 64 != 0)) ||
             d.extents[0] % t.grain != 0 || fold_period(d) != 1;
  for (uint32_t port = 0; port < t.form.inputs; ++port) t.clears |= t.form.ports[port].type == kI64;
  if (t.fuse != kOnMemory && t.form.needs[t.fuse].stages == 0) t.clears = 0;
  for (uint32_t port = t.form.inputs; target.whole_blocks && port < port_count(t.form); ++port) {
    const uint32_t axis = varies_by_column(t, port) ? 0 : t.row_axis;
    uint64_t last_piece = (d.extents[axis] - 1) % step_along(t, axis) + 1;
    if (t.form.ports[port].type == kBits)
      last_piece *= (d.extents[t.row_axis] - 1) % t.tile_rows + 1;
    if (last_piece * bits_of(t.form.ports[port].type) < 8 * kBlockBytes) t.by_scalars |= 1U << port;
  }
}

// The scalar unit writes whole lines of 64 B, so shares must be multiples of 64 rows of the
// outputs. 0 if the cores' rows lie among each other.
inline uint64_t items_for_whole_lines(const Tiling& t) {
  const Dims& d = t.dims;
  for (uint32_t port = t.form.inputs; port < port_count(t.form); ++port) {
    if (t.form.ports[port].type == kBits) return 0;
  }
  if (d.reduced > 1 || t.row_axis != 1 || (d.reduced == 0 && tiles_along(t, 0) > 1)) return 0;
  return d.axes == 2 ? 64 / common_divisor(64, t.tile_rows)
                     : 64 / common_divisor(64, d.extents[1]) * tiles_along(t, 1);
}

// Only cores that would be idle take parts of groups, so a core never merges twice.
inline void deal_out(Tiling& t, uint64_t cores) {
  const uint64_t groups = tiles_over(t, ~t.dims.reduced);
  if (t.form.totals != 0 && t.may_sync == 0) cores = 1;
  bool may_split = t.form.reductions == 0 || t.may_sync != 0;
  bool shares_lines = false;
  for (uint32_t port = t.form.inputs; port < port_count(t.form); ++port) {
    const Role role = t.form.ports[port].role;
    if ((t.by_scalars >> port & 1) == 0 || role == kPerPosition) continue;
    shares_lines = true;
    may_split = may_split && role == kPerGroup && groups == 1;
  }
  t.part_chunks = div_up(t.chunks, may_split ? larger(cores / groups, 1) : 1);
  t.parts = static_cast<uint32_t>(div_up(t.chunks, t.part_chunks));
  const uint64_t granule = t.parts > 1 || !shares_lines ? 1 : items_for_whole_lines(t);
  t.deal = deal_runs(groups * t.parts, granule == 0 ? 1 : cores, larger(granule, 1), 1);
}

inline uint64_t fold_scratch_bytes(const Tiling& t) {
  const uint64_t down = 4 * uint64_t{t.pitch} * (t.tile_rows / 2);
  const uint64_t of_groups = t.form.reductions == 0 || t.fuse != kOnMemory ? 0
                             : runs_down(t.dims)
                                 ? down
                                 : fold_bytes(t.tile_rows, t.pitch) + 4 * group_lanes(t);
  return larger(of_groups, t.form.totals == 0 ? 0 : down);
}

inline void place_areas(Tiling& t, const Target& target) {
  const Form& form = t.form;
  uint64_t bytes[kAreaCount] = {};
  // Between passes, the first tile takes in what other cores have found.
  bytes[kTiles] = larger(form.tiles, crosses_cores(t) ? 1 : 0) * tile_bytes(t);
  bytes[kGroups] = form.groups * group_bytes(t) + form.blocks * kBlockBytes +
                   (runs_down(t.dims) ? 0 : form.tables * (table_bytes(t) + kBlockBytes));
  bytes[kViews] = 4 * ramp_lanes(t);
  bytes[kMask] = form.selects * align_up(larger(tile_elements(t), group_lanes(t)), 256) / 8;
  bytes[kPartners] = 4 * form.pairs * smaller(tile_elements(t), kPartnerLanes);
  bytes[kFolds] = fold_scratch_bytes(t);
  bytes[kTotals] = 4 * form.totals * total_lanes(t);
  bytes[kSync] = crosses_cores(t) && target.whole_blocks ? kBlockBytes * t.deal.cores : 0;
  for (uint32_t port = 0; port < port_count(form); ++port) {
    if (port < form.inputs) {
      bytes[kInputs] += t.input_slots * slot_bytes(t, port);
      bytes[kViews] += view_bytes(t, port);
    } else {
      bytes[form.ports[port].role == kPerGroup ? kGroupOutputs : kOutputs] +=
          t.output_slots * slot_bytes(t, port);
    }
  }
  tiling::Layout layout(t.areas);
  for (uint32_t id = 0; id < kAreaCount; ++id) layout.place(id, bytes[id]);
}

inline Tiling make_tiling(const Dims& d, const Form& form, const Knobs& knobs,
                          const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.form = form;
  t.bypass = knobs.bypass;
  t.may_sync = knobs.may_sync;
  choose_fusion(t, knobs);
  cut_tiles(t, knobs, target);
  deal_out(t, smaller(knobs.cores, target.cores));
  const uint64_t turns = largest_share(t.deal) * t.part_chunks * passes_of(t);
  t.input_slots = static_cast<uint32_t>(smaller(knobs.buffers, turns));
  t.output_slots = static_cast<uint32_t>(smaller(t.input_slots, 2));
  place_areas(t, target);
  return t;
}

// The tile nearest below `most` that cuts a core's share, a row or some rows into equal pieces.
inline uint64_t even_tile(const Tiling& t, uint64_t cores, uint64_t most) {
  const Dims& d = t.dims;
  const uint64_t share = div_up(elements_of(d), cores);
  const uint64_t row = runs_down(d) ? t.pitch : align_up(d.extents[0], t.grain);
  const bool may_split = d.reduced == 0 || t.may_sync != 0;
  if (!runs_down(d) && (most < row || (share < row / 2 && may_split))) {
    const uint64_t whole = may_split ? smaller(share, d.extents[0]) : d.extents[0];
    const uint64_t piece = div_up(whole, div_up(whole, most));
    return align_up(piece, larger(t.grain, piece >= 1024 ? 256 : piece >= 256 ? 64 : 1));
  }
  const uint64_t rows = smaller(d.extents[t.row_axis], div_up(share, smaller(row, d.extents[0])));
  return row * div_up(rows, div_up(rows, larger(most / row, 1)));
}

}  // namespace fused
}  // namespace tiletune
