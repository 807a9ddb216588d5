// From knobs to the jobs of a copy, and to the shape of their tiles. C++11.
#pragma once

#include "kernels/patterns/copy/boxes_tiling.h"

namespace tiletune {
namespace copying {

constexpr uint32_t kMostWidth = 65536;

struct Knobs {
  Method method;  // for the jobs that can take it
  uint32_t cores;
  uint32_t tile;   // the most elements that a tile takes in UB, unless even the least takes more
  uint32_t width;  // the elements that a tile's stores reach before its loads grow
  uint32_t buffers;
  uint32_t bypass;
};

inline uint64_t elements_of(const Job& job, const Sizes& sizes) {
  uint64_t elements = 1;
  for (uint32_t axis = 0; axis < job.rank; ++axis) elements *= sizes.of[axis];
  return elements;
}

// Of all outputs.
inline uint64_t elements_of(const Dims& d) {
  uint64_t elements = 0;
  for (uint32_t box = 0; box < d.box_count; ++box) {
    const Job job = job_of(d, box, box + 1);
    elements += elements_of(job, job.extents);
  }
  return elements;
}

inline bool can_go_direct(const Job& job) {
  for (uint32_t box = job.first_box; box < job.end_box; ++box) {
    const Edge& row = edge_of(*job.dims, box, 0);
    if (row.from_stride != 1 || (is_joined(job) && row.extent % job.per_block != 0)) return false;
  }
  return true;
}

// One box, which may be padded with the constant, and at least one square of it.
inline bool can_turn(const Job& job) {
  const Dims& d = *job.dims;
  const Edge& row = edge_of(d, job.first_box, 0);
  const bool is_padded = job.end_box == job.first_box + 2 && is_constant(d, job.first_box + 1);
  return (d.element_bytes == 2 || d.element_bytes == 4) && (is_padded || !is_joined(job)) &&
         turned_axis(job) != 0 && (row.extent == 1 || magnitude(row.from_stride) > 1) &&
         smaller(job.extents.of[0], job.extents.of[turned_axis(job)]) >= job.per_block;
}

inline bool can_take(const Job& job, Method method) {
  if (method == kDirect) return can_go_direct(job);
  if (method == kTurn) return can_turn(job);
  if (method == kSpread)
    return !is_joined(job) && edge_of(*job.dims, job.first_box, 0).from_stride == 0;
  return is_joined(job) || !is_constant(*job.dims, job.first_box);
}

// Whether rows are handled well one at a time.
inline bool has_good_rows(const Job& job, uint64_t least_bytes) {
  return job.extents.of[0] % job.per_block == 0 || job.rank == 1 ||
         uint64_t{job.extents.of[0]} * job.dims->element_bytes >= least_bytes;
}

inline Method usual_method(const Job& job) {
  if (!can_take(job, kGather)) return kSpread;
  if (can_take(job, kDirect) && has_good_rows(job, 1024)) return kDirect;
  if (can_take(job, kSpread) && job.extents.of[0] >= 256) return kSpread;
  return can_turn(job) && has_good_rows(job, 1024) ? kTurn : kGather;
}

// This box and all that adjoin it.
inline Job row_of_boxes(const Dims& d, uint32_t first_box) {
  uint32_t end_box = first_box + 1;
  while (end_box < d.box_count && d.boxes[end_box].adjoins != 0) ++end_box;
  return job_of(d, first_box, end_box);
}

inline bool has_part_under_a_block(const Job& job) {
  for (uint32_t box = job.first_box; box < job.end_box; ++box) {
    if (edge_of(*job.dims, box, 0).extent < job.per_block) return true;
  }
  return false;
}

// Boxes are joined where that makes the stores longer, or where v200 could not store them apart.
inline Job choose_job(const Dims& d, uint32_t first_box, const Knobs& knobs, const Target& target) {
  Job job = row_of_boxes(d, first_box);
  const bool has_dense_rows =
      job.rank == 1 || to_strides(job).of[1] == static_cast<int64_t>(job.extents.of[0]);
  const bool must_join = target.whole_blocks && has_part_under_a_block(job);
  const bool may_join = d.boxes[first_box].adjoins == 0 && job.extents.of[0] <= knobs.tile;
  if (!may_join || !(must_join || (has_dense_rows && can_take(job, knobs.method))))
    job = job_of(d, first_box, first_box + 1);
  job.method = can_take(job, knobs.method) ? knobs.method : usual_method(job);
  return job;
}

inline uint64_t input_elements(const Job& job) {
  if (job.method == kDirect) return output_room(job).elements;
  uint64_t elements = 0;
  for (uint32_t box = job.first_box; box < job.end_box; ++box)
    elements += input_room(job, box).elements;
  return elements;
}

// Raises the steps until the innermost axes of one side hold so many elements. One table of offsets
// serves several boxes only within a run.
inline void grow(Job& job, const Strides& strides, uint64_t wanted) {
  const Sizes order = order_of(strides, job.rank);
  const bool is_one_run = job.method == kGather && is_joined(job);
  uint64_t held = 1;
  for (uint32_t turn = 0; turn < job.rank && held < wanted; ++turn) {
    const uint32_t axis = order.of[turn];
    if (strides.of[axis] == 0) continue;
    if (is_one_run && magnitude(strides.of[axis]) != held) return;
    uint32_t& step = job.steps.of[axis];
    step = static_cast<uint32_t>(larger(step, smaller(job.extents.of[axis], wanted / held)));
    if (step < job.extents.of[axis]) return;
    held *= step;
  }
}

// Steps along the axis that keep the bursts of both sides on a boundary of so many bytes.
inline uint64_t grain_for(const Job& job, uint32_t axis, uint64_t boundary_bytes) {
  const Edge& edge = edge_of(*job.dims, job.first_box, axis);
  const int32_t strides[] = {edge.from_stride, edge.to_stride};
  uint64_t grain = 1;
  for (const int32_t stride : strides) {
    const uint64_t bytes = magnitude(stride) * job.dims->element_bytes;
    if (bytes != 0 && bytes < kLineBytes)
      grain = larger(grain, boundary_bytes / common_divisor(boundary_bytes, bytes));
  }
  return grain;
}

// Lowers the steps to equal pieces, on the widest boundary that they reach.
inline void even_out(Job& job) {
  for (uint32_t axis = 0; axis < job.rank; ++axis) {
    const uint64_t extent = job.extents.of[axis], step = job.steps.of[axis];
    if (step == extent) continue;
    uint64_t grain = 1;
    for (uint64_t boundary = kBlockBytes; boundary <= kLineBytes; boundary *= 4) {
      const uint64_t wider = grain_for(job, axis, boundary);
      if (wider <= step && (boundary == kBlockBytes || step % wider * 3 <= step)) grain = wider;
    }
    const uint64_t pieces = div_up(extent, step / grain * grain);
    job.steps.of[axis] = static_cast<uint32_t>(align_up(div_up(extent, pieces), grain));
  }
}

// Grows one side as far as the tile's room allows.
inline void grow_within(Job& job, const Strides& side, uint64_t most_wanted, uint64_t tile) {
  const Job start = job;
  for (uint64_t fits = 1, too_many = most_wanted + 1; fits + 1 < too_many;) {
    const uint64_t wanted =
        fits == 1 && too_many > most_wanted ? most_wanted : (fits + too_many) / 2;
    Job tried = start;
    grow(tried, side, wanted);
    if (larger(input_elements(tried), output_room(tried).elements) > tile) {
      too_many = wanted;
    } else {
      fits = wanted;
      job = tried;
    }
  }
  even_out(job);
}

// Of the last tile, whose runs are the shortest.
inline uint32_t shortest_store(const Job& job) {
  Sizes counts = Sizes();
  for (uint32_t axis = 0; axis < job.rank; ++axis)
    counts.of[axis] = (job.extents.of[axis] - 1) % job.steps.of[axis] + 1;
  return run_elements(output_room(job), counts);
}

// Whether long loads and long stores ask for different tiles.
inline bool has_two_sides(const Job& job) {
  const Sizes order = input_order(job);
  for (uint32_t turn = 0; turn < job.rank; ++turn) {
    if (order.of[turn] != turn) return !(job.method == kGather && is_joined(job));
  }
  return false;
}

// What is broadcast costs little to load. Otherwise tiles are about square.
inline uint32_t usual_width(const Job& job, uint32_t tile) {
  uint32_t width = job.per_block;
  const bool is_broadcast = from_strides(job, job.first_box).of[input_order(job).of[0]] == 0;
  while (width < kMostWidth && (is_broadcast || 2 * width * width <= tile)) width *= 2;
  return width;
}

inline void choose_steps(Job& job, const Knobs& knobs, const Target& target) {
  for (uint32_t axis = 0; axis < job.rank; ++axis) job.steps.of[axis] = 1;
  if (job.method == kTurn) job.steps.of[0] = job.steps.of[turned_axis(job)] = job.per_block;
  if (is_joined(job)) job.steps.of[0] = job.extents.of[0];
  grow(job, to_strides(job), 2 * job.per_block);
  // On v300, a Gather of 16-bit lanes reaches no further.
  const uint64_t tile = job.method == kGather ? smaller(knobs.tile, 65536) : knobs.tile;
  if (has_two_sides(job)) {
    grow_within(job, to_strides(job), smaller(knobs.width, tile), tile);
    grow_within(job, from_strides(job, job.first_box), tile, tile);
  }
  grow_within(job, to_strides(job), tile, tile);
  // v200 must not be left with less than a block. Only the first axis that is cut can help.
  for (uint32_t axis = 0; target.whole_blocks && axis < job.rank; ++axis) {
    uint32_t& step = job.steps.of[axis];
    if (step == job.extents.of[axis]) continue;
    const uint64_t inner = magnitude(to_strides(job).of[axis]);
    if (inner >= job.per_block || (axis != 0 && !has(output_room(job).run_axes, axis))) break;
    step = static_cast<uint32_t>(
        smaller(job.extents.of[axis],
                storable_piece(job.extents.of[axis], step, axis == 0 ? job.per_block : 1,
                               inner * job.dims->element_bytes, target)));
    break;
  }
}

inline uint64_t tile_count(const Tiling& t) {
  uint64_t tiles = 0;
  for (Job job = job_at(t, 0); job.rank != 0; job = job_at(t, job.end_box))
    tiles += tile_count(job);
  return tiles;
}

inline void place_areas(Tiling& t) {
  const uint64_t bytes = t.dims.element_bytes;
  uint64_t input = 0, output = 0, gathered_input = 0, gathered_run = 0;
  for (Job job = job_at(t, 0); job.rank != 0; job = job_at(t, job.end_box)) {
    const Room room = output_room(job);
    input = larger(input, input_elements(job));
    if (job.method != kDirect) output = larger(output, room.elements);
    if (job.method != kGather) continue;
    gathered_input = larger(gathered_input, input_elements(job));
    gathered_run = larger(gathered_run, run_elements(room, job.steps));
  }
  tiling::Layout layout(t.areas);
  layout.place(kInputs, t.input_slots * input * bytes);
  layout.place(kOutputs, t.output_slots * output * bytes);
  layout.place(kOffsets, gathered_run * larger(bytes, sizeof(uint32_t)));
  // Gather takes no single bytes, so they pass through it as halves.
  layout.place(kWideInput, bytes == 1 ? 2 * gathered_input : 0);
  layout.place(kWideRun, bytes == 1 ? 2 * gathered_run : 0);
}

inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.cores = static_cast<uint32_t>(smaller(knobs.cores, target.cores));
  for (uint32_t box = 0; box < d.box_count;) {
    Job job = choose_job(d, box, knobs, target);
    choose_steps(job, knobs, target);
    // v200 stores less than a block through the scalar unit, whose lines no other core may share.
    if (target.whole_blocks && shortest_store(job) < job.per_block) t.cores = 1;
    for (uint32_t axis = 0; axis < job.rank; ++axis)
      t.steps[d.boxes[box].first_edge + axis] = job.steps.of[axis];
    for (t.methods[box++] = job.method; box < job.end_box; ++box) t.methods[box] = kJoined;
  }
  t.cores = static_cast<uint32_t>(smaller(t.cores, tile_count(t)));
  t.input_slots = knobs.buffers;
  t.output_slots = knobs.buffers == 1 ? 1 : 2;
  t.bypass = knobs.bypass;
  place_areas(t);
  return t;
}

// About the smallest tile that gives no core more tiles than that of the knobs does.
inline uint32_t even_tile(const Dims& d, Knobs knobs, const Target& target) {
  const uint32_t unit = static_cast<uint32_t>(align_up(div_up(knobs.tile, 128), kBlockBytes));
  const Tiling given = make_tiling(d, knobs, target);
  const uint64_t most_tiles = align_up(tile_count(given), knobs.cores);
  uint32_t enough = knobs.tile;
  for (uint32_t less = 64 * unit; less >= unit; less /= 2) {
    if (less >= enough) continue;
    knobs.tile = enough - less;
    const Tiling t = make_tiling(d, knobs, target);
    if (tile_count(t) <= most_tiles && t.cores >= given.cores) enough = knobs.tile;
  }
  return enough;
}

// The boxes that hold the most elements, of those that adjoin each other and are not all constant.
inline Job main_job(const Dims& d) {
  Job best = row_of_boxes(d, 0);
  uint64_t most = 0;
  for (uint32_t box = 0; box < d.box_count; box = row_of_boxes(d, box).end_box) {
    const Job job = row_of_boxes(d, box);
    if (!can_take(job, kGather) || elements_of(job, job.extents) <= most) continue;
    most = elements_of(job, job.extents);
    best = job;
  }
  return best;
}

// The widest of these boxes that is read from an input, on its own.
inline Job widest_box(const Job& job) {
  Job best = Job();
  for (uint32_t box = job.first_box; box < job.end_box; ++box) {
    if (!is_constant(*job.dims, box) && edge_of(*job.dims, box, 0).extent > best.extents.of[0])
      best = job_of(*job.dims, box, box + 1);
  }
  return best.rank == 0 ? job : best;
}

// By rule, with nothing run.
inline Method usual_method(const Dims& d) {
  const Job job = main_job(d);
  const bool has_long_rows = uint64_t{job.extents.of[0]} * d.element_bytes >= 2048;
  return usual_method(has_long_rows ? widest_box(job) : job);
}

}  // namespace copying
}  // namespace tiletune
