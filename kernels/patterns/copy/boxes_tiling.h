// What a copy is made of, and how its tiles lie in UB. C++11, for the host and the kernel.
//
// A copy is a list of *boxes*. Each takes a strided part of one input, or a constant, to a strided
// part of one output, and together they cover the outputs once. A *job* is one box, or several that
// lie side by side in the output's rows and are stored together. It is cut into equal *tiles*.
// Axis 0 is the output's innermost, and all strides and offsets count elements.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace copying {

using namespace tiling;

// These keep a tiling within the 2 KiB that an operator has for it by default.
constexpr uint32_t kMostRank = 8;
constexpr uint32_t kMostBoxes = 32;
constexpr uint32_t kMostEdges = 64;
constexpr uint8_t kNoSource = 255;

// One axis of one box.
struct Edge {
  uint32_t extent;
  int32_t from_stride;
  int32_t to_stride;
};

struct Box {
  uint32_t from;
  uint32_t to;
  uint32_t source_elements;
  uint32_t adjoins;  // it goes on where the box before ends on axis 0, and is like it on the others
  uint8_t source;    // kNoSource: it holds the constant
  uint8_t target;
  uint8_t first_edge;
  uint8_t rank;
};

// An element's bits, repeated to fill eight bytes.
struct Pattern {
  uint32_t low;
  uint32_t high;
};

struct Dims {
  Box boxes[kMostBoxes];
  Edge edges[kMostEdges];
  uint32_t box_count;
  uint32_t element_bytes;
  Pattern constant;
};

// How a tile gets from the order of the input to that of the output.
enum Method : uint8_t {
  kDirect,  // the copies alone, which place whole rows
  kTurn,    // TransDataTo5HD
  kGather,  // Gather, through a table of offsets
  kSpread,  // Duplicate, for rows of one value
  kJoined,  // of a box that belongs to the job before it
};

struct Sizes {
  uint32_t of[kMostRank];
};
struct Strides {
  int64_t of[kMostRank];
};
using AxisSet = uint32_t;  // a bit for each

struct Job {
  const Dims* dims;
  uint32_t first_box;
  uint32_t end_box;
  uint32_t rank;
  uint32_t per_block;
  Method method;
  Sizes extents;
  Sizes steps;  // of a whole tile. Several boxes are never cut on axis 0
  Sizes order;  // in which tiles go along the axes, the fastest first
};

TILETUNE_SHARED inline bool has(AxisSet axes, uint32_t axis) { return (axes >> axis & 1) != 0; }
TILETUNE_SHARED inline uint64_t magnitude(int64_t n) {
  return static_cast<uint64_t>(n < 0 ? -n : n);
}
TILETUNE_SHARED inline AxisSet all_axes(const Job& job) { return (1U << job.rank) - 1; }
TILETUNE_SHARED inline bool is_joined(const Job& job) { return job.end_box - job.first_box > 1; }
TILETUNE_SHARED inline bool is_constant(const Dims& d, uint32_t box) {
  return d.boxes[box].source == kNoSource;
}
TILETUNE_SHARED inline const Edge& edge_of(const Dims& d, uint32_t box, uint32_t axis) {
  return d.edges[d.boxes[box].first_edge + axis];
}

// It has no method and no steps yet.
TILETUNE_SHARED inline Job job_of(const Dims& d, uint32_t first_box, uint32_t end_box) {
  Job job = Job();
  job.dims = &d;
  job.first_box = first_box;
  job.end_box = end_box;
  job.rank = d.boxes[first_box].rank;
  job.per_block = static_cast<uint32_t>(kBlockBytes) / d.element_bytes;
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    job.extents.of[axis] = edge_of(d, first_box, axis).extent;
  for (uint32_t box = first_box + 1; box < end_box; ++box)
    job.extents.of[0] += edge_of(d, box, 0).extent;
  return job;
}

TILETUNE_SHARED inline Strides from_strides(const Job& job, uint32_t box) {
  Strides strides = Strides();
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    strides.of[axis] = edge_of(*job.dims, box, axis).from_stride;
  return strides;
}

TILETUNE_SHARED inline Strides to_strides(const Job& job) {
  Strides strides = Strides();
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    strides.of[axis] = edge_of(*job.dims, job.first_box, axis).to_stride;
  return strides;
}

// One box's share of a tile's sizes.
TILETUNE_SHARED inline Sizes part_of(const Job& job, uint32_t box, Sizes sizes) {
  if (is_joined(job)) sizes.of[0] = edge_of(*job.dims, box, 0).extent;
  return sizes;
}

TILETUNE_SHARED inline int64_t offset_of(const Sizes& index, const Strides& strides) {
  int64_t offset = 0;
  for (uint32_t axis = 0; axis < kMostRank; ++axis) offset += index.of[axis] * strides.of[axis];
  return offset;
}

