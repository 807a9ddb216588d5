// The tilings of element-wise ops, and the arithmetic from knobs to them. C++11 with no libraries.
//
// Neighbouring axes that broadcast alike are merged. With one axis left and no broadcast, the cores
// share out elements. Otherwise a tile is some rows of the last two axes, and of each input it
// needs all of those rows, or one row, or one value for each row, or a single value.
#pragma once

#include "planner/npu/fusion_tiling.h"

namespace tiletune {
namespace map {

using namespace tiling;

// The tiling key.
enum Schedule : uint32_t { kFlat, kBroadcast };

// Not an enum, since exports fill in a tiling with plain numbers.
using Type = uint32_t;
constexpr Type kF16 = 0, kBf16 = 1, kF32 = 2;
constexpr Type kPromoted = 3;  // of an output: the type of the inputs, or f32 if they differ

// Those before kOutput make up the temp buffer.
enum AreaId : uint32_t { kResults, kWidened, kTables, kOutput, kInput, kAreaCount };

constexpr uint32_t kMostAxes = 16;
constexpr uint32_t kMostInputs = 6;
constexpr uint32_t kMostOutputs = 4;
constexpr uint32_t kMostAttributes = 8;
constexpr uint32_t kMostUnroll = 4;

// What an op's arithmetic asks of every tiling. kernels/patterns/map/formula.asc.h explains it.
struct Form {
  uint32_t inputs;
  uint32_t outputs;
  uint32_t temps;
  uint32_t is_one_step;
  uint32_t takes_scalar;
  uint32_t fuses;  // it is also written for vector registers, and the chip has them
  Type output_types[kMostOutputs];
};

// One problem. The places of inputs that it lacks repeat the first input.
struct Dims {
  uint64_t extents[kMostAxes];     // innermost first; 1 beyond the last
  uint32_t repeated[kMostInputs];  // bit a: this input has extent 1 along axis a
  Type types[kMostInputs];
  uint32_t has_scalar;  // in place of the last input
  float scalar;
  float attributes[kMostAttributes];
};

struct Knobs {
  uint32_t cores;
  uint32_t tile;
  uint32_t buffers;
  uint32_t bypass;
  uint32_t unroll;  // 0: not fused
};

struct Tiling {
  Dims dims;
  Form form;
  Deal deal;  // of elements, or of tiles
  uint32_t tile_rows;
  uint32_t pitch;  // elements of a tile's row in UB
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass;
  uint32_t unroll;  // vectors in each turn of the fused loop; 0: each step is a call on tensors
  Area areas[kAreaCount];
};

TILETUNE_SHARED inline uint64_t elements_of(const Dims& d) {
  uint64_t count = 1;
  for (const uint64_t extent : d.extents) count *= extent;
  return count;
}
TILETUNE_SHARED inline Schedule schedule_of(const Dims& d) {
  for (const uint32_t axes : d.repeated) {
    if (axes != 0) return kBroadcast;
  }
  return kFlat;
}
TILETUNE_SHARED constexpr bool is_repeated(const Dims& d, uint32_t input, uint32_t axis) {
  return (d.repeated[input] >> axis & 1) != 0;
}
TILETUNE_SHARED constexpr uint32_t input_tensors(const Dims& d, const Form& form) {
  return form.inputs - d.has_scalar;
}

TILETUNE_SHARED constexpr uint32_t bytes_of(Type type) { return type == kF32 ? 4 : 2; }
TILETUNE_SHARED inline Type promoted(const Dims& d) {
  for (const Type type : d.types) {
    if (type != d.types[0]) return kF32;
  }
  return d.types[0];
}
TILETUNE_SHARED inline Type output_type(const Dims& d, const Form& form, uint32_t output) {
  return form.output_types[output] == kPromoted ? promoted(d) : form.output_types[output];
}
// One step rounds only once, so f16 needs no f32 for it. The chip has no arithmetic in bf16.
TILETUNE_SHARED inline Type working_type(const Dims& d, const Form& form) {
  return form.is_one_step != 0 && promoted(d) == kF16 && output_type(d, form, 0) == kF16 ? kF16
                                                                                         : kF32;
}
// Pieces that are whole blocks of the narrowest type are whole blocks of the others too.
TILETUNE_SHARED inline uint32_t narrowest_bytes(const Dims& d, const Form& form) {
  uint64_t bytes = 4;
  for (const Type type : d.types) bytes = smaller(bytes, bytes_of(type));
  for (uint32_t output = 0; output < form.outputs; ++output)
    bytes = smaller(bytes, bytes_of(output_type(d, form, output)));
  return static_cast<uint32_t>(bytes);
}
// For each element of the result, from the inputs that do not repeat.
TILETUNE_SHARED inline uint32_t streamed_bytes(const Dims& d, const Form& form) {
  uint32_t bytes = 0;
  for (uint32_t input = 0; input < input_tensors(d, form); ++input)
    bytes += d.repeated[input] == 0 ? bytes_of(d.types[input]) : 0;
  return bytes;
}

// Each choice of types and broadcasts is a vector function of its own. So that they stay few, only
// the last input may differ in type, or have one value for a whole row.
TILETUNE_SHARED inline bool can_fuse(const Dims& d, const Form& form) {
  for (uint32_t input = 0; input + 1 < form.inputs; ++input) {
    if (d.types[input] != d.types[0] || is_repeated(d, input, 0)) return false;
  }
  return form.fuses != 0 && form.output_types[0] == kPromoted;
}
TILETUNE_SHARED inline uint32_t most_unroll(const Dims& d, const Form& form) {
  return !can_fuse(d, form) ? 0 : d.types[form.inputs - 1] == d.types[0] ? kMostUnroll : 1;
}

TILETUNE_SHARED constexpr uint64_t strips_of(const Tiling& t) {
  return div_up(t.dims.extents[0], t.pitch);
}
TILETUNE_SHARED constexpr uint64_t tiles_per_strip(const Tiling& t) {
  return div_up(t.dims.extents[1], t.tile_rows);
}
TILETUNE_SHARED constexpr uint64_t tile_elements(const Tiling& t) {
  return uint64_t{t.pitch} * t.tile_rows;
}
TILETUNE_SHARED constexpr uint64_t table_bytes(const Tiling& t) {
  return kBlockBytes * align_up(t.tile_rows, 8);
}
TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) { return t.areas[kOutput].at; }
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling&) { return 0; }
// v200's Brcb needs scratch.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Tiling& t, const Target& target) {
  return t.unroll != 0                                        ? kOverreadBytes
         : target.whole_blocks && t.areas[kTables].bytes != 0 ? kScratchBytes
                                                              : 0;
}

