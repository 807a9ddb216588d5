// GroupNorm's tilings, and the arithmetic from knobs to our own. C++11 with no libraries, so
// that host code outside tiletune can hold the same arithmetic.
#pragma once

#include "planner/npu/fusion_tiling.h"

namespace tiletune {
namespace groupnorm {

using namespace tiling;

// The bytes and names of the library's struct, for host code that has no toolkit. Sizes and
// positions count floats.
struct GroupNormTiling {
  uint32_t n, c, hw, g, d, hwAlignSize, dhwAlignSize, inputXSize, meanVarSize, numberOfTmpBuf;
  uint32_t meanTmpTensorPos, meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize;
  uint32_t tmpBufSize, oneTmpSize, firstTmpStartPos, secondTmpStartPos, thirdTmpStartPos;
  uint32_t loopRound, inputRoundSize, inputTailSize, inputTailPos;
  uint32_t meanVarRoundSize, meanVarTailSize, meanVarTailPos, bshCurLength, bsCurLength;
  float factor;
  bool smallShape;
};
static_assert(sizeof(GroupNormTiling) == 120, "the vendor's kernel reads these bytes");

// The tiling key.
enum Schedule : uint32_t {
  kStream,         // one group at a time, in tiles
  kBatch,          // many whole groups at a time
  kBatchCall,      // the same on tensors in UB
  kApi,            // the vendor's API kernel between loads and stores
  kApiCall,        // the same on tensors in UB
  kStockOperator,  // the vendor's operator
};

// How a stream applies each channel's scale and shift.
enum Apply : uint32_t {
  kScalars,      // Muls and Adds for each channel
  kBroadcast,    // tables of whole channels
  kElementwise,  // every element is a channel
};

// Those before kRawGamma make up the temp buffer.
enum AreaId : uint32_t {
  kWork0,
  kWork1,
  kFolds,
  kTotals,
  kScale,
  kShift,
  kSpare,
  kGamma,
  kBeta,
  kRawGamma,
  kRawBeta,
  kStatistics,
  kPartials,
  kSync,
  kInput,
  kOutput,
  kAreaCount,
};

struct Dims {
  uint64_t samples;
  uint64_t groups_per_sample;
  uint64_t channels_per_group;
  uint64_t channel_elements;
  uint64_t element_bytes;
  float eps;
};

struct Tiling {
  Dims dims;
  // An item is a part of a group in a stream, a call of the API, or else a group.
  Deal deal;
  uint32_t parts;          // of a group
  uint32_t part_elements;  // the last part may be shorter
  uint32_t tile_elements;
  uint32_t round_groups;  // that a batch takes at a time
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t resident_tiles;   // stay in UB from the first pass to the second
  uint32_t fold_depth;       // BlockReduceSums of a tile before it joins the running totals
  uint32_t reduce_mask;      // lanes of the closing WholeReduceSum, at most
  uint32_t apply;            // an Apply
  uint32_t window_channels;  // of gamma and beta in UB at a time
  uint32_t bypass_l2;        // so many of every kBypassPeriod tiles are loaded past L2
  uint32_t reuse_source;
  uint32_t relays;         // means and variances reach their stores through the workspace
  uint32_t unroll;         // of a stream in registers; 0: each step is a call on tensors
  uint32_t has_registers;  // of the chip, for the fallback
  Area areas[kAreaCount];
  GroupNormTiling api;
};

constexpr uint64_t kMaxSplitItems = 32;    // of one core, when groups are split
constexpr uint64_t kStatisticsBatch = 64;  // groups whose mean and variance leave together
constexpr uint64_t kStatisticsVectors = 6;
constexpr uint32_t kMostUnroll = 4;

TILETUNE_SHARED constexpr uint64_t group_count(const Dims& d) {
  return d.samples * d.groups_per_sample;
}
TILETUNE_SHARED constexpr uint64_t channel_count(const Dims& d) {
  return d.groups_per_sample * d.channels_per_group;
}
TILETUNE_SHARED constexpr uint64_t group_elements(const Dims& d) {
  return d.channels_per_group * d.channel_elements;
}
// In a batch and in the API, each channel is padded with zeros to whole blocks.
TILETUNE_SHARED constexpr uint64_t channel_pitch(const Dims& d) {
  return align_up(d.channel_elements, kBlockBytes / d.element_bytes);
}
TILETUNE_SHARED constexpr uint64_t group_pitch(const Dims& d) {
  return d.channels_per_group * channel_pitch(d);
}

// A window of gamma and beta starts on an L2 line, unless it holds them whole.
TILETUNE_SHARED constexpr uint64_t window_start(const Tiling& t, uint64_t channel) {
  return t.window_channels >= channel_count(t.dims)
             ? 0
             : channel - channel % (kLineBytes / t.dims.element_bytes);
}

// Whether the vendor's operator puts several channels in a tile of its second pass.
TILETUNE_SHARED constexpr bool stock_packs_channels(const Dims& d) {
  return d.channel_elements == channel_pitch(d) && d.channel_elements <= 4096;
}

// f32 needs no converted copy of gamma and beta.
TILETUNE_SHARED inline void place_window(Layout& layout, const Tiling& t) {
  const uint64_t channels = align_up(t.window_channels, 16);
  const uint64_t element_bytes = t.dims.element_bytes;
  layout.place(kGamma, element_bytes == 4 ? 0 : 4 * channels);
  layout.place(kBeta, element_bytes == 4 ? 0 : 4 * channels);
  layout.place(kRawGamma, element_bytes * t.window_channels);
  layout.place(kRawBeta, element_bytes * t.window_channels);
}

TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) {
  return t.areas[kRawGamma].at - t.areas[kWork0].at;
}

// Brcb needs scratch only on chips whose copies move whole blocks.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Target& target) {
  return target.whole_blocks ? kScratchBytes : 0;
}