// The axes, from the shortest stride to the longest.
TILETUNE_SHARED inline Sizes order_of(const Strides& strides, uint32_t rank) {
  Sizes order = Sizes();
  for (uint32_t axis = 0; axis < rank; ++axis) {
    uint32_t place = axis;
    for (; place > 0 && magnitude(strides.of[order.of[place - 1]]) > magnitude(strides.of[axis]);
         --place)
      order.of[place] = order.of[place - 1];
    order.of[place] = axis;
  }
  return order;
}

// The input's innermost axis, if that is not the output's too. Otherwise 0.
TILETUNE_SHARED inline uint32_t turned_axis(const Job& job) {
  for (uint32_t axis = 1; axis < job.rank; ++axis) {
    if (edge_of(*job.dims, job.first_box, axis).from_stride == 1) return axis;
  }
  return 0;
}

// A tile in UB. Some axes make up a *run*, which lies as it does in global memory and is one burst.
// Every run starts a block.
struct Room {
  Strides pitches;  // 0 for an axis that takes no room
  AxisSet run_axes;
  uint64_t elements;
};

enum Packing {
  kDense,        // a run is as long as it can be without a gap
  kSpans,        // it also takes in short gaps, which cost less than a burst of their own
  kWholeBlocks,  // each row of it starts a block
  kSquares,      // likewise, and one axis is padded to whole squares
};

TILETUNE_SHARED inline bool extends_run(const Job& job, Packing packing, uint64_t run,
                                        int64_t stride) {
  if (packing == kSpans)
    return magnitude(stride) * job.dims->element_bytes <=
           run * job.dims->element_bytes + kLineBytes;
  return stride == static_cast<int64_t>(run) &&
         (packing == kDense || run == 1 || run % job.per_block == 0);
}

TILETUNE_SHARED inline Room lay_out(const Job& job, const Sizes& steps, const Strides& strides,
                                    Packing packing, uint32_t squared_axis = kMostRank) {
  const Sizes order = order_of(strides, job.rank);
  Room room = Room();  // it has no elements until the run ends
  uint64_t run = 1;
  for (uint32_t turn = 0; turn < job.rank; ++turn) {
    const uint32_t axis = order.of[turn];
    const uint64_t step = steps.of[axis], stride = magnitude(strides.of[axis]);
    if (step == 1 || stride == 0) continue;
    const uint64_t padded = axis == squared_axis ? align_up(step, job.per_block) : step;
    // The rows of a square should lie in different banks, and do at an odd number of blocks.
    const bool crowds_banks = axis == squared_axis && run % (16 * job.per_block) == 0;
    if (room.elements == 0 && !crowds_banks && extends_run(job, packing, run, strides.of[axis])) {
      room.run_axes |= 1U << axis;
      room.pitches.of[axis] = static_cast<int64_t>(stride);
      run += (step - 1) * stride;
      if (padded != step) room.elements = padded * stride;
      continue;
    }
    if (room.elements == 0)
      room.elements = align_up(run, job.per_block) | (packing == kSquares ? job.per_block : 0);
    room.pitches.of[axis] = static_cast<int64_t>(room.elements);
    room.elements *= padded;
  }
  if (room.elements == 0) room.elements = align_up(run, job.per_block);
  return room;
}

TILETUNE_SHARED inline uint32_t run_elements(const Room& room, const Sizes& counts) {
  int64_t run = 1;
  for (uint32_t axis = 0; axis < kMostRank; ++axis) {
    if (has(room.run_axes, axis)) run += (counts.of[axis] - 1) * room.pitches.of[axis];
  }
  return static_cast<uint32_t>(run);
}

// As the tile is stored.
TILETUNE_SHARED inline Room output_room(const Job& job) {
  if (job.method == kTurn)
    return lay_out(job, job.steps, to_strides(job), kSquares, turned_axis(job));
  const bool is_dense = job.method == kGather || is_constant(*job.dims, job.first_box);
  return lay_out(job, job.steps, to_strides(job), is_dense ? kDense : kWholeBlocks);
}

// As one box of the tile is loaded. The next one follows it.
TILETUNE_SHARED inline Room input_room(const Job& job, uint32_t box) {
  const Sizes steps = part_of(job, box, job.steps);
  Room room = Room();
  if (job.method == kDirect) {
    room = output_room(job);
    room.run_axes &= 1;
    room.elements = steps.of[0];
  } else if (is_constant(*job.dims, box)) {
    room.elements = align_up(job.method == kTurn ? steps.of[turned_axis(job)] : 1, job.per_block);
  } else if (job.method == kTurn) {
    room = lay_out(job, steps, from_strides(job, box), kSquares, is_joined(job) ? kMostRank : 0);
  } else {
    room = lay_out(job, steps, from_strides(job, box), kSpans);
  }
  return room;
}

