// Add's tilings, and the arithmetic from knobs to them. C++11 with no libraries.
//
// Neighbouring axes that broadcast alike are merged. With one axis left and no broadcast, the cores
// share out elements. Otherwise a tile is some rows of the last two axes.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace add {

using namespace tiling;

// The tiling key.
enum Schedule : uint32_t { kFlat, kBroadcast };

// Those before kOutput make up the temp buffer.
enum AreaId : uint32_t { kFirst, kSecond, kTable, kOutput, kInput, kAreaCount };

constexpr uint32_t kMostAxes = 16;

struct Dims {
  uint64_t extents[kMostAxes];  // innermost first; 1 beyond the last
  uint32_t repeated[2];         // bit a: this operand has extent 1 along axis a
  uint32_t element_bytes;
  uint32_t widens;  // bf16, which the chip cannot add
  uint32_t has_scalar;
  float scalar;
};

struct Knobs {
  uint32_t cores;
  uint32_t tile;
  uint32_t buffers;
  uint32_t bypass;
};

struct Tiling {
  Dims dims;
  Deal deal;  // of elements, or of tiles
  uint32_t tile_rows;
  uint32_t pitch;      // elements of a tile's row in UB
  uint32_t second_at;  // in elements of a slot
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass;
  Area areas[kAreaCount];
};

inline uint64_t elements_of(const Dims& d) {
  uint64_t count = 1;
  for (const uint64_t extent : d.extents) count *= extent;
  return count;
}

constexpr Schedule schedule_of(const Dims& d) {
  return (d.repeated[0] | d.repeated[1]) == 0 ? kFlat : kBroadcast;
}
constexpr bool is_repeated(const Dims& d, uint32_t operand, uint32_t axis) {
  return (d.repeated[operand] >> axis & 1) != 0;
}
constexpr uint64_t strips_of(const Tiling& t) { return div_up(t.dims.extents[0], t.pitch); }
constexpr uint64_t tiles_per_strip(const Tiling& t) {
  return div_up(t.dims.extents[1], t.tile_rows);
}
constexpr bool deals_whole_strips(const Tiling& t, uint64_t cores) {
  return strips_of(t) >= 8 * cores;
}
constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kOutput].at; }
constexpr uint64_t workspace_bytes(const Tiling&) { return 0; }
// v200's Brcb needs scratch.
constexpr uint64_t reserved_bytes(const Tiling& t, const Target& target) {
  return target.whole_blocks && t.areas[kTable].bytes != 0 ? kScratchBytes : 0;
}

// Of one operand in a slot: a value for each row, one row, or all of the tile.
inline uint64_t slot_elements(const Tiling& t, uint32_t operand) {
  if (operand == 1 && t.dims.has_scalar != 0) return 0;
  if (is_repeated(t.dims, operand, 0))
    return align_up(t.tile_rows, kBlockBytes / t.dims.element_bytes);
  return uint64_t{t.pitch} * (is_repeated(t.dims, operand, 1) ? 1 : t.tile_rows);
}

// Shapes are outermost first. The result has no elements if they do not broadcast.
inline Dims merge_axes(const int64_t* x, uint64_t x_rank, const int64_t* y, uint64_t y_rank) {
  Dims d = Dims();
  for (uint64_t& extent : d.extents) extent = 1;
  uint32_t axes = 0;
  for (uint64_t back = 1; back <= larger(x_rank, y_rank); ++back) {
    const int64_t a = back <= x_rank ? x[x_rank - back] : 1;
    const int64_t b = back <= y_rank ? y[y_rank - back] : 1;
    const uint64_t extent = static_cast<uint64_t>(a == 1 ? b : a);
    if (a < 1 || b < 1 || (a != b && a != 1 && b != 1) || back > kMostAxes ||
        extent > (uint64_t{1} << 48) / elements_of(d))
      return Dims();
    if (extent == 1) continue;
    if (axes == 0 || is_repeated(d, 0, axes - 1) != (a == 1) ||
        is_repeated(d, 1, axes - 1) != (b == 1))
      ++axes;
    d.extents[axes - 1] *= extent;
    d.repeated[0] |= (a == 1 ? 1U : 0U) << (axes - 1);
    d.repeated[1] |= (b == 1 ? 1U : 0U) << (axes - 1);
  }
  return d;
}

inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.bypass = knobs.bypass;
  const uint64_t block = kBlockBytes / d.element_bytes;
  const uint64_t cores = smaller(knobs.cores, target.cores);
  const uint64_t length = d.extents[0];
  t.tile_rows = 1;
  uint64_t tiles = 0;
  if (schedule_of(d) == kFlat) {
    // Shares start on L2 lines where that unbalances them little.
    t.deal = deal_runs(length, cores,
                       length / cores >= 8 * kLineBytes ? kLineBytes / d.element_bytes : block,
                       target.whole_blocks ? block : 1);
    t.pitch = static_cast<uint32_t>(
        align_up(smaller(largest_share(t.deal), larger(knobs.tile, 2 * block)), block));
    tiles = div_up(largest_share(t.deal), t.pitch);
  } else {
    t.pitch =
        static_cast<uint32_t>(storable_piece(length, knobs.tile, block, d.element_bytes, target));
    t.tile_rows = static_cast<uint32_t>(smaller(d.extents[1], larger(knobs.tile / t.pitch, 1)));
    const uint64_t per_slab = strips_of(t) * tiles_per_strip(t);
    const uint64_t rows = rows_per_line(length, d.element_bytes, target);
    t.deal = deal_runs(elements_of(d) / length / d.extents[1] * per_slab, cores,
                       rows != 1                      ? rows * per_slab
                       : deals_whole_strips(t, cores) ? tiles_per_strip(t)
                                                      : 1,
                       1);
    tiles = largest_share(t.deal);
  }
  t.input_slots = static_cast<uint32_t>(smaller(knobs.buffers, tiles));
  t.output_slots = static_cast<uint32_t>(smaller(t.input_slots, 2));
  t.second_at = static_cast<uint32_t>(slot_elements(t, 0));
  const uint64_t tile = uint64_t{t.pitch} * t.tile_rows;
  Layout layout(t.areas);
  layout.place(kFirst, d.widens != 0 ? 4 * tile : 0);
  layout.place(kSecond, d.widens == 0 || d.has_scalar != 0
                            ? 0
                            : 4 * (schedule_of(d) == kFlat
                                       ? tile
                                       : smaller(slot_elements(t, 0), slot_elements(t, 1)) +
                                             larger(t.pitch, align_up(t.tile_rows, block))));
  layout.place(kTable, ((d.repeated[0] | d.repeated[1]) & 1) != 0
                           ? kBlockBytes * align_up(t.tile_rows, 8)
                           : 0);
  layout.place(kOutput, tile * d.element_bytes * t.output_slots);
  layout.place(kInput,
               (slot_elements(t, 0) + slot_elements(t, 1)) * d.element_bytes * t.input_slots);
  return t;
}

}  // namespace add
}  // namespace tiletune
