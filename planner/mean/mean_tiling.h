// Mean's tilings, and the arithmetic from knobs to them. C++11 with no libraries.
#pragma once

#include "planner/npu/common_columns_tiling.h"

namespace tiletune {
namespace mean {

using namespace tiling;

// The tiling key.
enum Schedule : uint32_t {
  kBatch,      // many whole rows at a time, packed as they lie in global memory
  kStream,     // one row at a time, in tiles
  kSplit,      // parts of rows over the cores; the first core adds them up
  kApi,        // the vendor's call between loads and stores
  kApiChunks,  // the same for one piece of a row at a time
  kBatchCall,  // on tensors in UB
  kApiCall,
  kColumns,  // over a middle axis
};

// Those before kSums make up the temp buffer.
enum AreaId : uint32_t { kWork, kFolds, kSums, kPartials, kSync, kOutput, kInput, kAreaCount };

struct Dims {
  uint64_t rows;
  uint64_t length;
  uint64_t element_bytes;
  uint64_t inner;  // elements between two of a row
};

struct Knobs {
  Schedule schedule;
  uint32_t cores;
  uint32_t tile;  // elements; whole rows in a batch and in the vendor's call
  uint32_t buffers;
  uint32_t parts;
  uint32_t half_sums;  // the vendor's call accumulates in f16
};

// What the vendor's call takes: 12 bytes, in its spelling.
struct MeanParams {
  uint32_t outter, inner, n;
};

struct Tiling {
  Dims dims;
  Deal deal;  // of rows, or in a split of their parts
  uint64_t part_elements;
  uint32_t schedule;
  uint32_t parts;
  uint32_t tile_rows;
  uint32_t tile_elements;
  uint32_t input_slots;
  uint32_t flush_rows;  // results that are stored together
  uint32_t half_sums;
  Area areas[kAreaCount];
  Columns columns;
};

constexpr uint64_t kListLength = 64;   // sums of tiles that a stream keeps before it adds them up
constexpr uint64_t kMostParts = 1024;  // of all rows together

constexpr uint64_t block_elements(const Dims& d) { return kBlockBytes / d.element_bytes; }
constexpr uint64_t padded_length(const Dims& d) { return align_up(d.length, block_elements(d)); }
constexpr bool is_call(uint32_t schedule) { return schedule == kBatchCall || schedule == kApiCall; }
constexpr bool takes_whole_rows(uint32_t schedule) {
  return schedule == kBatch || schedule == kApi || is_call(schedule);
}

// What the vendor's kernel really uses of its temp buffer.
constexpr uint64_t api_temp_bytes(const Dims& d, bool half_sums) {
  return d.element_bytes == 2 && !half_sums
             ? 4 * padded_length(d) + align_up(4 * div_up(d.length, 64), kBlockBytes)
         : d.length * d.element_bytes <= 256
             ? 0
             : align_up(div_up(d.length * d.element_bytes, 256) * d.element_bytes, kBlockBytes);
}

constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kSums].at; }
constexpr uint64_t flags_offset_bytes(const Tiling& t) {
  return t.schedule == kSplit ? kBlockBytes * t.deal.items : 0;
}
constexpr uint64_t workspace_bytes(const Tiling& t) {
  return flags_offset_bytes(t) + t.areas[kSync].bytes;
}

// The vendor's call has its results stored at once, which on v200 must be whole blocks.
constexpr bool can_store_each_call(const Tiling& t, const Target& target) {
  return !target.whole_blocks || t.tile_rows == largest_share(t.deal) ||
         (t.tile_rows % block_elements(t.dims) == 0 && t.tile_rows > block_elements(t.dims));
}

inline void deal_out(Tiling& t, const Knobs& knobs, const Target& target) {
  const Dims& d = t.dims;
  const uint64_t cores = is_call(t.schedule) ? 1 : smaller(knobs.cores, target.cores);
  t.part_elements = t.schedule == kSplit
                        ? smaller(d.length, align_up(div_up(d.length, knobs.parts), 256))
                        : d.length;
  t.parts = static_cast<uint32_t>(div_up(d.length, t.part_elements));
  // Results in whole blocks are a must on v200, and spare v220 a slow store.
  const uint64_t block = block_elements(d);
  const bool must = target.whole_blocks && t.schedule != kSplit;
  const bool may = t.schedule == kBatch && d.rows / target.cores >= 8 * block;
  t.deal = deal_runs(d.rows * t.parts, cores, must || may ? block : 1, must ? block : 1);
}

