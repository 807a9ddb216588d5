// The Windows pattern: each pixel of a result is made from a rectangle of pixels of an image.
//
// A tile is a box of the result: rows, columns and channels. In UB it always lies pixel by pixel,
// with the channels innermost, so that a step from one pixel to another is a step of whole blocks.
// Images that are stored plane by plane are transposed on their way in and out. C++11.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace windows {

using namespace tiling;

constexpr uint32_t kMaskChannels = 16;  // one word of a mask has a bit for each
constexpr uint32_t kSquare = 16;        // rows that are transposed at once
constexpr uint32_t kSlackFloats = 64;   // a Compare runs on to the end of its repeat

struct Span {
  int64_t first;
  int64_t end;

  TILETUNE_SHARED uint32_t size() const {
    return end > first ? static_cast<uint32_t>(end - first) : 0;
  }
};

TILETUNE_SHARED constexpr int64_t floor_div(int64_t a, int64_t b) {
  return (a < 0 ? a - b + 1 : a) / b;
}
TILETUNE_SHARED constexpr int64_t clamped(int64_t x, int64_t least, int64_t most) {
  return x < least ? least : x > most ? most : x;
}

// Rows, or columns. Line i of the result is made from the source's lines that start at
// (step * i + begin) / divisor and stop before (step * i + end) / divisor, both rounded down.
struct Lines {
  int64_t sources;
  int64_t results;
  int64_t step;
  int64_t begin;
  int64_t end;
  int64_t divisor;
  int64_t padding_after;
};

TILETUNE_SHARED inline Span padded_span(const Lines& l, int64_t i) {
  return {floor_div(l.step * i + l.begin, l.divisor), floor_div(l.step * i + l.end, l.divisor)};
}
TILETUNE_SHARED inline Span span_of(const Lines& l, int64_t i) {
  const Span all = padded_span(l, i);
  return {clamped(all.first, 0, l.sources), clamped(all.end, 0, l.sources)};
}
// The results that each source goes into. Solving for i gives spans of the same form.
TILETUNE_SHARED inline Lines inverse(const Lines& l) {
  const int64_t both = l.divisor + l.step - 1;
  return {l.results, l.sources, l.divisor, both - l.end, both - l.begin, l.step, 0};
}
// The most sources that so many neighbouring results need.
TILETUNE_SHARED inline uint64_t reach(const Lines& l, int64_t results) {
  return smaller(l.sources, div_up(l.step * (results - 1) + l.end - l.begin, l.divisor));
}
// Of a sliding window, whose divisor is 1.
TILETUNE_SHARED inline uint32_t window_of(const Lines& l) {
  return static_cast<uint32_t>(l.end - l.begin);
}

enum Fold : uint32_t { kLargest, kSum, kMean, kPaddedMean, kBlend };
// What says where each maximum was.
enum Marks : uint32_t { kNoMarks, kMask, kIndices };

// It has no padding.
struct Dims {
  Lines rows;  // of the forward op, in a gradient too
  Lines columns;
  uint64_t images;
  uint64_t channels;  // if they are planes, those of all images, which then count as one
  uint32_t has_planes;
  uint32_t element_bytes;
  uint32_t fold;
  uint32_t marks;
  uint32_t is_gradient;
  uint32_t grain;  // elements in a block
};

// As the kernel goes: from what it reads to what it writes.
TILETUNE_SHARED inline Lines directed(const Dims& d, const Lines& l) {
  return d.is_gradient != 0 ? inverse(l) : l;
}
// Planes of one pixel are as good as the channels of one pixel, which need no transposing.
TILETUNE_SHARED inline bool writes_planes(const Dims& d) {
  return d.has_planes != 0 && directed(d, d.rows).results * directed(d, d.columns).results > 1;
}
TILETUNE_SHARED inline uint32_t taps_of(const Dims& d) {
  return window_of(d.rows) * window_of(d.columns);
}
// For each image and each place in the window, a mask has a word for each result, and some spare.
TILETUNE_SHARED inline uint64_t mask_words(const Dims& d) {
  return align_up(d.rows.results * d.columns.results, 16) + 16;
}
// The pass along the columns is the slow one, so it gets the fewer rows.
TILETUNE_SHARED inline bool takes_columns_first(const Dims& d) {
  const Lines rows = directed(d, d.rows);
  return rows.results > rows.sources;
}