// What a tile needs of one input.
TILETUNE_SHARED inline uint64_t slot_elements(const Tiling& t, uint32_t input) {
  const uint64_t rows = is_repeated(t.dims, input, 1) ? 1 : t.tile_rows;
  return is_repeated(t.dims, input, 0) ? align_up(rows, kBlockBytes / bytes_of(t.dims.types[input]))
                                       : rows * t.pitch;
}

// The input that is widened where the result will be, or kMostInputs if there is none.
TILETUNE_SHARED inline uint32_t overwritten_input(const Dims& d, const Form& form) {
  for (uint32_t input = 0; form.is_one_step != 0 && input < input_tensors(d, form); ++input) {
    if (d.types[input] != working_type(d, form) && !is_repeated(d, input, 0) &&
        !is_repeated(d, input, 1))
      return input;
  }
  return kMostInputs;
}

TILETUNE_SHARED inline void place_areas(Tiling& t) {
  const Dims& d = t.dims;
  const Type working = working_type(d, t.form);
  const uint32_t overwritten = overwritten_input(d, t.form);
  uint64_t bytes[kAreaCount] = {bytes_of(working) * tile_elements(t) * t.form.temps};
  for (uint32_t output = 0; output < t.form.outputs; ++output) {
    const Type type = output_type(d, t.form, output);
    bytes[kOutput] += bytes_of(type) * tile_elements(t) * t.output_slots;
    if (type != working) bytes[kResults] += 4 * tile_elements(t);
  }
  for (uint32_t input = 0; input < input_tensors(d, t.form); ++input) {
    bytes[kInput] += bytes_of(d.types[input]) * slot_elements(t, input) * t.input_slots;
    if (d.types[input] != working && input != overwritten)
      bytes[kWidened] += 4 * slot_elements(t, input);
    if (is_repeated(d, input, 0)) bytes[kTables] += table_bytes(t);
  }
  // Nothing uses this spare edge of a tile, but stored reports know a tiling by its stack bytes.
  if (schedule_of(d) == kBroadcast && overwritten != kMostInputs && bytes[kResults] != 0)
    bytes[kWidened] += 4 * larger(t.pitch, align_up(t.tile_rows, 16));
  Layout layout(t.areas);
  for (uint32_t id = 0; id < kAreaCount; ++id)
    layout.place(id, t.unroll != 0 && id < kOutput ? 0 : bytes[id]);
}

TILETUNE_SHARED inline Tiling make_tiling(const Dims& d, const Form& form, const Knobs& knobs,
                                          const Target& target) {
  Tiling t = Tiling();
  t.dims = d;
  t.form = form;
  t.bypass = knobs.bypass;
  t.unroll = unroll_within(knobs.unroll, most_unroll(d, form));
  const uint64_t element_bytes = narrowest_bytes(d, form);
  const uint64_t block = kBlockBytes / element_bytes;
  const uint64_t cores = smaller(knobs.cores, target.cores);
  const uint64_t length = d.extents[0];
  t.tile_rows = 1;
  uint64_t tiles = 0;
  if (schedule_of(d) == kFlat) {
    // Shares start on L2 lines where that unbalances them little.
    t.deal = deal_runs(length, cores,
                       length / cores >= 8 * kLineBytes ? kLineBytes / element_bytes : block,
                       target.whole_blocks ? block : 1);
    t.pitch = static_cast<uint32_t>(
        align_up(smaller(largest_share(t.deal), larger(knobs.tile, 2 * block)), block));
    tiles = div_up(largest_share(t.deal), t.pitch);
  } else {
    t.pitch =
        static_cast<uint32_t>(storable_piece(length, knobs.tile, block, element_bytes, target));
    t.tile_rows = static_cast<uint32_t>(smaller(d.extents[1], larger(knobs.tile / t.pitch, 1)));
    const uint64_t per_slab = strips_of(t) * tiles_per_strip(t);
    const uint64_t rows = rows_per_line(length, element_bytes, target);
    const bool deals_whole_strips = strips_of(t) >= 8 * cores;
    t.deal = deal_runs(elements_of(d) / length / d.extents[1] * per_slab, cores,
                       rows != 1            ? rows * per_slab
                       : deals_whole_strips ? tiles_per_strip(t)
                                            : 1,
                       1);
    tiles = largest_share(t.deal);
  }
  t.input_slots = static_cast<uint32_t>(smaller(knobs.buffers, tiles));
  t.output_slots = static_cast<uint32_t>(smaller(t.input_slots, 2));
  place_areas(t);
  return t;
}

}  // namespace map
}  // namespace tiletune