inline void place_temp(Layout& layout, const Tiling& t) {
  const Dims& d = t.dims;
  const uint64_t floats = d.element_bytes == 4 ? 0 : t.tile_elements;
  if (t.schedule == kApi || t.schedule == kApiCall) {
    layout.place(kWork, api_temp_bytes(d, t.half_sums != 0));
  } else if (t.schedule == kApiChunks) {
    const Dims chunk = {1, t.tile_elements, 4, 1};
    layout.place(kWork, 4 * floats);
    layout.place(kFolds, api_temp_bytes(chunk, false) + 2 * kBlockBytes);
  } else {
    layout.place(kWork, 4 * floats);
    layout.place(
        kFolds,
        larger(fold_bytes(t.tile_rows, t.tile_elements / t.tile_rows),
               t.schedule == kSplit ? fold_bytes(d.rows, 8 * t.parts) : 0) +
            (t.schedule == kBatchCall && d.element_bytes == 2 ? 4 * align_up(d.rows, 8) : 0));
  }
}

inline Tiling make_column_tiling(const Dims& d, const Knobs& knobs, uint32_t width,
                                 const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.schedule = kColumns;
  const Columns whole = {d.rows, d.length, d.inner, width, 0};
  t.columns = plan_columns(whole, knobs.tile, d.element_bytes, target);
  t.deal = deal_columns(t.columns, smaller(knobs.cores, target.cores), d.element_bytes, target);
  t.tile_elements = static_cast<uint32_t>(tile_elements_of(t.columns));
  t.input_slots =
      static_cast<uint32_t>(smaller(knobs.buffers, largest_share(t.deal) * chunks_of(t.columns)));
  Layout layout(t.areas);
  layout.place(kWork, d.element_bytes == 4 ? 0 : uint64_t{4} * t.tile_elements);
  layout.place(kFolds, halving_bytes(t.columns));
  layout.place(kSums, uint64_t{4} * t.columns.width);
  layout.place(kOutput, 2 * d.element_bytes * t.columns.width);
  layout.place(kInput, d.element_bytes * t.tile_elements * t.input_slots);
  return t;
}

inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.schedule = knobs.schedule;
  t.half_sums = knobs.half_sums;
  deal_out(t, knobs, target);
  const uint64_t share = largest_share(t.deal);
  const uint64_t block = block_elements(d);
  const bool whole_rows = takes_whole_rows(t.schedule);
  const uint64_t rows = t.schedule == kApiCall ? share
                        : whole_rows           ? smaller(share, larger(knobs.tile / d.length, 1))
                                               : 1;
  const uint64_t pitch = t.schedule == kBatch ? d.length
                         : whole_rows         ? padded_length(d)
                                              : smaller(knobs.tile, t.part_elements);
  t.tile_rows = static_cast<uint32_t>(smaller(rows, UINT32_MAX));
  t.tile_elements = static_cast<uint32_t>(smaller(rows * pitch, UINT32_MAX));
  t.input_slots = static_cast<uint32_t>(
      is_call(t.schedule)
          ? 1
          : smaller(knobs.buffers,
                    whole_rows ? div_up(share, rows) : share * div_up(t.part_elements, pitch)));

  const uint64_t step = rows * block / common_divisor(rows, block);
  const uint64_t flush = t.schedule == kSplit ? d.rows
                         : t.schedule == kApi ? rows
                                              : smaller(share, align_up(512, step));
  t.flush_rows = static_cast<uint32_t>(smaller(flush, UINT32_MAX));
  const bool collects = !is_call(t.schedule) && t.schedule != kApi;
  const uint64_t held = is_call(t.schedule) ? d.rows : flush + (collects ? block : 0);

  Layout layout(t.areas);
  place_temp(layout, t);
  layout.place(kSums, collects ? 4 * held : 0);
  layout.place(kPartials, whole_rows ? 0 : 4 * kListLength + flags_offset_bytes(t));
  layout.place(kSync, t.schedule == kSplit && target.whole_blocks ? kBlockBytes * t.deal.cores : 0);
  layout.place(kOutput,
               align_up(held * d.element_bytes, kBlockBytes) * (is_call(t.schedule) ? 1 : 2));
  const uint64_t input_bytes =
      align_up((is_call(t.schedule) ? d.rows : rows) * pitch * d.element_bytes, kBlockBytes) *
      t.input_slots;
  if (t.schedule <= kSplit && d.element_bytes == 2) {
    layout.leave_section(input_bytes, target.ub_bytes);
  }
  layout.place(kInput, input_bytes);
  return t;
}

}  // namespace mean
}  // namespace tiletune
