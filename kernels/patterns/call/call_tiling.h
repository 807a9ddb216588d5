// The tilings of ops that are one call of the vendor's library on each tile, and the arithmetic
// from knobs to them. C++11 with no libraries.
//
// A problem is a matrix. It is cut into tiles along one axis, whose rows or columns are its
// *units*. Cores take equal runs of tiles, so only the very last tile can be short.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace call {

using namespace tiling;

// None of these is an enum, since exports fill in a tiling with plain numbers.
using Split = uint32_t;
constexpr Split kElements = 0;  // the matrix is one row, and each element stands alone
constexpr Split kRows = 1;
constexpr Split kColumns = 2;
constexpr Split kWhole = 3;  // one tile

// How much a tensor holds.
using Extent = uint32_t;
constexpr Extent kMatrix = 0;
constexpr Extent kPerRow = 1;
constexpr Extent kRowBlocks = 2;  // a value for each row, repeated to fill a block
constexpr Extent kPerColumn = 3;
constexpr Extent kSingle = 4;
constexpr Extent kLeading = 5;  // of an output: for each row, as many values as attribute 1 says

// In the order of the kernel's InitBuffer calls.
enum AreaId : uint32_t { kInput, kOutput, kShared, kTemp, kAreaCount };

constexpr uint32_t kMostTensors = 10;
constexpr uint32_t kMostAttributes = 8;
constexpr uint32_t kLibraryWords = 32;  // the largest tiling struct of the library

struct Dims {
  uint64_t rows;
  uint64_t columns;
  Split split;
  uint32_t element_bytes;
  float attributes[kMostAttributes];  // in the op's order; a choice is its index
};

// The inputs, and then the outputs.
struct Form {
  uint32_t inputs;
  uint32_t tensors;
  uint32_t grain;  // a tile's units are a multiple of it
  Extent extents[kMostTensors];
  uint32_t element_bytes[kMostTensors];
};

struct Knobs {
  uint32_t cores;
  uint32_t tile;  // elements
  uint32_t buffers;
  uint32_t bypass;
};

struct Tiling {
  Dims dims;
  Form form;
  Deal deal;  // of tiles
  uint32_t tile_units;
  uint32_t pads_tail;  // the last tile is called as a full one, on units that mean nothing
  uint32_t buffers;
  uint32_t bypass;
  uint32_t in_ub;  // only the call is timed
  uint32_t temp_bytes;
  Area areas[kAreaCount];
  // The library's own tiling struct, if the function has one.
  uint32_t full_tiling[kLibraryWords];
  uint32_t tail_tiling[kLibraryWords];
};

TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.temp_bytes; }
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& /*t*/) { return 0; }

TILETUNE_SHARED constexpr bool cuts_rows(const Dims& d) {
  return d.split == kRows || d.split == kWhole;
}
TILETUNE_SHARED constexpr uint64_t units_of(const Dims& d) {
  return cuts_rows(d) ? d.rows : d.columns;
}
TILETUNE_SHARED constexpr uint64_t block_elements(const Dims& d) {
  return kBlockBytes / d.element_bytes;
}
TILETUNE_SHARED constexpr uint64_t tail_units(const Tiling& t) {
  return units_of(t.dims) - (t.deal.items - 1) * t.tile_units;
}
// In UB, where rows are padded to whole blocks.
TILETUNE_SHARED constexpr uint64_t unit_elements(const Dims& d) {
  return cuts_rows(d) ? align_up(d.columns, block_elements(d)) : d.rows;
}

// Whether all tiles need the same values of a tensor.
TILETUNE_SHARED constexpr bool is_shared(const Tiling& t, uint32_t tensor) {
  return tensor < t.form.inputs && (t.form.extents[tensor] == kSingle ||
                                    (t.form.extents[tensor] != kMatrix &&
                                     (t.form.extents[tensor] == kPerColumn) == cuts_rows(t.dims)));
}
TILETUNE_SHARED constexpr AreaId area_of(const Tiling& t, uint32_t tensor) {
  return is_shared(t, tensor) ? kShared : tensor < t.form.inputs ? kInput : kOutput;
}