// Room for all channels of a core's share if that is modest, and always for `at_once`.
TILETUNE_SHARED inline void size_window(Tiling& t, uint64_t core_channels, uint64_t at_once) {
  const uint64_t line = kLineBytes / t.dims.element_bytes;
  const uint64_t wanted = align_up(larger(smaller(core_channels, 1024), at_once) + line - 1, line);
  t.window_channels = static_cast<uint32_t>(smaller(wanted, channel_count(t.dims)));
}

struct StreamKnobs {
  uint32_t cores, parts, tile, buffers, resident, fold, mask;
  Apply apply;
  uint32_t unroll;
};

// Parts and tiles start on multiples of this.
TILETUNE_SHARED inline uint64_t stream_granule(const Dims& dims, Apply apply) {
  return apply == kBroadcast ? dims.channel_elements : 64;
}

TILETUNE_SHARED constexpr uint64_t tile_channels(const Tiling& t) {
  return div_up(t.tile_elements, t.dims.channel_elements) + 1;
}

TILETUNE_SHARED inline void place_stream_temp(Layout& layout, const Tiling& t) {
  const uint64_t tile_floats = align_up(t.tile_elements, 64);
  const uint64_t table_rows = t.apply == kBroadcast ? align_up(tile_channels(t), 8) + 8 : 0;
  layout.place(kWork0, 4 * tile_floats);
  layout.stagger(kBankCycleBytes / 2);
  layout.place(kWork1, 4 * larger(tile_floats, 2 * table_rows));
  uint64_t total_floats = folded_pitch(tile_floats);
  layout.place(kFolds, 8 * total_floats);
  for (uint32_t level = 1; level < t.fold_depth; ++level) total_floats = folded_pitch(total_floats);
  layout.place(kTotals, 8 * total_floats + 2 * kBlockBytes);
  layout.place(kScale, kBlockBytes * table_rows);
  layout.place(kShift, kBlockBytes * table_rows);
}

