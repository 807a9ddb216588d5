// The second tensor's tiling, which follows from the first's. C++11.
#pragma once

#include "kernels/patterns/twice/twice_tiling.h"
#include "planner/patterns/fused/fused_lookup.h"

namespace tiletune {
namespace twice {

using namespace tiling;

// The knobs are the first's, with the largest tile that is even and needs no more room.
inline Tiling with_second(const fused::Tiling& first, const fused::Dims& d, const Target& target) {
  fused::Knobs knobs = fused::Knobs();
  knobs.cores = static_cast<uint32_t>(first.deal.cores);
  knobs.row_axis = first.row_axis;
  knobs.buffers = first.input_slots;
  knobs.bypass = first.bypass;
  knobs.fuse = first.fuse;
  knobs.unroll = first.unroll;
  Tiling t = {{first.dims, d}, first, first};
  for (uint64_t most = tile_elements(first); most != 0; most = most * 7 / 8) {
    knobs.tile = static_cast<uint32_t>(most);
    knobs.tile = static_cast<uint32_t>(
        smaller(most, even_tile(make_tiling(d, first.form, knobs, target), knobs.cores, most)));
    t.second = make_tiling(d, first.form, knobs, target);
    if (end_of(t.second.areas) <= end_of(first.areas) &&
        stack_bytes(t.second) <= stack_bytes(first))
      break;
  }
  return t;
}

// Only with the least of tiles can the second need more.
inline bool second_fits(const Tiling& t, const Target& target) {
  return stack_bytes(t.second) <= stack_bytes(t.first) &&
         end_of(t.second.areas) + reserved_bytes(t.second, target) <= target.ub_bytes;
}

inline bool is_valid(const Dims& d) { return is_valid(d.first) && is_valid(d.second); }
inline bool is_same(const Dims& a, const Dims& b) {
  return is_same(a.first, b.first) && is_same(a.second, b.second);
}
inline double distance(const Dims& a, const Dims& b) { return distance(a.first, b.first); }

inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Answer<fused::Tiling> first = fused::fallback(nearest.first, d.first, limits);
  if (!first.found) return refused<Tiling>(kNothingFits);
  const Tiling t = with_second(first.tiling, d.second, limits.chip.target);
  if (!second_fits(t, limits.chip.target)) return refused<Tiling>(kNothingFits);
  const Answer<Tiling> answer = {true, true, first.block_dim, 0, first.temp_bytes, 0, t, nullptr};
  return answer;
}

}  // namespace twice
}  // namespace tiletune
