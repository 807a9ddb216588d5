// Moves of rows at run time: a tiling for a problem that was not tuned. C++11.
#pragma once

#include "kernels/patterns/indexed/moves_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace moves {

// About what a core spends on an index and its copy, however short that is.
constexpr double kCyclesOfAMove = 25;

inline bool is_valid(const Dims& d) { return d.rows != 0 && move_count(d) <= UINT32_MAX; }
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(a.rows, b.rows) + ratio_between(a.row_bytes, b.row_bytes);
}

inline Key likely_best(const Dims& d, const Target& target) {
  // In the time of one copy, a core loads about a line.
  if (can_pick(d) && rows_of(d, d.from) * d.row_bytes < d.rows * kLineBytes) return kVector;
  if (d.adds != 0 && can_reside(d, target)) return kResident;
  return can_pack(d) ? kPacked : kDirect;
}

inline Answer<Tiling> fallback(const Tiling& /*nearest*/, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  Answer<Tiling> answer = Answer<Tiling>();
  if (!can_run(d, target)) return answer;
  const double count = static_cast<double>(move_count(d) * d.lanes);
  const uint32_t cores =
      cores_for(limits.chip, kCyclesOfAMove * count, count * static_cast<double>(d.row_bytes));
  const Key keys[] = {likely_best(d, target), kDirect};
  for (const Key key : keys) {
    for (uint32_t bytes = 32768; !answer.found && bytes >= kBlockBytes; bytes /= 2) {
      const Tiling t = make_tiling(d, {key, cores, bytes / d.element_bytes, 2}, target);
      answer = offer(t, key, t.deal.cores, limits, 0);
    }
  }
  return answer;
}

}  // namespace moves
}  // namespace tiletune
