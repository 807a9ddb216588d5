// Between the ops' own tiling structs and what the tuner and the reports see.
#pragma once

#include <algorithm>
#include <span>

#include "base/arithmetic.h"
#include "planner/npu/common_tiling.h"
#include "planner/problem/problem.h"
#include "planner/search/space.h"

namespace tiletune {

tiling::Target target_of(const Device& device);

// Those that hold any bytes, by address.
std::vector<UbRegion> named_regions(std::span<const tiling::Area> areas,
                                    std::span<const std::string> names);
// "x (2 buffers)"
std::string buffered(const char* name, std::uint32_t buffers);

// Throws InputError for a type that the chip lacks, or a tensor too large to emulate.
void check_emulable(const Problem& problem, const Device& device);

// Both throw InputError.
void require_one_shape(const Problem& problem, std::string_view example);
void check_stride(const Problem& problem, std::uint64_t elements);

// What a report must say of a candidate that skips L2, or synchronises through its workspace.
void flag_side_effects(Candidate& candidate, bool bypasses_l2, bool has_flags_in_workspace);

inline Range items_of(const tiling::Deal& deal, std::int64_t core) {
  return {i64(first_item(deal, core)), i64(end_item(deal, core))};
}

// Cores that are dealt alike and whose shares start alike within an L2 line.
std::vector<CoreClass> classes_of(const tiling::Deal& deal, std::uint64_t item_bytes);

// For cores that all differ.
std::vector<CoreClass> every_core(std::int64_t cores);

template <class Tiling>
Outline outline_with(const Tiling& t, Fields knobs, const Device& device,
                     std::uint64_t reserved_bytes = 0) {
  return {std::move(knobs), i64(stack_bytes(t)),
          i64(tiling::end_of(t.areas)) <=
              std::min(device.usable_ub_bytes(), device.ub_bytes - i64(reserved_bytes))};
}

// The op's own tiling. Its header declares stack_bytes() and workspace_bytes().
template <class Tiling>
Candidate candidate_with(const Tiling& t, std::uint64_t key, std::uint64_t cores, Fields knobs) {
  Candidate candidate;
  candidate.knobs = std::move(knobs);
  candidate.tiling = t;
  candidate.tiling_key = key;
  candidate.block_dim = static_cast<std::int64_t>(cores);
  candidate.stack_bytes = static_cast<std::int64_t>(stack_bytes(t));
  candidate.workspace_bytes = static_cast<std::int64_t>(workspace_bytes(t));
  candidate.ub_bytes = static_cast<std::int64_t>(tiling::end_of(t.areas));
  return candidate;
}

}  // namespace tiletune
