// The tilings of the row ops, and the arithmetic from knobs to them: cut_up() deals out the work,
// and lay_out() then places the buffers. C++11 with no libraries.
#pragma once

#include "planner/npu/fusion_tiling.h"

namespace tiletune {
namespace rows {

using namespace tiling;

// The tiling key.
enum Schedule : uint32_t {
  kBatch,      // whole rows, many at a time
  kStream,     // a row in chunks; to apply, it is read twice, and may go to several cores
  kColumns,    // over a middle axis, in strips of columns, some lines of a strip at a time
  kApi,        // the vendor's call between loads and stores
  kBatchCall,  // on tensors in UB
  kApiCall,
  // Only for sums:
  kSplit,      // parts of rows over the cores; the first core adds them up
  kApiChunks,  // the vendor's call on one chunk of a row at a time
};

// All that is placed before kCollected makes up the temp buffer.
enum AreaId : uint32_t {
  kWork,
  kSpare,
  kFolds,
  kStatistics,
  kList,
  kWideParameters,
  kOffsets,
  kCollected,
  kSync,
  kResults,
  kParameters,
  kOutput,
  kInput,
  kAreaCount
};

// All that a tiling depends on of its op, and of the generation of its chip.
struct Needs {
  uint32_t applies;      // it writes a y like x; otherwise it only sums, to one result a row
  uint32_t parameters;   // inputs with a value for each column
  uint32_t results;      // outputs with a value for each row
  uint32_t spare_tiles;  // of floats, beside the one that it works in
  uint32_t takes_columns;
  uint32_t merges_early;  // merged chunks can stand for one chunk in a further merge
  uint32_t has_registers;
  uint32_t fuses;  // the op has arithmetic for them too
};

struct Dims {
  uint64_t rows;
  uint64_t length;
  uint64_t inner;  // elements between two of a row
  uint64_t element_bytes;
  float eps;
};

struct Knobs {
  Schedule schedule;
  uint32_t cores;
  uint32_t tile;  // elements; whole rows in a batch and in the vendor's call
  uint32_t buffers;
  uint32_t parts;
  uint32_t width;
  uint32_t pack;  // rows that end inside a block are packed in UB before they are stored
  uint32_t bypass;
  uint32_t round_rows;  // of the vendor's call
  uint32_t list;
  uint32_t second;      // the op's second call of the vendor's, in place of its first
  uint32_t widens;      // x is cast to f32 for the vendor's call
  uint32_t one_output;  // only x has several buffers
  uint32_t unroll;      // 0: not fused
  uint32_t gather;
};

constexpr uint32_t kApiWords = 26;     // of the largest of the vendor's tiling structs
constexpr uint64_t kListLength = 64;   // sums of chunks that are kept before they are added up
constexpr uint32_t kShortList = 8;     // chunks, for a stream under a small budget
constexpr uint64_t kMostParts = 1024;  // of all rows of a split together
// In registers:
constexpr uint32_t kMostUnroll = 8;        // rows side by side; the other walks take half as many
constexpr uint64_t kLongestGathered = 32;  // a longer row keeps most lanes busy by itself
constexpr uint64_t kMostFusedParts = 64;   // of a row, one to a lane

struct Tiling {
  Dims dims;
  Needs needs;
  Deal deal;  // of rows, of their parts, or of strips
  uint64_t part_elements;
  uint32_t schedule;
  uint32_t tile_rows;
  uint32_t pitch;  // elements of a tile's row in UB, and so of a chunk or across a strip
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t parts;
  uint32_t pack;
  uint32_t bypass;
  uint32_t unroll;      // registers that work side by side; 0: each step is a call on tensors
  uint32_t gather;      // each lane takes a row
  uint32_t list;        // of a stream: chunks whose statistics are kept until a merge; 0: all
  uint32_t flush_rows;  // whose results are stored together
  uint32_t round_rows;
  uint32_t api_option;  // the template argument of the vendor's call, such as isBasicBlock
  uint32_t api_second;
  uint32_t api_widens;  // f32 tiles around the call: none, one for both x and y, or one each
  // The vendor's struct for a full tile, for a core's shorter last one, and for the last core's.
  uint32_t api[3 * kApiWords];
  Area areas[kAreaCount];
};

TILETUNE_SHARED constexpr bool is_call(uint32_t schedule) {
  return schedule == kBatchCall || schedule == kApiCall;
}
TILETUNE_SHARED constexpr bool is_vendors(uint32_t schedule) {
  return schedule == kApi || schedule == kApiCall || schedule == kApiChunks;
}
TILETUNE_SHARED constexpr bool takes_whole_rows(uint32_t schedule) {
  return schedule == kBatch || schedule == kApi || is_call(schedule);
}

TILETUNE_SHARED constexpr uint64_t block_elements(const Dims& d) {
  return kBlockBytes / d.element_bytes;
}
TILETUNE_SHARED constexpr uint64_t padded_length(const Dims& d) {
  return align_up(d.length, block_elements(d));
}
TILETUNE_SHARED constexpr uint64_t tile_elements(const Tiling& t) {
  return uint64_t{t.tile_rows} * t.pitch;
}
// The vendor's call and our registers can have their rows packed on the way in as well as out.
TILETUNE_SHARED constexpr uint64_t slot_pitch(const Tiling& t) {
  return ((t.schedule == kApi || t.unroll != 0) && t.pack != 0) ||
                 (t.schedule == kBatch && t.gather != 0)
             ? t.dims.length
             : t.pitch;
}
TILETUNE_SHARED constexpr uint64_t row_chunks(const Tiling& t) {
  return div_up(t.dims.length, t.pitch);
}
TILETUNE_SHARED constexpr uint64_t part_chunks(const Tiling& t) {
  return div_up(t.part_elements, t.pitch);
}
TILETUNE_SHARED constexpr uint64_t strips_of(const Tiling& t) {
  return div_up(t.dims.inner, t.pitch);
}
TILETUNE_SHARED constexpr uint64_t strip_chunks(const Tiling& t) {
  return div_up(t.dims.length, t.tile_rows);
}
// For halving a tile's lines down to one.
TILETUNE_SHARED constexpr uint64_t halving_bytes(const Tiling& t) {
  return uint64_t{4} * t.pitch * (t.tile_rows / 2);
}
// Brcb fills eight blocks at a time.
TILETUNE_SHARED constexpr uint64_t table_floats(uint64_t rows) { return 8 * align_up(rows, 8); }
TILETUNE_SHARED constexpr uint64_t listed_chunks(const Tiling& t) {
  return t.list != 0 ? t.list : row_chunks(t);
}
TILETUNE_SHARED constexpr uint64_t list_floats(const Tiling& t) {
  return 8 * (listed_chunks(t) + 7);
}
// In registers, a table has a float for each row of a tile, and a list a block for each chunk.
TILETUNE_SHARED constexpr uint64_t table_pitch(const Tiling& t) {
  return align_up(t.schedule == kColumns ? t.pitch : t.tile_rows, 8);
}
TILETUNE_SHARED constexpr uint64_t fused_list_entries(const Tiling& t) {
  return larger(smaller(part_chunks(t), kFusedList), t.parts);
}
TILETUNE_SHARED constexpr bool crosses_cores(const Tiling& t) {
  return t.parts > 1 || t.schedule == kSplit;
}

TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kCollected].at; }
// The workspace has a block for each sum of a part, or for each statistic of a chunk.
TILETUNE_SHARED constexpr uint64_t flags_offset_bytes(const Tiling& t) {
  return t.schedule == kSplit ? kBlockBytes * t.deal.items
         : t.parts > 1        ? 2 * kBlockBytes * t.dims.rows * row_chunks(t)
                              : 0;
}
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& t) {
  return flags_offset_bytes(t) + t.areas[kSync].bytes;
}
// Tables are made with Brcb, which on v200 needs scratch.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Tiling& t, const Target& target) {
  return t.unroll != 0                                 ? kOverreadBytes
         : t.needs.applies != 0 && target.whole_blocks ? kScratchBytes
                                                       : 0;
}
// v200 cannot store one row's result without touching its neighbours'.
TILETUNE_SHARED constexpr bool shares_a_line(const Tiling& t, const Target& target) {
  return target.whole_blocks && t.needs.results != 0 && t.schedule == kStream && t.parts > 1 &&
         t.dims.rows > 1;
}
TILETUNE_SHARED constexpr bool has_too_many_parts(const Tiling& t) {
  return t.schedule == kSplit && t.deal.items > kMostParts;
}

