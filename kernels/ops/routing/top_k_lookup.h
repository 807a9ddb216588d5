// The k largest at run time: a tiling for a problem that was not tuned. C++11.
#pragma once

#include "kernels/ops/routing/top_k_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace top_k {

inline bool is_valid(const Dims& d) { return d.rows != 0; }
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(a.rows, b.rows) + ratio_between(a.columns, b.columns);
}

// About a cycle for each element, and a few short merges for each row.
inline double busy_cycles_of(const Dims& d) {
  return static_cast<double>(d.rows) * (d.columns + 64);
}

inline Answer<Tiling> fallback(const Tiling& /*nearest*/, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  const uint32_t cores = cores_for(limits.chip, busy_cycles_of(d),
                                   static_cast<double>(d.rows * d.columns * d.element_bytes));
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint32_t tile = 4096; !answer.found && tile >= grain_of(d); tile /= 2) {
    const Tiling t = make_tiling(d, {cores, tile, 2}, target);
    answer = offer(t, 0, t.deal.cores, limits, reserved_bytes(d, target));
  }
  return answer;
}

}  // namespace top_k
}  // namespace tiletune