// Those before kInputs are temporary.
enum AreaId : uint32_t {
  kSource,
  kBetween,
  kResult,
  kChosen,
  kPlaces,
  kBits,
  kZeros,
  kStaging,
  kInputs,
  kOutputs,
  kAreaCount
};

struct Tiling {
  Dims dims;
  Deal deal;  // of tiles
  uint32_t depth;
  uint32_t rows;
  uint32_t columns;
  uint32_t read_columns;
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass;
  uint32_t marks_at;       // within a slot
  uint64_t cleared_bytes;  // from the start of UB, where the spare lanes of a tile are read
  Area areas[kAreaCount];
};

// Part of a tensor, and how it lies in UB.
struct Box {
  uint64_t image;
  uint64_t channel;
  uint32_t channels;
  Span rows;
  Span columns;
  uint32_t depth;  // lanes from one pixel to the next
  uint32_t pitch;  // pixels from one row to the next

  TILETUNE_SHARED uint32_t row_lanes() const { return pitch * depth; }
  TILETUNE_SHARED uint32_t pixels() const { return rows.size() * pitch; }
  TILETUNE_SHARED uint32_t lanes() const { return rows.size() * row_lanes(); }
};

struct Tile {
  Box read;
  Box written;
};

// Parts of a plane's rows are copied one by one, so each starts a block.
TILETUNE_SHARED inline uint32_t pitch_of(const Dims& d, uint64_t columns, uint64_t width) {
  return static_cast<uint32_t>(d.has_planes != 0 && columns != width ? align_up(columns, d.grain)
                                                                     : columns);
}
TILETUNE_SHARED inline uint32_t depth_grain(const Dims& d) {
  return d.has_planes != 0 || d.marks == kMask ? kSquare : d.grain;
}
TILETUNE_SHARED inline uint64_t tiles_in_group(const Tiling& t) {
  return div_up(directed(t.dims, t.dims.rows).results, t.rows) *
         div_up(directed(t.dims, t.dims.columns).results, t.columns);
}

// Tiles go across, then down, then through the channels and the images.
TILETUNE_SHARED inline Tile tile_at(const Tiling& t, uint64_t item) {
  const Dims& d = t.dims;
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  const uint64_t group = item / tiles_in_group(t), place = item % tiles_in_group(t);
  const uint64_t strips = div_up(across.results, t.columns), layers = div_up(d.channels, t.depth);
  const int64_t row = static_cast<int64_t>(place / strips * t.rows);
  const int64_t column = static_cast<int64_t>(place % strips * t.columns);

  Box written = Box();
  written.image = group / layers;
  written.channel = group % layers * t.depth;
  written.channels = static_cast<uint32_t>(smaller(t.depth, d.channels - written.channel));
  written.depth = static_cast<uint32_t>(align_up(written.channels, depth_grain(d)));
  written.rows = {row, clamped(row + t.rows, 0, down.results)};
  written.columns = {column, clamped(column + t.columns, 0, across.results)};
  written.pitch = pitch_of(d, written.columns.size(), across.results);

  // It is never empty, although a gradient may have rows that nothing went into.
  Box read = written;
  const int64_t top = clamped(span_of(down, row).first, 0, down.sources - 1);
  const int64_t left = clamped(span_of(across, column).first, 0, across.sources - t.read_columns);
  read.rows = {top, clamped(span_of(down, written.rows.end - 1).end, top + 1, down.sources)};
  read.columns = {left, left + t.read_columns};
  read.pitch = pitch_of(d, t.read_columns, across.sources);
  return {read, written};
}

TILETUNE_SHARED inline uint64_t stack_bytes(const Tiling& t) {
  uint64_t bytes = 0;
  for (uint32_t id = 0; id < kInputs; ++id) bytes += t.areas[id].bytes;
  return bytes;
}
TILETUNE_SHARED inline uint64_t workspace_bytes(const Tiling&) { return 0; }
// For Select.
TILETUNE_SHARED inline uint64_t reserved_bytes(const Dims& d) {
  return d.marks == kIndices || (d.marks == kMask && d.is_gradient != 0) ? kScratchBytes : 0;
}

}  // namespace windows
}  // namespace tiletune