TILETUNE_SHARED inline uint32_t clipped(uint64_t count) {
  return static_cast<uint32_t>(smaller(count, UINT32_MAX));
}

// Strips wide enough for long bursts, but enough of them for the cores.
TILETUNE_SHARED inline uint32_t usual_width(const Dims& d, uint64_t cores, uint64_t tile) {
  const uint64_t share = div_up(d.inner, div_up(cores, d.rows));
  return clipped(smaller(smaller(larger(tile / d.length, 256), tile), larger(share, 64)));
}

TILETUNE_SHARED inline void deal_strips(Tiling& t, const Knobs& knobs, uint64_t cores,
                                        const Target& target) {
  const Dims& d = t.dims;
  t.pitch =
      clipped(storable_piece(d.inner, knobs.width, block_elements(d), d.element_bytes, target));
  t.tile_rows = clipped(div_up(d.length, div_up(d.length, larger(knobs.tile / t.pitch, 1))));
  t.deal =
      deal_runs(d.rows * strips_of(t), cores, rows_per_line(d.inner, d.element_bytes, target), 1);
}

TILETUNE_SHARED inline void deal_to_apply(Tiling& t, const Knobs& knobs, uint64_t cores,
                                          const Target& target) {
  const Dims& d = t.dims;
  if (t.schedule == kStream) {
    t.pitch = clipped(storable_piece(d.length, knobs.tile, 64, d.element_bytes, target));
    const uint64_t parts = t.unroll != 0 ? smaller(knobs.parts, kMostFusedParts) : knobs.parts;
    t.part_elements = t.pitch * div_up(row_chunks(t), larger(smaller(parts, cores / d.rows), 1));
    t.parts = clipped(div_up(d.length, t.part_elements));
    t.list = t.parts == 1 && t.needs.merges_early != 0 && t.unroll == 0 ? knobs.list : 0;
  }
  // On v200 no two cores may share a cache line of any output.
  const uint64_t shortest = t.needs.results != 0 ? 1 : d.length;
  const uint64_t granule = t.parts > 1 ? 1 : rows_per_line(shortest, d.element_bytes, target);
  t.deal = deal_runs(d.rows * t.parts, cores, granule, 1);
}

