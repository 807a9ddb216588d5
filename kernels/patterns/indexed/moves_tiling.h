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
};

enum AreaId : uint32_t { kTable, kOffsets, kTerms, kSums, kResults, kTiles, kAreaCount };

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
constexpr bool can_run(const Dims& d, const Target& target) {
  return only_gathers(d) || !is_ragged(d) || !target.whole_blocks;
}
// Longer rows store well enough one by one.
constexpr bool can_pack(const Dims& d) {
  return only_gathers(d) && is_ragged(d) && d.row_bytes % 2 == 0 && d.row_bytes < 2 * kLineBytes;
}
inline uint64_t resident_rows(const Dims& d) { return rows_of(d, d.adds != 0 ? d.to : d.from); }
// It can only pay if each row is named several times.
inline bool can_reside(const Dims& d, const Target& target) {
  const bool suits = d.adds != 0 || (only_gathers(d) && !(is_ragged(d) && target.whole_blocks));
  return suits && 4 * resident_rows(d) <= d.rows &&
         (resident_rows(d) + 2) * align_up(d.row_bytes, kBlockBytes) <= target.ub_bytes;
}

TILETUNE_SHARED constexpr bool has_tiles(const Tiling& t) {
  return t.key != kResident || t.dims.adds != 0;
}
TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kResults].at; }
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& /*t*/) { return 0; }

inline void lay_out(Tiling& t) {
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

inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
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