TILETUNE_SHARED inline void lay_out_stream(Tiling& t, uint64_t start) {
  const uint64_t slot_bytes = align_up(t.tile_elements * t.dims.element_bytes, kBankCycleBytes);
  Layout layout(t.areas, start);
  if (t.unroll == 0) {
    place_stream_temp(layout, t);
  } else {
    layout.place(kFolds,
                 kBlockBytes * smaller(div_up(t.part_elements, t.tile_elements), kFusedList));
    layout.place(kTotals, kBlockBytes);
  }
  place_window(layout, t);
  layout.place(kStatistics, 2 * kStatisticsBatch * (4 + t.dims.element_bytes));
  const uint64_t partials = t.parts == 1 ? 0 : 2 * (t.deal.per_core + t.parts);
  layout.place(kPartials, kBlockBytes * larger(partials, t.relays != 0 ? kStatisticsBatch : 0));
  layout.place(kSync, t.relays != 0 ? kBlockBytes * t.deal.cores : 0);
  layout.stagger(0);
  layout.place(kOutput, slot_bytes * t.output_slots);
  layout.place(kInput, slot_bytes * t.input_slots);
  if (t.unroll != 0) layout.place(kSpare, kOverreadBytes);
}

TILETUNE_SHARED inline Tiling stream_tiling(const Dims& dims, const StreamKnobs& knobs,
                                            const Target& target) {
  Tiling t = Tiling();
  t.dims = dims;
  const uint64_t granule = knobs.apply == kBroadcast ? dims.channel_elements : 256;
  const uint64_t elements = group_elements(dims);
  t.part_elements =
      static_cast<uint32_t>(smaller(elements, align_up(div_up(elements, knobs.parts), granule)));
  t.parts = static_cast<uint32_t>(div_up(elements, t.part_elements));
  t.deal = deal_runs(group_count(dims) * t.parts, knobs.cores, 1, 1);
  t.relays =
      target.whole_blocks &&
      (t.parts > 1 || (t.deal.cores > 1 && last_share(t.deal) * dims.element_bytes < kBlockBytes));
  t.tile_elements = knobs.tile;
  t.fold_depth = knobs.fold;
  t.reduce_mask = knobs.mask;
  t.apply = knobs.apply;
  t.unroll = knobs.apply == kBroadcast ? 0 : unroll_within(knobs.unroll, kMostUnroll);

  const uint64_t item_tiles = div_up(t.part_elements, knobs.tile);
  const uint64_t core_tiles = item_tiles * t.deal.per_core;
  t.resident_tiles =
      static_cast<uint32_t>(smaller(knobs.resident, t.parts == 1 ? item_tiles : core_tiles));
  const uint64_t reloads = t.parts == 1 ? (item_tiles - t.resident_tiles) * t.deal.per_core
                                        : core_tiles - t.resident_tiles;
  t.input_slots =
      static_cast<uint32_t>(smaller(t.resident_tiles + knobs.buffers, core_tiles + reloads));
  t.output_slots = static_cast<uint32_t>(smaller(smaller(knobs.buffers, 2), core_tiles));
  size_window(t, div_up(t.deal.per_core * t.part_elements, dims.channel_elements) + 1,
              tile_channels(t));

  // The first work area is best alone at the end of a bank section: then nothing that is read
  // while it is written, or written while it is read, shares a bank with it.
  const uint64_t work_bytes = 4 * align_up(knobs.tile, 128);
  lay_out_stream(t, t.unroll != 0 ? 0 : kBankSectionBytes - smaller(work_bytes, kBankSectionBytes));
  if (end_of(t.areas) > target.ub_bytes) lay_out_stream(t, 0);
  return t;
}

// v200 leaves a store of less than a block to the scalar unit, which writes back whole cache lines
// and so must have no neighbour. Returns the first piece that is too short for that, or 0.
TILETUNE_SHARED inline uint64_t unstorable_piece(const Tiling& t, uint64_t piece, uint64_t share,
                                                 uint64_t last_share, const Target& target) {
  if (!target.whole_blocks || t.deal.cores == 1) return 0;
  const uint64_t pieces[] = {smaller(piece, share), share % piece, last_share % piece};
  for (const uint64_t elements : pieces) {
    if (elements != 0 && elements * t.dims.element_bytes < kBlockBytes) return elements;
  }
  return 0;
}