TILETUNE_SHARED inline void deal_to_sum(Tiling& t, const Knobs& knobs, uint64_t cores,
                                        const Target& target) {
  const Dims& d = t.dims;
  if (t.schedule == kSplit)
    t.part_elements = smaller(d.length, align_up(div_up(d.length, knobs.parts), 256));
  t.parts = clipped(div_up(d.length, t.part_elements));
  // A batch is loaded with no padding, since one long burst is several times as fast as many short.
  if (t.schedule == kBatch && t.unroll == 0) t.pitch = clipped(d.length);
  if (!takes_whole_rows(t.schedule)) t.pitch = clipped(smaller(knobs.tile, t.part_elements));
  // Results in whole blocks are a must on v200, and spare v220 a slow store.
  const uint64_t block = block_elements(d);
  const bool must = target.whole_blocks && t.schedule != kSplit;
  const bool may = t.schedule == kBatch && d.rows / target.cores >= 8 * block;
  t.deal = deal_runs(d.rows * t.parts, cores, must || may ? block : 1, must ? block : 1);
}

// The vendor's call on some of the rows that lie in UB writes its results from a block on. The
// caller moves a single f32 result itself.
TILETUNE_SHARED inline uint64_t slice_rows(const Tiling& t, uint64_t wish) {
  const uint64_t block = t.api_widens != 0 ? 8 : block_elements(t.dims);
  if (t.needs.results == 0 || wish >= t.dims.rows) return wish;
  return wish >= block ? wish / block * block : t.api_widens != 0 ? 1 : block;
}

// Only padded rows that go side by side have a loop for kMostUnroll.
TILETUNE_SHARED inline void choose_walk(Tiling& t, const Knobs& knobs) {
  t.gather = takes_whole_rows(t.schedule) && t.dims.length <= kLongestGathered ? knobs.gather : 0;
  if (t.gather != 0) t.pack = 0;
  const bool takes_most =
      takes_whole_rows(t.schedule) && t.gather == 0 && t.pack == 0 && t.tile_rows >= kMostUnroll;
  t.unroll = unroll_within(t.unroll, takes_most ? kMostUnroll : kMostUnroll / 2);
}

