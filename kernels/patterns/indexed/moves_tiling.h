// Rows that move to or from the places that indices name: from knobs to a tiling. C++11.
//
// Move number i takes a row from one side and gives it to the other. On a side without indices that
// is row i. On a side with indices it is
//
//   (i / slab_moves * table_rows + index[i % indices]) * spread + i % spread
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace moves {

using namespace tiling;

struct Side {
  uint64_t table_rows;   // that an index chooses from
  uint64_t index_bytes;  // 0: it has no indices
};

// It has no padding, so that two can be compared as bytes.
struct Dims {
  uint64_t rows;  // that are stored
  uint64_t row_bytes;
  uint64_t indices;
  uint64_t slab_moves;
  uint64_t spread;
  Side from, to;
  uint32_t element_bytes;
  uint32_t lanes;   // pairs of tensors that move alike, as keys and values do
  uint32_t terms;   // rows that are loaded for each that is stored
  uint32_t weighs;  // those are added up, each times a weight
  uint32_t adds;    // to what the target holds
  uint32_t wraps;   // a negative index counts from the end
};

// The tiling key.
enum Key : uint32_t {
  kDirect,    // a tile is stored as it was loaded
  kPacked,    // the gaps between its rows are closed first
  kResident,  // UB holds the whole table
  kVector,    // the vector pipe picks single elements from slabs of the table
};

enum AreaId : uint32_t { kTable, kOffsets, kTerms, kSums, kResults, kTiles, kAreaCount };

// With kVector, the area of offsets has these, each with an entry for every result of a tile.
enum OffsetsId : uint32_t { kOfIndices, kOfSlabs, kOfElements, kWraps, kOffsetsCount };

struct Tiling {
  Dims dims;
  Deal deal;  // of pieces of rows
  uint64_t pieces;
  uint32_t key;
  uint32_t pitch_bytes;  // of a row or a piece in UB
  uint32_t tile_rows;    // 1 if rows are in pieces
  uint32_t slots;
  Area areas[kAreaCount];
};

struct Knobs {
  uint32_t key, cores, tile, buffers;
};

constexpr uint32_t kResultSlots = 2;
// Beside so many copies, what a tile costs of itself is under 2%.
constexpr uint32_t kMostTileRows = 128;

TILETUNE_SHARED constexpr uint64_t move_count(const Dims& d) { return d.rows * d.terms; }
TILETUNE_SHARED constexpr uint64_t rows_of(const Dims& d, const Side& side) {
  return move_count(d) / d.slab_moves * side.table_rows * d.spread;
}
TILETUNE_SHARED constexpr bool is_ragged(const Dims& d) { return d.row_bytes % kBlockBytes != 0; }
TILETUNE_SHARED constexpr bool only_gathers(const Dims& d) {
  return d.to.index_bytes == 0 && d.weighs == 0;
}
// Of the lanes that close the gaps.
TILETUNE_SHARED constexpr uint32_t packing_bytes(const Dims& d) {
  return d.row_bytes % 4 == 0 ? 4 : 2;
}

// A copy of whole blocks would reach into the neighbouring rows, which other cores may be writing.
TILETUNE_SHARED constexpr bool can_run(const Dims& d, const Target& target) {
  return only_gathers(d) || !is_ragged(d) || !target.whole_blocks;
}
// Longer rows store well enough one by one.
TILETUNE_SHARED constexpr bool can_pack(const Dims& d) {
  return only_gathers(d) && is_ragged(d) && d.row_bytes % 2 == 0 && d.row_bytes < 2 * kLineBytes;
}
TILETUNE_SHARED inline uint64_t resident_rows(const Dims& d) {
  return rows_of(d, d.adds != 0 ? d.to : d.from);
}
// It can only pay if each row is named several times.
TILETUNE_SHARED inline bool can_reside(const Dims& d, const Target& target) {
  const bool suits = d.adds != 0 || (only_gathers(d) && !(is_ragged(d) && target.whole_blocks));
  return suits && 4 * resident_rows(d) <= d.rows &&
         (resident_rows(d) + 2) * align_up(d.row_bytes, kBlockBytes) <= target.ub_bytes;
}

// With kVector a tile is whole slabs. If the table has only one, each index counts as a slab.
TILETUNE_SHARED constexpr bool shares_table(const Dims& d) { return d.slab_moves == d.rows; }
TILETUNE_SHARED constexpr bool shares_indices(const Dims& d) { return d.indices < d.rows; }
TILETUNE_SHARED constexpr uint64_t picks_of(const Dims& d) {
  return shares_table(d) ? 1 : d.slab_moves;
}
TILETUNE_SHARED constexpr uint64_t slab_bytes(const Dims& d) {
  return d.from.table_rows * d.row_bytes;
}
TILETUNE_SHARED constexpr uint64_t tile_slabs_bytes(const Tiling& t) {
  return shares_table(t.dims)
             ? 0
             : align_up(t.tile_rows / t.dims.slab_moves * slab_bytes(t.dims), kBlockBytes);
}
// Two slabs must fit the UB of any chip, with their indices, offsets and results.
TILETUNE_SHARED constexpr bool can_pick(const Dims& d) {
  return only_gathers(d) && d.spread == 1 && d.row_bytes == d.element_bytes &&
         (d.row_bytes == 2 || d.row_bytes == 4) &&
         slab_bytes(d) + 20 * picks_of(d) <= 90 * uint64_t{1024};
}

TILETUNE_SHARED constexpr bool has_tiles(const Tiling& t) {
  return t.key != kResident || t.dims.adds != 0;
}
TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kResults].at; }
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& /*t*/) { return 0; }