TILETUNE_SHARED inline uint64_t unstorable_tile(const Tiling& t, const Target& target) {
  const uint64_t last_part = group_elements(t.dims) - uint64_t{t.parts - 1} * t.part_elements;
  return unstorable_piece(t, t.tile_elements, t.part_elements, last_part, target);
}

// The workspace holds a line for each part, then a block for each relayed group, then the flags.
TILETUNE_SHARED constexpr uint64_t relay_offset_bytes(const Tiling& t) {
  return t.parts == 1 ? 0 : group_count(t.dims) * t.parts * kLineBytes;
}
TILETUNE_SHARED constexpr uint64_t flags_offset_bytes(const Tiling& t) {
  return relay_offset_bytes(t) + (t.relays != 0 ? group_count(t.dims) * kBlockBytes : 0);
}
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& t) {
  return flags_offset_bytes(t) + t.areas[kSync].bytes;
}

struct BatchKnobs {
  uint32_t cores, round_groups, buffers, mask;
};

// Bytes of a mean or a variance vector for `groups`.
TILETUNE_SHARED constexpr uint64_t statistics_bytes(const Dims& dims, uint64_t groups) {
  return align_up(groups * dims.element_bytes, kBlockBytes);
}

// With `in_ub`, every tensor lies whole in UB, and cores and buffers do not apply.
TILETUNE_SHARED inline Tiling batch_tiling(const Dims& dims, const BatchKnobs& knobs, bool in_ub,
                                           uint64_t ub_capacity) {
  Tiling t = Tiling();
  t.dims = dims;
  t.parts = 1;
  t.deal = deal_runs(group_count(dims), in_ub ? 1 : knobs.cores, 1, 1);
  const uint64_t groups = smaller(knobs.round_groups, t.deal.per_core);
  t.round_groups = static_cast<uint32_t>(groups);
  t.tile_elements = static_cast<uint32_t>(groups * group_elements(dims));
  t.reduce_mask = knobs.mask;
  t.input_slots = t.output_slots =
      static_cast<uint32_t>(in_ub ? 1 : smaller(knobs.buffers, div_up(t.deal.per_core, groups)));
  const uint64_t channels = groups * dims.channels_per_group;
  const bool crosses_samples =
      dims.samples > 1 && (dims.groups_per_sample % groups != 0 || t.deal.per_core % groups != 0);
  size_window(t, t.deal.per_core * dims.channels_per_group,
              in_ub || crosses_samples ? channel_count(dims) : channels);

  const uint64_t floats = groups * group_pitch(dims);
  uint64_t fold_floats = 0;
  for (uint64_t row = group_pitch(dims); row > knobs.mask; row = div_up(row, 8)) {
    fold_floats += groups * folded_pitch(row);
  }
  Layout layout(t.areas);
  layout.place(kWork0, dims.element_bytes == 4 ? 0 : 4 * floats);  // f32 works in y
  layout.stagger(0);
  layout.place(kWork1, 4 * larger(floats, 8 * channels));
  layout.place(kFolds, 8 * fold_floats);
  layout.place(kTotals, 4 * (kStatisticsVectors + 16) * align_up(groups, 8));
  layout.place(kScale, kBlockBytes * (channels + 16));
  layout.place(kShift, kBlockBytes * (channels + 16));
  layout.place(kSpare, in_ub ? 2 * statistics_bytes(dims, groups) : 0);
  place_window(layout, t);
  const uint64_t held_groups = in_ub ? group_count(dims) : groups;
  const uint64_t slot_bytes = held_groups * group_pitch(dims) * dims.element_bytes;
  layout.place(kStatistics, 2 * statistics_bytes(dims, held_groups) * t.output_slots);
  if (!in_ub) layout.leave_section(2 * slot_bytes * t.input_slots, ub_capacity);
  layout.place(kInput, slot_bytes * t.input_slots);
  layout.place(kOutput, slot_bytes * t.output_slots);
  return t;
}

}  // namespace groupnorm
}  // namespace tiletune