TILETUNE_SHARED inline Tiling cut_up(const Needs& needs, const Dims& d, const Knobs& knobs,
                                     const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.needs = needs;
  t.schedule = knobs.schedule;
  t.api_second = is_vendors(t.schedule) ? knobs.second : 0;
  t.api_widens = knobs.widens;
  t.unroll = needs.fuses != 0 && !is_vendors(t.schedule) ? knobs.unroll : 0;
  t.parts = t.tile_rows = t.input_slots = t.output_slots = 1;
  t.part_elements = d.length;
  t.pitch = clipped(padded_length(d));
  const uint64_t cores = is_call(t.schedule) ? 1 : smaller(knobs.cores, target.cores);
  const auto deal = t.schedule == kColumns ? deal_strips
                    : needs.applies != 0   ? deal_to_apply
                                           : deal_to_sum;
  deal(t, knobs, cores, target);
  const uint64_t share = largest_share(t.deal);
  uint64_t tiles = share * (t.schedule == kColumns ? strip_chunks(t) : part_chunks(t));
  if (takes_whole_rows(t.schedule)) {
    const bool takes_all =
        t.schedule == kBatchCall && t.unroll != 0;  // as it needs no temp for them
    const uint64_t wish = takes_all ? share : larger(knobs.tile / d.length, 1);
    t.tile_rows = clipped(smaller(share, t.schedule == kApiCall ? slice_rows(t, wish) : wish));
    tiles = div_up(share, t.tile_rows);
  }
  if (!is_call(t.schedule)) {
    const uint64_t reads = needs.applies != 0 && t.schedule == kStream ? 2 : 1;
    t.input_slots = clipped(smaller(knobs.buffers, reads * tiles));
    const uint64_t outputs = smaller(knobs.buffers, knobs.one_output != 0 ? 1 : 2);
    t.output_slots = needs.applies != 0 ? clipped(smaller(outputs, tiles)) : 2;
  }
  const bool loops = t.schedule == kBatch || t.schedule == kApi;
  t.pack = loops && t.tile_rows > 1 && t.pitch != d.length ? knobs.pack : 0;
  if (t.unroll != 0) choose_walk(t, knobs);
  t.bypass = loops ? knobs.bypass : 0;
  t.round_rows = is_vendors(t.schedule) ? clipped(smaller(knobs.round_rows, t.tile_rows)) : 0;
  return t;
}

TILETUNE_SHARED inline void place_temp_to_apply(Layout& layout, const Tiling& t) {
  const bool narrow = t.dims.element_bytes == 2;
  const bool streams = t.schedule == kStream;
  const uint64_t tile_bytes = 4 * tile_elements(t);
  layout.place(kWork, narrow || !takes_whole_rows(t.schedule) || t.pack != 0 ? tile_bytes : 0);
  layout.place(kSpare,
               larger(t.needs.spare_tiles * tile_bytes, narrow ? t.pack * tile_bytes / 2 : 0));
  if (t.schedule == kColumns) {
    layout.place(kFolds, halving_bytes(t));
    return layout.place(kStatistics, uint64_t{8} * t.pitch);
  }
  layout.place(kFolds, larger(fold_bytes(t.tile_rows, t.pitch),
                              streams ? fold_bytes(1, list_floats(t)) : 0));
  layout.place(kStatistics, 4 * (align_up(t.tile_rows, 8) + 24 + 2 * table_floats(t.tile_rows)));
  if (streams) layout.place(kList, 12 * list_floats(t));
  layout.place(kWideParameters,
               narrow && !streams ? uint64_t{4} * t.needs.parameters * t.pitch : 0);
  layout.place(kOffsets, t.pack * tile_bytes);
  if (is_call(t.schedule)) layout.place(kList, 4 * align_up(t.dims.rows, 8) * t.needs.results);
}

TILETUNE_SHARED inline void place_temp_to_sum(Layout& layout, const Tiling& t,
                                              uint64_t api_temp_bytes) {
  const bool narrow = t.dims.element_bytes == 2;
  layout.place(kWork, narrow ? 4 * tile_elements(t) : 0);
  if (t.schedule == kColumns) return layout.place(kFolds, halving_bytes(t));
  if (t.schedule == kApiChunks) return layout.place(kFolds, api_temp_bytes + 2 * kBlockBytes);
  layout.place(kFolds, larger(fold_bytes(t.tile_rows, t.pitch),
                              t.schedule == kSplit ? fold_bytes(t.dims.rows, 8 * t.parts) : 0) +
                           (is_call(t.schedule) && narrow ? 4 * align_up(t.dims.rows, 8) : 0));
}

TILETUNE_SHARED inline void place_temp_to_fuse(Layout& layout, const Tiling& t) {
  const uint64_t table_bytes = 4 * table_pitch(t);
  if (t.needs.applies == 0) {
    const bool narrows = is_call(t.schedule) && t.dims.element_bytes == 2;
    layout.place(kStatistics, table_bytes);
    layout.place(kFolds, t.schedule == kSplit ? fold_bytes(t.dims.rows, 8 * t.parts)
                         : narrows            ? table_bytes
                                              : 0);
  } else if (t.schedule == kColumns) {
    layout.place(kStatistics, table_bytes * (strip_chunks(t) > 1 ? 4 : 2));
  } else if (t.schedule == kStream) {
    layout.place(kStatistics, kBlockBytes);
    layout.place(kList, kBlockBytes * fused_list_entries(t));
  } else {
    layout.place(kStatistics, table_bytes * t.needs.results);
  }
}