TILETUNE_SHARED inline void lay_out(Tiling& t) {
  const Dims& d = t.dims;
  const uint64_t tile_bytes = uint64_t{t.tile_rows} * t.pitch_bytes;
  const uint64_t tile_floats = d.weighs != 0 ? tile_bytes / d.element_bytes : 0;
  const uint64_t packed_bytes = t.key == kPacked ? t.tile_rows * d.row_bytes : 0;
  Layout layout(t.areas);
  layout.place(kTable, t.key == kResident ? resident_rows(d) * t.pitch_bytes : 0);
  layout.place(kOffsets, 4 * packed_bytes / packing_bytes(d));
  layout.place(kTerms, d.weighs != 0 && d.element_bytes == 2 ? 4 * uint64_t{t.pitch_bytes} : 0);
  layout.place(kSums, 4 * tile_floats);
  layout.place(kResults,
               kResultSlots * (d.weighs != 0 ? tile_bytes : align_up(packed_bytes, kBlockBytes)));
  layout.place(kTiles, has_tiles(t) ? t.slots * tile_bytes * d.terms : 0);
}

TILETUNE_SHARED inline Tiling make_vector_tiling(const Dims& d, const Knobs& knobs,
                                                 const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.key = kVector;
  t.pieces = 1;
  t.pitch_bytes = d.element_bytes;
  const uint64_t picks = picks_of(d);
  t.deal = deal_runs(d.rows, smaller(knobs.cores, target.cores),
                     picks * rows_per_line(picks, d.element_bytes, target), 1);
  const uint64_t share = largest_share(t.deal);
  // On v300, a Gather of 16-bit lanes reaches no further.
  const uint64_t most_slabs = shares_table(d) ? knobs.tile : 65536 / d.from.table_rows;
  const uint64_t slabs = larger(smaller(knobs.tile / picks, most_slabs), 1);
  t.tile_rows = static_cast<uint32_t>(smaller(slabs * picks, share));
  t.slots = static_cast<uint32_t>(smaller(knobs.buffers, div_up(share, t.tile_rows)));

  const uint64_t list_bytes =
      align_up(smaller(t.tile_rows, d.indices) * d.from.index_bytes, kBlockBytes);
  Layout layout(t.areas);
  layout.place(kTable, shares_table(d) ? slab_bytes(d) : shares_indices(d) ? list_bytes : 0);
  layout.place(kOffsets, kOffsetsCount * align_up(4 * uint64_t{t.tile_rows}, kBlockBytes));
  layout.place(kResults, kResultSlots * align_up(t.tile_rows * d.row_bytes, kBlockBytes));
  layout.place(kTiles, t.slots * (tile_slabs_bytes(t) + (shares_indices(d) ? 0 : list_bytes)));
  return t;
}

TILETUNE_SHARED inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  if (knobs.key == kVector) return make_vector_tiling(d, knobs, target);
  Tiling t = Tiling();
  t.dims = d;
  t.key = knobs.key;
  const uint64_t tile_bytes = uint64_t{knobs.tile} * d.element_bytes;
  const uint64_t pitch_bytes = storable_piece(
      d.row_bytes, t.key == kDirect ? tile_bytes : d.row_bytes, kBlockBytes, 1, target);
  t.pitch_bytes = static_cast<uint32_t>(pitch_bytes);
  t.pieces = div_up(d.row_bytes, pitch_bytes);

  // With rows enough, each stays with one core.
  const uint64_t granule = d.rows >= 4 * uint64_t{target.cores} ? t.pieces : 1;
  t.deal = deal_runs(d.rows * t.pieces, smaller(knobs.cores, target.cores),
                     larger(granule, rows_per_line(d.row_bytes, 1, target)), 1);
  const uint64_t share = largest_share(t.deal);
  const uint64_t most_rows = t.pieces > 1 ? 1 : smaller(share, kMostTileRows);
  t.tile_rows = static_cast<uint32_t>(smaller(larger(tile_bytes / pitch_bytes, 1), most_rows));
  t.slots = static_cast<uint32_t>(smaller(knobs.buffers, div_up(share, t.tile_rows) * d.lanes));
  lay_out(t);
  return t;
}

}  // namespace moves
}  // namespace tiletune