TILETUNE_SHARED constexpr uint32_t leading_columns(const Dims& d) {
  return static_cast<uint32_t>(static_cast<int32_t>(d.attributes[1]));
}
// Of a tensor's rows in UB, given that of the matrix.
TILETUNE_SHARED constexpr uint64_t pitch_of(const Tiling& t, uint32_t tensor, uint64_t pitch) {
  return t.form.extents[tensor] != kLeading
             ? pitch
             : align_up(leading_columns(t.dims), kBlockBytes / t.form.element_bytes[tensor]);
}

// What a tensor takes of UB for a tile of so many rows, whose pitch is in elements.
TILETUNE_SHARED constexpr uint64_t bytes_in_ub(Extent extent, uint64_t element_bytes, uint64_t rows,
                                               uint64_t pitch) {
  return align_up(extent == kMatrix || extent == kLeading ? rows * pitch * element_bytes
                  : extent == kPerRow                     ? rows * element_bytes
                  : extent == kRowBlocks                  ? rows * kBlockBytes
                  : extent == kPerColumn                  ? pitch * element_bytes
                                                          : element_bytes,
                  kBlockBytes);
}
TILETUNE_SHARED constexpr uint64_t full_bytes(const Tiling& t, uint32_t tensor) {
  return bytes_in_ub(t.form.extents[tensor], t.form.element_bytes[tensor],
                     cuts_rows(t.dims) ? t.tile_units : t.dims.rows,
                     pitch_of(t, tensor,
                              align_up(cuts_rows(t.dims) ? t.dims.columns : t.tile_units,
                                       block_elements(t.dims))));
}

// v200 stores less than a block through the scalar unit, which writes whole 64 B lines. So where
// that can happen, cores start at multiples of this many tiles.
TILETUNE_SHARED inline uint64_t tiles_per_line(const Tiling& t, const Target& target) {
  constexpr uint64_t kRowsPerLine = 32;
  bool has_short_stores = t.dims.columns < block_elements(t.dims);
  for (uint32_t i = t.form.inputs; i < t.form.tensors; ++i)
    has_short_stores =
        has_short_stores || t.form.extents[i] == kPerRow || t.form.extents[i] == kLeading;
  return target.whole_blocks && cuts_rows(t.dims) && has_short_stores
             ? kRowsPerLine / common_divisor(kRowsPerLine, t.tile_units)
             : 1;
}

TILETUNE_SHARED inline void place(Tiling& t, uint64_t temp_bytes) {
  t.temp_bytes = static_cast<uint32_t>(smaller(temp_bytes, UINT32_MAX));
  uint64_t bytes[kAreaCount] = {0, 0, 0, temp_bytes};
  for (uint32_t i = 0; i < t.form.tensors; ++i)
    bytes[area_of(t, i)] += full_bytes(t, i) * (is_shared(t, i) ? 1 : t.buffers);
  Layout layout(t.areas);
  for (uint32_t id = 0; id < kAreaCount; ++id) layout.place(id, bytes[id]);
}

// With no temp buffer yet: its size and the library's tilings follow from the tile.
TILETUNE_SHARED inline Tiling make_tiling(const Dims& d, const Form& form, const Knobs& knobs,
                                          const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.form = form;
  const uint64_t wish = d.split == kWhole ? d.rows : larger(knobs.tile / unit_elements(d), 1);
  const uint64_t units =
      cuts_rows(d) ? smaller(align_up(wish, form.grain), d.rows)
                   : storable_piece(d.columns, wish, larger(form.grain, block_elements(d)),
                                    d.element_bytes, target);
  t.tile_units = static_cast<uint32_t>(smaller(units, UINT32_MAX));
  t.deal = deal_runs(div_up(units_of(d), units), smaller(knobs.cores, target.cores),
                     tiles_per_line(t, target), 1);
  t.buffers = static_cast<uint32_t>(smaller(knobs.buffers, end_item(t.deal, 0)));
  t.bypass = knobs.bypass;
  place(t, 0);
  return t;
}

}  // namespace call
}  // namespace tiletune