struct Tile {
  Sizes first;
  Sizes counts;
};

TILETUNE_SHARED inline uint32_t tiles_along(const Job& job, uint32_t axis) {
  return (job.extents.of[axis] - 1) / job.steps.of[axis] + 1;
}

TILETUNE_SHARED inline Sizes input_order(const Job& job) {
  return order_of(from_strides(job, job.first_box), job.rank);
}

// Tiles with short loads follow the input, so that the core that fetches a line of it also uses the
// rest. So do those that are broadcast, which makes equal ones neighbours. Others follow the
// output.
TILETUNE_SHARED inline Sizes tile_order(const Job& job) {
  const Strides from = from_strides(job, job.first_box);
  const Sizes steps = part_of(job, job.first_box, job.steps), order = input_order(job);
  const uint64_t run = run_elements(lay_out(job, steps, from, kSpans), steps);
  const bool follows_input =
      from.of[order.of[0]] == 0 || run * job.dims->element_bytes < kLineBytes;
  return follows_input ? order : order_of(to_strides(job), job.rank);
}

TILETUNE_SHARED inline Tile tile_at(const Job& job, uint32_t number) {
  Tile tile = Tile();
  for (uint32_t turn = 0; turn < job.rank; ++turn) {
    const uint32_t axis = job.order.of[turn], tiles = tiles_along(job, axis);
    tile.first.of[axis] = number % tiles * job.steps.of[axis];
    tile.counts.of[axis] = static_cast<uint32_t>(
        smaller(job.steps.of[axis], job.extents.of[axis] - tile.first.of[axis]));
    number /= tiles;
  }
  return tile;
}

// Those along which all tiles hold the same, so that one that is made can be stored again. That is
// not so on v200 for ragged rows, whose store destroys their start.
TILETUNE_SHARED inline AxisSet repeated_axes(const Job& job, bool whole_blocks) {
  const bool is_ragged = (job.extents.of[0] | job.steps.of[0]) % job.per_block != 0;
  if (is_joined(job) || (whole_blocks && is_ragged)) return 0;
  AxisSet axes = 0;
  for (uint32_t axis = 0; axis < job.rank; ++axis) {
    if (edge_of(*job.dims, job.first_box, axis).from_stride == 0) axes |= 1U << axis;
  }
  return axes;
}

TILETUNE_SHARED inline uint32_t tiles_across(const Job& job, AxisSet axes) {
  uint32_t tiles = 1;
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    tiles *= has(axes, axis) ? tiles_along(job, axis) : 1;
  return tiles;
}

TILETUNE_SHARED inline uint32_t tile_count(const Job& job) {
  return tiles_across(job, all_axes(job));
}

// Deals each job to all cores. The tiles that are left over go round, from one job to the next.
class Dealer {
 public:
  struct Share {
    uint32_t begin;
    uint32_t end;
  };

  TILETUNE_SHARED Dealer(uint32_t core, uint32_t cores) : place_(core), cores_(cores) {}

  TILETUNE_SHARED Share deal(uint32_t tiles) {
    const uint32_t each = tiles / cores_, spare = tiles % cores_;
    const uint32_t begin = place_ * each + (place_ < spare ? place_ : spare);
    const Share share = {begin, begin + each + (place_ < spare ? 1 : 0)};
    place_ = (place_ + cores_ - spare) % cores_;
    return share;
  }

 private:
  uint32_t place_;
  uint32_t cores_;
};

enum AreaId { kInputs, kOutputs, kOffsets, kWideInput, kWideRun, kAreaCount };

struct Tiling {
  Dims dims;
  uint32_t steps[kMostEdges];   // at the edges of each job's first box
  uint8_t methods[kMostBoxes];  // of Method
  uint32_t cores;
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass;
  Area areas[kAreaCount];
};

// Past the last job, it has no boxes.
TILETUNE_SHARED inline Job job_at(const Tiling& t, uint32_t first_box) {
  if (first_box == t.dims.box_count) return Job();
  uint32_t end_box = first_box + 1;
  while (end_box < t.dims.box_count && t.methods[end_box] == kJoined) ++end_box;
  Job job = job_of(t.dims, first_box, end_box);
  job.method = static_cast<Method>(t.methods[first_box]);
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    job.steps.of[axis] = t.steps[t.dims.boxes[first_box].first_edge + axis];
  job.order = tile_order(job);
  return job;
}

TILETUNE_SHARED inline uint64_t stack_bytes(const Tiling& t) {
  return t.areas[kOffsets].bytes + t.areas[kWideInput].bytes + t.areas[kWideRun].bytes;
}
TILETUNE_SHARED inline uint64_t workspace_bytes(const Tiling&) { return 0; }

}  // namespace copying
}  // namespace tiletune
