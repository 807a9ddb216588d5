// The tilings of LayerNorm, RMSNorm and Softmax, and the arithmetic from knobs to them. C++11 with
// no libraries.
#pragma once

#include "planner/npu/common_columns_tiling.h"

namespace tiletune {
namespace rows {

using namespace tiling;

enum Kind : uint32_t { kLayerNorm, kRmsNorm, kSoftmax };

// The tiling key.
enum Schedule : uint32_t {
  kBatch,      // whole rows, many at a time
  kStream,     // a row in chunks, read twice; its parts may go to several cores
  kColumns,    // Softmax over a middle axis
  kApi,        // the vendor's call between loads and stores
  kBatchCall,  // on tensors in UB
  kApiCall,
};

// Those before kCollected make up the temp buffer.
enum AreaId : uint32_t {
  kWork,
  kSquares,
  kFolds,
  kStatistics,
  kList,
  kAffine,
  kOffsets,
  kCollected,
  kSync,
  kMoments,
  kParameters,
  kOutput,
  kInput,
  kAreaCount
};

struct Dims {
  uint64_t rows;
  uint64_t length;
  uint64_t inner;  // elements between two of a row; above 1 only for Softmax
  uint64_t element_bytes;
  float eps;
};

struct Knobs {
  Schedule schedule;
  uint32_t cores;
  uint32_t tile;  // elements; whole rows in a batch and in the vendor's call
  uint32_t buffers;
  uint32_t parts;
  uint32_t pack;  // rows that end inside a block are packed in UB before they are stored
  uint32_t bypass;
  uint32_t width;
  uint32_t round_rows;  // of the vendor's call
  uint32_t reuses_source;
  uint32_t basic_block;
};

struct Tiling {
  Dims dims;
  Deal deal;  // of rows, of their parts, or of strips
  Columns columns;
  uint32_t kind;
  uint32_t schedule;
  uint32_t tile_rows;
  uint32_t pitch;  // elements of a tile's row in UB
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t parts;
  uint32_t part_chunks;
  uint32_t pack;
  uint32_t bypass;
  uint32_t flush_rows;  // means and variances that are stored together
  uint32_t round_rows;
  uint32_t last_round_rows;  // in a shorter last tile
  uint32_t reuses_source;
  uint32_t basic_block;
  Area areas[kAreaCount];
};

constexpr uint64_t block_elements(const Dims& d) { return kBlockBytes / d.element_bytes; }
constexpr uint64_t padded_length(const Dims& d) { return align_up(d.length, block_elements(d)); }
constexpr bool is_call(uint32_t schedule) { return schedule >= kBatchCall; }
constexpr bool is_vendors(uint32_t schedule) { return schedule == kApi || schedule == kApiCall; }
constexpr uint64_t parameters_of(uint32_t kind) {
  return kind == kLayerNorm ? 2 : kind == kRmsNorm ? 1 : 0;
}
constexpr uint64_t row_chunks(const Tiling& t) { return div_up(t.dims.length, t.pitch); }
// Brcb fills eight blocks at a time.
constexpr uint64_t table_floats(uint64_t rows) { return 8 * align_up(rows, 8); }
constexpr uint64_t list_floats(const Tiling& t) { return 8 * (row_chunks(t) + 7); }

constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kCollected].at; }
constexpr uint64_t flags_offset_bytes(const Tiling& t) {
  return t.parts > 1 ? 2 * kBlockBytes * t.dims.rows * row_chunks(t) : 0;
}
constexpr uint64_t workspace_bytes(const Tiling& t) {
  return flags_offset_bytes(t) + t.areas[kSync].bytes;
}
// The vendor's LayerNorm uses Select, and v200's Brcb needs scratch as well.
constexpr uint64_t reserved_bytes(const Tiling& t, const Target& target) {
  return (is_vendors(t.schedule) && t.kind == kLayerNorm) || target.whole_blocks ? kScratchBytes
                                                                                 : 0;
}

// What the vendor's kernel uses for rounds of `round` rows, in a call on `rows`.
inline uint64_t api_temp_floats(const Tiling& t, uint64_t rows, uint64_t round) {
  const bool narrow = t.dims.element_bytes == 2;
  const uint64_t pitch = padded_length(t.dims);
  if (t.kind == kSoftmax) return round * (block_elements(t.dims) + pitch + 64);
  if (t.kind == kRmsNorm) return (narrow ? 2 : 1) * round * pitch + align_up(round, 8);
  return (!narrow && t.reuses_source != 0 ? 2 : 3) * round * pitch +
         (narrow ? 2 * align_up(rows, 8) : 0);
}

inline uint32_t clipped(uint64_t count) {
  return static_cast<uint32_t>(smaller(count, UINT32_MAX));
}

