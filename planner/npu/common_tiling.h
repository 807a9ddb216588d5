// Arithmetic that the tilings of all NPU ops share. C++11 with no libraries, so that host code
// outside tiletune and the kernels can hold it too.
#pragma once

#include <cstdint>

// For the functions of a header that both the host and a kernel include. The vendor's compiler
// takes a function without the mark for the host's, even a constexpr one.
#ifdef __aicore__
#define TILETUNE_SHARED __aicore__
#else
#define TILETUNE_SHARED
#endif

namespace tiletune {
namespace tiling {

constexpr uint64_t kBlockBytes = 32;
constexpr uint64_t kBankCycleBytes = 512;  // addresses this far apart share a bank group
constexpr uint64_t kBankSectionBytes = 65536;
constexpr uint64_t kLineBytes = 512;      // of L2
constexpr uint64_t kScratchBytes = 8192;  // at the top of UB, which Select and v200's Brcb destroy
constexpr uint32_t kBypassPeriod = 16;

TILETUNE_SHARED constexpr uint64_t div_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
TILETUNE_SHARED constexpr uint64_t align_up(uint64_t a, uint64_t b) { return div_up(a, b) * b; }
TILETUNE_SHARED constexpr uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
TILETUNE_SHARED constexpr uint64_t larger(uint64_t a, uint64_t b) { return a < b ? b : a; }
TILETUNE_SHARED inline uint64_t common_divisor(uint64_t a, uint64_t b) {
  while (b != 0) {
    const uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// What a tiling needs to know of the chip.
struct Target {
  uint32_t cores;
  uint64_t ub_bytes;
  bool whole_blocks;  // v200: a copy cannot store part of a block
  bool saturates;     // 16-bit arithmetic gives no inf and no NaN
};

// Bytes of UB. 64 bits, so that a layout that cannot fit still adds up.
struct Area {
  uint64_t at;
  uint64_t bytes;
};

template <uint64_t kCount>
TILETUNE_SHARED uint64_t end_of(const Area (&areas)[kCount]) {
  uint64_t end = 0;
  for (const Area& area : areas) end = larger(end, area.at + area.bytes);
  return end;
}

class Layout {
 public:
  TILETUNE_SHARED explicit Layout(Area* areas, uint64_t start = 0) : areas_(areas), end_(start) {}

  TILETUNE_SHARED void place(uint32_t id, uint64_t bytes) {
    areas_[id].at = end_;
    areas_[id].bytes = align_up(bytes, kBlockBytes);
    end_ += areas_[id].bytes;
  }
  // Moves on to the next address that is `phase` into a bank cycle.
  TILETUNE_SHARED void stagger(uint64_t phase) {
    end_ = align_up(end_ + phase, kBankCycleBytes) - phase;
  }
  // A Cast within one bank section waits for its own writes, so leave the section if there is room.
  TILETUNE_SHARED void leave_section(uint64_t bytes_to_come, uint64_t ub_bytes) {
    const uint64_t next = align_up(end_, kBankSectionBytes);
    if (next + bytes_to_come <= ub_bytes) {
      end_ = next;
    } else {
      stagger(0);
    }
  }

 private:
  Area* areas_;
  uint64_t end_;
};

// Cores take equal runs of items, and the last one the rest.
struct Deal {
  uint64_t items;
  uint64_t per_core;
  uint64_t cores;
};

TILETUNE_SHARED constexpr uint64_t first_item(const Deal& d, uint64_t core) {
  return core * d.per_core;
}
TILETUNE_SHARED constexpr uint64_t end_item(const Deal& d, uint64_t core) {
  return core + 1 == d.cores ? d.items : (core + 1) * d.per_core;
}
TILETUNE_SHARED constexpr uint64_t last_share(const Deal& d) {
  return d.items - first_item(d, d.cores - 1);
}
TILETUNE_SHARED constexpr uint64_t largest_share(const Deal& d) {
  return larger(end_item(d, 0), last_share(d));
}

// Runs are multiples of `granule`. A last run under `least` joins the one before it. Dealing again
// to the cores that are used gives the same runs.
TILETUNE_SHARED inline Deal deal_runs(uint64_t items, uint64_t most_cores, uint64_t granule,
                                      uint64_t least) {
  for (;;) {
    Deal d = {items, align_up(div_up(items, most_cores), granule), 0};
    d.cores = larger(1, (items + d.per_core - least) / d.per_core);
    if (d.cores == most_cores) return d;
    most_cores = d.cores;
  }
}

// The gap between two bursts has 32 bits.
constexpr uint64_t kMostStrideElements = uint64_t{1} << 29;

// v200 stores a row of less than a block through the scalar unit, which writes whole 64 B lines.
TILETUNE_SHARED inline uint64_t rows_per_line(uint64_t length, uint64_t element_bytes,
                                              const Target& target) {
  return target.whole_blocks && length * element_bytes < kBlockBytes
             ? 64 / common_divisor(64, length * element_bytes)
             : 1;
}

// A piece of about `wish` in whole steps, such that v200 is not left with less than a block.
TILETUNE_SHARED inline uint64_t storable_piece(uint64_t total, uint64_t wish, uint64_t step,
                                               uint64_t element_bytes, const Target& target) {
  uint64_t piece = align_up(larger(smaller(wish, total), 1), step);
  while (target.whole_blocks && piece < total && total % piece != 0 &&
         total % piece * element_bytes < kBlockBytes)
    piece += step;
  return piece;
}

// Floats of one row after a BlockReduceSum.
TILETUNE_SHARED constexpr uint64_t folded_pitch(uint64_t floats) {
  return align_up(div_up(floats, 8), 8);
}

// Scratch for reducing rows: two levels of folds, used in turn. A row that starts inside a block
// can touch one block more.
TILETUNE_SHARED constexpr uint64_t first_fold_pitch(uint64_t columns) {
  return folded_pitch(columns + 7);
}
TILETUNE_SHARED constexpr uint64_t fold_bytes(uint64_t rows, uint64_t columns) {
  return 4 * rows *
         (first_fold_pitch(columns) +
          (first_fold_pitch(columns) > 8 ? folded_pitch(first_fold_pitch(columns)) : 0));
}

}  // namespace tiling
}  // namespace tiletune
