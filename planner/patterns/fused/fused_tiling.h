// The tilings of fused kernels, and the arithmetic from knobs to them. C++11 with no libraries.
//
// A kernel walks one space, in which each tensor has a stride along each axis. Some axes may be
// reduced, and the elements that differ only in those make a group. A tile is some columns of axis
// 0 by some rows of one other axis. If axis 0 is reduced, each row of a tile is of another group;
// if only others are, each column is. The tiles of the same groups are their chunks.
#pragma once

#include "planner/formula/steps_tiling.h"

namespace tiletune {
namespace fused {

using namespace tiling;

constexpr uint32_t kMostAxes = 8;
constexpr uint32_t kSpareAxis = kMostAxes - 1;  // of extent 1, for tiles of a single row
constexpr uint32_t kMostLayouts = 8;
constexpr uint32_t kMostPorts = 24;
constexpr uint32_t kMostAttributes = 10;
constexpr uint32_t kVectorLanes = 64;
constexpr uint64_t kPartnerLanes = 1024;  // that are swapped at a time
constexpr uint64_t kSharedLanes = 128;    // of a line of L2, which two cores should not write

// Not enums, since exports fill in a tiling with plain numbers. Types count as ge::DataType does.
using Type = uint8_t;
constexpr Type kF32 = 0, kF16 = 1, kI8 = 2, kI32 = 3, kU8 = 4, kI64 = 9, kBool = 12, kBf16 = 27;
constexpr Type kBits = 30;   // eight to a byte, the first in the lowest
constexpr Type kIndex = 99;  // no tensor: each element is its own offset

using Role = uint8_t;
constexpr Role kAny = 0;  // it broadcasts as in NumPy
constexpr Role kWhole = 1;
constexpr Role kOne = 2;
constexpr Role kPerGroup = 3;     // whatever its shape
constexpr Role kPerPosition = 4;  // within a group, and likewise
constexpr Role kPerColumn = 5;    // of an index: along the last axis, and the one before it
constexpr Role kPerRow = 6;
constexpr Role kPerChannel = 7;  // where axis 1 is cut into groups of channels

using Part = uint8_t;
constexpr Part kAll = 0, kFirstHalf = 1, kSecondHalf = 2;

// A tensor or a half of one, as the kernel reads or writes it.
struct Port {
  uint8_t tensor;  // among the kernel's arguments
  Type type;
  Role role;
  Part part;
  Phases due;
};

// How much goes into one vector function, on a chip that has those.
using Fuse = uint32_t;
constexpr Fuse kOnMemory = 0, kWholePasses = 1, kInPieces = 2;

// What depends on that.
struct Needs {
  uint32_t unroll;  // the most; 0 if the program cannot be fused so
  uint32_t tiles;
  uint32_t groups;
  uint32_t tables;
  uint32_t selects;
  uint32_t pairs;
  uint32_t stages;  // 1 if steps on memory convert or add up tiles
};

// What a program asks of every tiling.
struct Form {
  uint32_t inputs;  // ports; the outputs follow
  uint32_t outputs;
  uint32_t tiles;  // values of each place
  uint32_t groups;
  uint32_t tables;
  uint32_t blocks;
  uint32_t passes;
  uint32_t reductions;
  uint32_t totals;
  uint32_t selects;  // 1 if any step does
  uint32_t pairs;    // 1 if any swaps the lanes of pairs
  Port ports[kMostPorts];
  Needs needs[kInPieces + 1];  // a tiling's form has the counts of its own
};

// Rows of less than a block are slow to copy, so such a last axis is folded into the one before it.
// An input that has only one of the two then cycles through a few elements, or lingers on each.
using Fold = uint32_t;
constexpr Fold kUnfolded = 0, kCycles = 1, kLingers = 2;

struct Layout {
  uint64_t strides[kMostAxes];  // along axis 0 it is 0 or 1
  uint64_t second_half;
  Fold fold;
  uint32_t period;  // if it is folded: the extent of the short axis
};

// One problem. Neighbouring axes are merged where every tensor allows it.
struct Dims {
  uint64_t extents[kMostAxes];  // innermost first; 1 beyond the last
  Layout layouts[kMostLayouts];
  uint8_t layout_of[kMostPorts];
  uint32_t axes;
  uint32_t reduced;  // a bit for each axis
  float attributes[kMostAttributes];
};

struct Knobs {
  uint32_t cores;
  uint32_t tile;
  uint32_t width;  // of a tile whose columns are groups
  uint32_t row_axis;
  uint32_t buffers;
  uint32_t bypass;
  uint32_t may_sync;
  Fuse fuse;
  uint32_t unroll;
};

// Those before kTotals make up the temp buffer.
enum AreaId : uint32_t {
  kTiles,
  kGroups,
  kViews,
  kMask,
  kPartners,
  kFolds,
  kTotals,
  kSync,
  kGroupOutputs,
  kOutputs,
  kInputs,
  kAreaCount
};

struct Tiling {
  Dims dims;
  Form form;
  Deal deal;  // of items: the groups of a tile, with all their chunks or a part of them
  uint64_t chunks;
  uint64_t part_chunks;
  uint32_t parts;
  uint32_t row_axis;
  uint32_t tile_rows;
  uint32_t pitch;  // elements of a tile's row in UB
  uint32_t grain;  // of any tile's pitch
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass;
  uint32_t may_sync;
  uint32_t clears;      // some lanes of a tile are read that nothing has loaded
  uint32_t by_scalars;  // a bit for each port that v200 must store so
  Fuse fuse;
  uint32_t unroll;  // if it is fused
  Area areas[kAreaCount];
};

TILETUNE_SHARED constexpr uint32_t bits_of(Type type) {
  return type == kBits                                 ? 1
         : type == kI8 || type == kU8 || type == kBool ? 8
         : type == kF16 || type == kBf16               ? 16
         : type == kI64                                ? 64
                                                       : 32;
}
TILETUNE_SHARED constexpr uint32_t port_count(const Form& form) {
  return form.inputs + form.outputs;
}
// No load or store of a register converts these, so steps on memory do.
TILETUNE_SHARED constexpr bool is_staged(Type type) {
  return type == kI64 || type == kBits || type == kIndex;
}
// Whether its data passes through a slot.
TILETUNE_SHARED constexpr bool is_moved(const Port& port) {
  return port.due != 0 && port.due != kAtEnd && port.role != kOne && port.type != kIndex;
}

TILETUNE_SHARED constexpr bool is_reduced(const Dims& d, uint32_t axis) {
  return (d.reduced >> axis & 1) != 0;
}
TILETUNE_SHARED constexpr bool runs_down(const Dims& d) {
  return d.reduced != 0 && !is_reduced(d, 0);
}
TILETUNE_SHARED constexpr const Layout& layout_at(const Dims& d, uint32_t port) {
  return d.layouts[d.layout_of[port]];
}
TILETUNE_SHARED constexpr uint64_t stride_of(const Dims& d, uint32_t port, uint32_t axis) {
  return layout_at(d, port).strides[axis];
}
TILETUNE_SHARED constexpr bool is_folded(const Dims& d, uint32_t port) {
  return layout_at(d, port).fold != kUnfolded;
}
// The element of a row that a column reads, and the elements that so many columns do.
TILETUNE_SHARED constexpr uint64_t element_at(const Layout& layout, uint64_t column) {
  return layout.fold == kCycles    ? column % layout.period
         : layout.fold == kLingers ? column / layout.period
                                   : column * layout.strides[0];
}
TILETUNE_SHARED constexpr uint64_t elements_for(const Layout& layout, uint64_t columns) {
  return layout.fold == kCycles ? layout.period : element_at(layout, columns - 1) + 1;
}
TILETUNE_SHARED inline uint64_t elements_of(const Dims& d, uint32_t of_axes = ~0U) {
  uint64_t count = 1;
  for (uint32_t axis = 0; axis < d.axes; ++axis)
    count *= (of_axes >> axis & 1) != 0 ? d.extents[axis] : 1;
  return count;
}
// From its first element to its last.
TILETUNE_SHARED inline uint64_t reach_of(const Dims& d, uint32_t port) {
  uint64_t reach = elements_for(layout_at(d, port), d.extents[0]);
  for (uint32_t axis = 1; axis < d.axes; ++axis)
    reach += (d.extents[axis] - 1) * stride_of(d, port, axis);
  return reach;
}

// A tensor with one value for each row must have them side by side, and a copy's gap has 32 bits.
TILETUNE_SHARED inline bool can_be_rows(const Dims& d, const Form& form, uint32_t axis) {
  if (axis == 0 || axis >= d.axes || is_reduced(d, axis) != runs_down(d)) return false;
  for (uint32_t port = 0; port < port_count(form); ++port) {
    if (stride_of(d, port, axis) > (stride_of(d, port, 0) == 0 ? 1 : kMostStrideElements / 2))
      return false;
  }
  return true;
}
TILETUNE_SHARED inline uint32_t usual_row_axis(const Dims& d, const Form& form) {
  uint32_t axis = 1;
  while (axis < kSpareAxis && !can_be_rows(d, form, axis)) ++axis;
  return axis;
}

TILETUNE_SHARED constexpr uint64_t step_along(const Tiling& t, uint32_t axis) {
  return axis == 0 ? t.pitch : axis == t.row_axis ? t.tile_rows : 1;
}
TILETUNE_SHARED constexpr uint64_t tiles_along(const Tiling& t, uint32_t axis) {
  return div_up(t.dims.extents[axis], step_along(t, axis));
}
TILETUNE_SHARED inline uint64_t tiles_over(const Tiling& t, uint32_t of_axes) {
  uint64_t count = 1;
  for (uint32_t axis = 0; axis < t.dims.axes; ++axis)
    count *= (of_axes >> axis & 1) != 0 ? tiles_along(t, axis) : 1;
  return count;
}
// Groups go down a strip of columns before the next, so that a row which repeats stays in UB.
// Chunks go along their rows.
TILETUNE_SHARED constexpr uint32_t axis_in_turn(const Dims& d, uint32_t turn) {
  return is_reduced(d, 0) ? turn : turn + 1 == d.axes ? 0 : turn + 1;
}

// Where a tile starts along each axis, and its size.
struct Spot {
  uint64_t first[kMostAxes];
  uint64_t chunk;
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;
};

TILETUNE_SHARED inline Spot spot_at(const Tiling& t, uint64_t groups, uint64_t chunk) {
  const Dims& d = t.dims;
  Spot spot = Spot();
  spot.chunk = chunk;
  for (uint32_t turn = 0; turn < d.axes; ++turn) {
    const uint32_t axis = axis_in_turn(d, turn);
    uint64_t& rest = is_reduced(d, axis) ? chunk : groups;
    if (rest == 0) continue;
    const uint64_t tiles = tiles_along(t, axis);
    spot.first[axis] = rest % tiles * step_along(t, axis);
    rest /= tiles;
  }
  spot.rows =
      static_cast<uint32_t>(smaller(t.tile_rows, d.extents[t.row_axis] - spot.first[t.row_axis]));
  spot.columns = static_cast<uint32_t>(smaller(t.pitch, d.extents[0] - spot.first[0]));
  spot.pitch = static_cast<uint32_t>(align_up(spot.columns, t.grain));
  return spot;
}

TILETUNE_SHARED inline uint64_t offset_of(const Tiling& t, uint32_t port, const Spot& spot) {
  const Layout& layout = layout_at(t.dims, port);
  uint64_t offset = element_at(layout, spot.first[0]) +
                    (t.form.ports[port].part == kSecondHalf ? layout.second_half : 0);
  for (uint32_t axis = 1; axis < t.dims.axes; ++axis)
    offset += spot.first[axis] * layout.strides[axis];
  return offset;
}

TILETUNE_SHARED constexpr uint64_t first_chunk(const Tiling& t, uint64_t item) {
  return item % t.parts * t.part_chunks;
}
TILETUNE_SHARED constexpr uint64_t end_chunk(const Tiling& t, uint64_t item) {
  return smaller(first_chunk(t, item) + t.part_chunks, t.chunks);
}
TILETUNE_SHARED constexpr uint32_t passes_of(const Tiling& t) {
  return t.chunks == 1 ? 1 : t.form.passes;
}
TILETUNE_SHARED constexpr bool merges(const Tiling& t) {
  return t.parts > 1 && t.form.reductions != 0;
}
TILETUNE_SHARED constexpr bool crosses_cores(const Tiling& t) {
  return merges(t) || (t.form.totals != 0 && t.deal.cores > 1);
}

TILETUNE_SHARED constexpr bool varies_by_column(const Tiling& t, uint32_t port) {
  return stride_of(t.dims, port, 0) != 0;
}
TILETUNE_SHARED constexpr bool varies_by_row(const Tiling& t, uint32_t port) {
  return stride_of(t.dims, port, t.row_axis) != 0;
}
TILETUNE_SHARED constexpr bool fills_tiles(const Tiling& t, uint32_t port) {
  return varies_by_column(t, port) && !is_folded(t.dims, port) &&
         (varies_by_row(t, port) || t.tile_rows == 1);
}
// By vector functions, which convert it themselves.
TILETUNE_SHARED constexpr bool is_taken_raw(const Tiling& t, uint32_t port) {
  return t.fuse != kOnMemory && !is_staged(t.form.ports[port].type);
}
TILETUNE_SHARED constexpr uint64_t port_rows(const Tiling& t, uint32_t port) {
  return varies_by_row(t, port) ? t.tile_rows : 1;
}
// Of a folded port's rows, as they are loaded.
TILETUNE_SHARED constexpr uint64_t folded_row_lanes(const Tiling& t, uint32_t port) {
  return align_up(elements_for(layout_at(t.dims, port), t.pitch), t.grain);
}

TILETUNE_SHARED constexpr uint64_t tile_elements(const Tiling& t) {
  return uint64_t{t.pitch} * t.tile_rows;
}
TILETUNE_SHARED constexpr uint64_t group_lanes(const Tiling& t) {
  return runs_down(t.dims) ? t.pitch : align_up(t.tile_rows, 8);
}
// What a tile needs of one port.
TILETUNE_SHARED constexpr uint64_t port_lanes(const Tiling& t, uint32_t port) {
  return !varies_by_column(t, port)
             ? align_up(port_rows(t, port), 8)
             : port_rows(t, port) * (is_folded(t.dims, port) ? folded_row_lanes(t, port) : t.pitch);
}

// Two sources run at full rate only half a bank cycle apart. Compare reads whole repeats, and the
// block to spare keeps the clearing of those from looking like a wasted write.
TILETUNE_SHARED constexpr uint64_t spaced(uint64_t bytes, bool is_cleared) {
  return bytes >= 4 * kBankCycleBytes ? align_up(bytes, kBankCycleBytes) + kBankCycleBytes / 2
         : is_cleared                 ? align_up(bytes, 256) + kBlockBytes
                                      : align_up(bytes, kBlockBytes);
}
TILETUNE_SHARED constexpr uint64_t tile_bytes(const Tiling& t) {
  return spaced(4 * tile_elements(t), t.clears != 0);
}
TILETUNE_SHARED constexpr uint64_t group_bytes(const Tiling& t) {
  return align_up(4 * group_lanes(t), t.form.selects != 0 ? 256 : kBlockBytes) + kBlockBytes;
}
TILETUNE_SHARED constexpr uint64_t table_bytes(const Tiling& t) {
  return kBlockBytes * align_up(t.tile_rows, 8);
}
TILETUNE_SHARED constexpr uint64_t slot_bytes(const Tiling& t, uint32_t port) {
  return is_moved(t.form.ports[port])
             ? spaced(div_up(port_lanes(t, port) * bits_of(t.form.ports[port].type), 8),
                      t.clears != 0)
             : 0;
}
// An input that does not fill its tile is widened in a place of its own, and one with a value for
// each row is then made a table. A folded one has a row of offsets, and the rows that those gather.
// A vector function needs only a vector for each value of a row.
TILETUNE_SHARED inline uint64_t view_bytes(const Tiling& t, uint32_t port) {
  const Port& p = t.form.ports[port];
  if (p.due == 0 || p.role == kOne || p.role == kPerGroup || fills_tiles(t, port)) return 0;
  if (is_taken_raw(t, port) && !is_folded(t.dims, port))
    return varies_by_column(t, port) ? 0 : port_rows(t, port) * kVectorLanes * bits_of(p.type) / 8;
  return (p.type == kF32 ? 0 : 4 * port_lanes(t, port)) +
         (varies_by_column(t, port) ? 0 : table_bytes(t)) +
         (is_folded(t.dims, port) ? 4 * (1 + port_rows(t, port)) * t.pitch : 0);
}
// 0, 1, 2 and so on, from which indices are made.
TILETUNE_SHARED inline uint64_t ramp_lanes(const Tiling& t) {
  uint64_t lanes = 0;
  for (uint32_t port = 0; port < t.form.inputs; ++port) {
    if (t.form.ports[port].type == kIndex && t.form.ports[port].due != 0)
      lanes = larger(lanes, varies_by_column(t, port) ? t.pitch : port_lanes(t, port));
  }
  return lanes;
}

// The workspace has a line or more from each core for each reduction, then the same for each total,
// and on v200 SyncAll's flags.
TILETUNE_SHARED constexpr uint64_t merged_lanes(const Tiling& t) {
  return align_up(group_lanes(t), kSharedLanes);
}
TILETUNE_SHARED constexpr uint64_t total_lanes(const Tiling& t) { return t.chunks * t.pitch; }
TILETUNE_SHARED constexpr uint64_t totals_offset_lanes(const Tiling& t) {
  return merges(t) ? t.form.reductions * t.deal.cores * merged_lanes(t) : 0;
}
TILETUNE_SHARED constexpr uint64_t flags_offset_lanes(const Tiling& t) {
  return totals_offset_lanes(t) +
         t.form.totals * t.deal.cores * align_up(total_lanes(t), kSharedLanes);
}
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& t) {
  return crosses_cores(t) ? 4 * flags_offset_lanes(t) + t.areas[kSync].bytes : 0;
}
TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kTotals].at; }
// Select needs scratch, and so does v200's Brcb.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Tiling& t, const Target& target) {
  return t.form.selects != 0 || (target.whole_blocks && t.form.tables + t.areas[kViews].bytes != 0)
             ? kScratchBytes
             : 0;
}

}  // namespace fused
}  // namespace tiletune