inline void cut_up(Tiling& t, const Knobs& knobs, const Target& target) {
  const Dims& d = t.dims;
  const uint64_t cores = is_call(t.schedule) ? 1 : smaller(knobs.cores, target.cores);
  t.parts = t.tile_rows = 1;
  if (t.schedule == kColumns) {
    const Columns whole = {d.rows, d.length, d.inner, knobs.width, 0};
    t.columns = plan_columns(whole, knobs.tile, d.element_bytes, target);
    t.deal = deal_columns(t.columns, cores, d.element_bytes, target);
    t.tile_rows = t.columns.tile_rows;
    t.pitch = t.columns.width;
    return;
  }
  t.pitch = clipped(padded_length(d));
  if (t.schedule == kStream) {
    t.pitch = clipped(storable_piece(d.length, knobs.tile, 64, d.element_bytes, target));
    t.part_chunks = clipped(div_up(row_chunks(t), larger(smaller(knobs.parts, cores / d.rows), 1)));
    t.parts = clipped(div_up(row_chunks(t), t.part_chunks));
  }
  // On v200 no two cores may share a cache line of means.
  const uint64_t granule =
      t.parts > 1 ? 1 : rows_per_line(t.kind == kLayerNorm ? 1 : d.length, d.element_bytes, target);
  t.deal = deal_runs(d.rows * t.parts, cores, granule, 1);
  if (t.schedule == kApiCall) t.tile_rows = clipped(d.rows);
  if (t.schedule != kApiCall && t.schedule != kStream)
    t.tile_rows = clipped(smaller(largest_share(t.deal), larger(knobs.tile / d.length, 1)));
}

inline void place_temp(Layout& layout, const Tiling& t) {
  const bool narrow = t.dims.element_bytes == 2;
  const uint64_t tile_bytes = uint64_t{4} * t.tile_rows * t.pitch;
  if (is_vendors(t.schedule))
    return layout.place(kWork, 4 * api_temp_floats(t, t.tile_rows, t.round_rows));
  if (t.schedule == kColumns) {
    layout.place(kWork, tile_bytes);
    layout.place(kFolds, halving_bytes(t.columns));
    return layout.place(kStatistics, uint64_t{8} * t.pitch);
  }
  const bool streams = t.schedule == kStream;
  layout.place(kWork, narrow || streams || t.pack != 0 ? tile_bytes : 0);
  layout.place(kSquares, t.kind != kSoftmax      ? tile_bytes
                         : narrow && t.pack != 0 ? tile_bytes / 2
                                                 : 0);
  layout.place(kFolds, larger(fold_bytes(t.tile_rows, t.pitch),
                              streams ? fold_bytes(1, list_floats(t)) : 0));
  layout.place(kStatistics, 4 * (align_up(t.tile_rows, 8) + 24 + 2 * table_floats(t.tile_rows)));
  layout.place(kList, streams ? 12 * list_floats(t) : 0);
  layout.place(kAffine, narrow && !streams ? 4 * parameters_of(t.kind) * t.pitch : 0);
  layout.place(kOffsets, t.pack != 0 ? tile_bytes : 0);
}

inline Tiling make_tiling(Kind kind, const Dims& d, const Knobs& knobs, const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.kind = kind;
  t.schedule = knobs.schedule;
  cut_up(t, knobs, target);
  const bool call = is_call(t.schedule);
  const bool whole_rows = t.schedule != kStream && t.schedule != kColumns;
  const uint64_t share = largest_share(t.deal);
  const uint64_t tiles =
      whole_rows ? div_up(share, t.tile_rows)
                 : share * (t.schedule == kStream ? t.part_chunks : chunks_of(t.columns));
  t.input_slots =
      call ? 1 : clipped(smaller(knobs.buffers, t.schedule == kStream ? 2 * tiles : tiles));
  t.output_slots = call ? 1 : clipped(smaller(smaller(knobs.buffers, 2), tiles));
  t.pack = t.schedule == kBatch && t.tile_rows > 1 && t.pitch != d.length ? knobs.pack : 0;
  t.bypass = t.schedule == kBatch ? knobs.bypass : 0;
  if (is_vendors(t.schedule)) {
    t.round_rows = t.last_round_rows = clipped(smaller(knobs.round_rows, t.tile_rows));
    t.reuses_source = knobs.reuses_source;
    t.basic_block = knobs.basic_block;
  }
  const uint64_t moments = kind == kLayerNorm ? 2 : 0;
  const bool collects = !is_vendors(t.schedule);
  t.flush_rows = moments != 0 && collects
                     ? clipped(call ? d.rows : smaller(share, align_up(256, t.tile_rows)))
                     : 0;
  const uint64_t held = collects && !call ? t.flush_rows + block_elements(d)
                        : call            ? d.rows
                                          : t.tile_rows;

  Layout layout(t.areas);
  place_temp(layout, t);
  if (call && collects) layout.place(kList, 4 * moments * align_up(held, 8));
  layout.place(kCollected, collects && !call ? 4 * moments * align_up(held, 8) : 0);
  layout.place(kSync, t.parts > 1 && target.whole_blocks ? kBlockBytes * t.deal.cores : 0);
  layout.place(kMoments, moments * align_up(held * d.element_bytes, kBlockBytes) *
                             (collects ? 1 : t.output_slots));
  layout.place(kParameters, whole_rows ? parameters_of(kind) * t.pitch * d.element_bytes : 0);
  const uint64_t slot_bytes = (call ? d.rows : t.tile_rows) * t.pitch * d.element_bytes;
  const uint64_t input_bytes =
      slot_bytes * t.input_slots * (t.schedule == kStream ? 1 + parameters_of(kind) : 1);
  if (!is_vendors(t.schedule))
    layout.leave_section(slot_bytes * t.output_slots + input_bytes,
                         target.ub_bytes - reserved_bytes(t, target));
  layout.place(kOutput, slot_bytes * t.output_slots);
  layout.place(kInput, input_bytes);
  return t;
}

// v200 cannot store one row's mean without touching its neighbours'.
constexpr bool shares_a_line(const Tiling& t, const Target& target) {
  return target.whole_blocks && t.kind == kLayerNorm && t.parts > 1 && t.dims.rows > 1;
}

}  // namespace rows
}  // namespace tiletune
