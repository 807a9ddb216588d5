// The tilings of kernels on lists of tensors. C++11 with no libraries.
//
// The members of a list are laid end to end, each rounded up to whole granules, and the cores take
// equal shares of that. What a core has of one member is a run, which it takes in tiles.
#pragma once

#include "planner/patterns/fused/fused_tiling.h"

namespace tiletune {
namespace lists {

using namespace tiling;

constexpr uint32_t kMostMembers = 256;  // as in the vendor's Foreach ops
constexpr uint32_t kMostLists = 4;
constexpr uint64_t kGranuleElements = 256;  // whole lines of L2 in every type
constexpr uint64_t kTileGrainElements = 64;

struct Dims {
  uint64_t members;
  uint64_t sizes[kMostMembers];  // in elements
};

enum AreaId : uint32_t { kFlat, kPartials, kFlags, kAreaCount };

struct Tiling {
  Dims dims;
  fused::Tiling flat;  // of one tile and its slots; its space means nothing
  Deal deal;           // of granules
  uint64_t has_scalar_for_each;
  Area areas[kAreaCount];
};

TILETUNE_SHARED constexpr uint64_t granules_of(const Dims& d, uint64_t member) {
  return div_up(d.sizes[member], kGranuleElements);
}
// Each member then gives one number.
TILETUNE_SHARED constexpr bool reduces(const Tiling& t) { return t.flat.form.reductions != 0; }
TILETUNE_SHARED constexpr bool crosses_cores(const Tiling& t) {
  return reduces(t) && t.deal.cores > 1;
}

// The workspace has a line for the sum of each run, and on v200 then SyncAll's flags.
TILETUNE_SHARED constexpr uint64_t flags_offset_bytes(const Tiling& t) {
  return (t.deal.cores + t.dims.members) * kLineBytes;
}
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& t) {
  return crosses_cores(t) ? flags_offset_bytes(t) + t.areas[kFlags].bytes : 0;
}
TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) {
  return fused::stack_bytes(t.flat);
}

// The tiles of one core, in order.
class Walk {
 public:
  TILETUNE_SHARED Walk(const Tiling& t, uint64_t core)
      : t_(t), granules_left_(end_item(t.deal, core) - first_item(t.deal, core)) {
    uint64_t skipped = first_item(t.deal, core);
    while (skipped >= granules_of(t.dims, member)) skipped -= granules_of(t.dims, member++);
    start_run(skipped);
  }

  TILETUNE_SHARED bool is_over() const { return at == end; }
  TILETUNE_SHARED uint64_t member_size() const { return t_.dims.sizes[member]; }
  TILETUNE_SHARED uint32_t count() const {
    return static_cast<uint32_t>(smaller(t_.flat.pitch, end - at));
  }
  TILETUNE_SHARED bool starts_run() const { return at == first; }
  TILETUNE_SHARED bool ends_run() const { return at + count() == end; }

  TILETUNE_SHARED void advance() {
    at += count();
    if (at == end) next_run();
  }
  TILETUNE_SHARED void next_run() {
    at = end;
    if (granules_left_ == 0) return;
    ++member;
    start_run(0);
  }

  uint32_t member = 0;
  // Elements of the member: the run's ends, and where the tile starts.
  uint64_t first = 0;
  uint64_t end = 0;
  uint64_t at = 0;

 private:
  TILETUNE_SHARED void start_run(uint64_t granule) {
    const uint64_t taken = smaller(granules_left_, granules_of(t_.dims, member) - granule);
    granules_left_ -= taken;
    at = first = granule * kGranuleElements;
    end = smaller(member_size(), first + taken * kGranuleElements);
  }

  const Tiling& t_;
  uint64_t granules_left_;
};

}  // namespace lists
}  // namespace tiletune
