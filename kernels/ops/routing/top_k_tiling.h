// The k largest elements of each row, and the gating of experts: from knobs to a tiling. C++11.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace top_k {

using namespace tiling;

enum Scoring : uint32_t { kAsGiven, kSoftmax, kSigmoid };
// A third output.
enum Extra : uint32_t { kNothing, kAllScores, kPlaces };

// It has no padding, so that two can be compared as bytes.
struct Dims {
  uint64_t rows;
  uint32_t columns;
  uint32_t k;
  uint32_t element_bytes;
  uint32_t smallest;
  uint32_t scoring;
  uint32_t has_bias;
  uint32_t renormalizes;
  uint32_t extra;
  float scale;
  float eps;  // keeps a sum of chosen scores from being 0
};

enum AreaId : uint32_t {
  kKeys,
  kPositions,
  kLists,  // two halves, which merges go back and forth between
  kBest,   // likewise, of the chunks so far
  kScores,
  kBias,
  kFolds,
  kRowTable,
  kRamps,
  kPicked,
  kRawBias,
  kResults,
  kTiles,
  kAreaCount
};

struct Tiling {
  Dims dims;
  Deal deal;           // of rows
  uint32_t tile_rows;  // 1 if rows are in chunks
  uint32_t pitch;      // elements of a row or a chunk in UB
  uint32_t chunks;
  uint32_t slots;
  Area areas[kAreaCount];
};

struct Knobs {
  uint32_t cores, tile, buffers;
};

constexpr uint32_t kResultSlots = 2;
constexpr uint32_t kMostK = 1024;
constexpr uint32_t kMostExperts = 1984;  // the stride between two repeats has 8 bits
constexpr uint32_t kMostChosenExperts = 64;
// Tables of offsets with an entry for each result, and tensors of those results.
enum RampId : uint32_t { kOfRecords, kOfDense, kOfRows, kOfPlaces, kRampCount };
constexpr uint32_t kPickedTensors = 3;

TILETUNE_SHARED constexpr bool is_gating(const Dims& d) { return d.scoring != kAsGiven; }
// Results of a row in UB.
TILETUNE_SHARED constexpr uint32_t kept_of(const Dims& d) { return (d.k + 7) / 8 * 8; }
// A sort takes 32 elements, and sums of rows take 64.
TILETUNE_SHARED constexpr uint32_t grain_of(const Dims& d) { return is_gating(d) ? 64 : 32; }

// The three outputs within a slot.
TILETUNE_SHARED constexpr uint64_t values_bytes(const Tiling& t) {
  return align_up(uint64_t{t.tile_rows} * t.dims.k * t.dims.element_bytes, kBlockBytes);
}
TILETUNE_SHARED constexpr uint64_t indices_bytes(const Tiling& t) {
  return align_up(uint64_t{t.tile_rows} * t.dims.k * 4, kBlockBytes);
}
TILETUNE_SHARED constexpr uint64_t extra_bytes(const Tiling& t) {
  return t.dims.extra == kAllScores ? uint64_t{t.tile_rows} * t.pitch * 4
         : t.dims.extra == kPlaces  ? indices_bytes(t)
                                    : 0;
}

TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kRawBias].at; }
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& /*t*/) { return 0; }
// v200's Brcb needs scratch.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Dims& d, const Target& target) {
  return is_gating(d) && target.whole_blocks ? kScratchBytes : 0;
}

TILETUNE_SHARED inline void lay_out(Tiling& t, const Target& target) {
  const Dims& d = t.dims;
  const uint64_t record_bytes = target.whole_blocks ? 32 : 8;  // v200 sorts region proposals
  const uint64_t elements = uint64_t{t.tile_rows} * t.pitch;
  const uint64_t results = uint64_t{t.tile_rows} * kept_of(d);
  const uint64_t scored_rows = is_gating(d) ? align_up(t.tile_rows, 8) : 0;
  Layout layout(t.areas);
  layout.place(kKeys, 4 * elements);
  layout.place(kPositions, 4 * elements);
  layout.place(kLists, 2 * record_bytes * elements);
  layout.place(kBest, t.chunks > 1 ? 4 * record_bytes * results : 0);
  layout.place(kScores, is_gating(d) ? 4 * elements : 0);
  layout.place(kBias, d.has_bias != 0 ? 4 * uint64_t{t.pitch} : 0);
  layout.place(kFolds, 4 * scored_rows * (8 + 1));
  layout.place(kRowTable, kBlockBytes * scored_rows);
  layout.place(kRamps, 4 * results * (is_gating(d) ? kRampCount : kOfRows));
  layout.place(kPicked, 4 * results * kPickedTensors);
  layout.place(kRawBias, d.has_bias != 0 ? uint64_t{t.pitch} * d.element_bytes : 0);
  layout.place(kResults, kResultSlots * (values_bytes(t) + indices_bytes(t) + extra_bytes(t)));
  layout.place(kTiles, t.slots * elements * d.element_bytes);
}

TILETUNE_SHARED inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  // A chunk must hold k elements, and scores need their whole row.
  const uint64_t least = is_gating(d) ? d.columns : d.k;
  t.pitch =
      static_cast<uint32_t>(align_up(larger(smaller(knobs.tile, d.columns), least), grain_of(d)));
  t.chunks = static_cast<uint32_t>(div_up(d.columns, t.pitch));
  const uint64_t granule = larger(rows_per_line(d.k, d.element_bytes, target),
                                  d.extra == kAllScores ? rows_per_line(d.columns, 4, target) : 1);
  t.deal = deal_runs(d.rows, smaller(knobs.cores, target.cores), granule, 1);
  const uint64_t share = largest_share(t.deal);
  t.tile_rows =
      static_cast<uint32_t>(t.chunks > 1 ? 1 : smaller(larger(knobs.tile / t.pitch, 1), share));
  t.slots = static_cast<uint32_t>(smaller(knobs.buffers, div_up(share, t.tile_rows) * t.chunks));
  lay_out(t, target);
  return t;
}

}  // namespace top_k
}  // namespace tiletune