// The offsets for packing are made in the temp buffer, before the first call.
TILETUNE_SHARED inline void place_temp_to_call(Layout& layout, const Tiling& t,
                                               uint64_t api_temp_bytes) {
  const uint64_t packed = t.pack != 0 ? tile_elements(t) : 0;
  const uint64_t widens = t.api_widens != 0 ? 1 : 0;
  const uint64_t rows = is_call(t.schedule) ? t.dims.rows : t.tile_rows;
  layout.place(kWork, larger(api_temp_bytes, 8 * packed));
  layout.place(kSpare, 4 * align_up(t.dims.length, 8) * t.tile_rows * t.api_widens);
  layout.place(kWideParameters, 4 * widens * t.needs.parameters * t.pitch);
  layout.place(kStatistics, 4 * widens * t.needs.results * (align_up(rows, 8) + 8));
  layout.place(kFolds, packed * t.dims.element_bytes * (1 + t.needs.applies));
  layout.place(kList, 4 * packed);
  layout.place(kOffsets, t.pack != 0 ? 4 * t.dims.length * t.tile_rows * t.needs.applies : 0);
}

// How many results UB holds at once. Ours are collected as floats, with a block to spare, since
// v200 must not be left with less than one to store.
TILETUNE_SHARED inline uint64_t plan_results(Tiling& t) {
  const uint64_t block = block_elements(t.dims);
  if (t.needs.results == 0) return 0;
  if (t.schedule == kColumns) return t.pitch;
  const uint64_t usual =
      t.needs.applies != 0
          ? align_up(256, t.tile_rows)
          : align_up(512, t.tile_rows * block / common_divisor(t.tile_rows, block));
  t.flush_rows = clipped(is_call(t.schedule) || t.schedule == kSplit ? t.dims.rows
                         : t.schedule == kApi                        ? t.tile_rows
                                              : smaller(largest_share(t.deal), usual));
  return t.flush_rows + (is_call(t.schedule) || t.schedule == kApi ? 0 : block);
}

// `api_temp_bytes` is what the vendor's call uses, in the schedules that make one.
TILETUNE_SHARED inline void lay_out(Tiling& t, const Target& target, uint64_t api_temp_bytes = 0) {
  const uint64_t element_bytes = t.dims.element_bytes;
  const bool applies = t.needs.applies != 0;
  const bool is_one_call = t.schedule == kApi || t.schedule == kApiCall;
  const uint64_t held = plan_results(t);
  Layout layout(t.areas);
  if (is_one_call) {
    place_temp_to_call(layout, t, api_temp_bytes);
  } else if (t.unroll != 0) {
    place_temp_to_fuse(layout, t);
  } else {
    applies ? place_temp_to_apply(layout, t) : place_temp_to_sum(layout, t, api_temp_bytes);
  }
  const bool collects = !is_one_call && !is_call(t.schedule);
  layout.place(kCollected, collects ? 4 * align_up(held, 8) * t.needs.results : 0);
  if (!applies && !takes_whole_rows(t.schedule) && t.schedule != kColumns)
    layout.place(kList, 4 * kListLength + flags_offset_bytes(t));
  layout.place(kSync, crosses_cores(t) && target.whole_blocks ? kBlockBytes * t.deal.cores : 0);
  layout.place(kResults, t.needs.results * align_up(held * element_bytes, kBlockBytes) *
                             (applies && collects ? 1 : t.output_slots));
  // A stream loads the parameters beside each chunk.
  const uint64_t parameter_bytes = element_bytes * t.needs.parameters * t.pitch;
  layout.place(kParameters, t.schedule == kStream ? 0 : parameter_bytes);
  const uint64_t slot_bytes =
      align_up((is_call(t.schedule) ? t.dims.rows : t.tile_rows) * slot_pitch(t) * element_bytes,
               kBlockBytes);
  const uint64_t output_bytes = applies ? slot_bytes * t.output_slots : 0;
  const uint64_t input_bytes =
      (slot_bytes + (t.schedule == kStream ? parameter_bytes : 0)) * t.input_slots;
  const bool sums_casts = element_bytes == 2 && collects && t.schedule != kColumns;
  if (!is_vendors(t.schedule) && t.unroll == 0 && (applies || sums_casts))
    layout.leave_section(output_bytes + input_bytes, target.ub_bytes - reserved_bytes(t, target));
  layout.place(kOutput, output_bytes);
  layout.place(kInput, input_bytes);
}

}  // namespace rows
}  // namespace tiletune
