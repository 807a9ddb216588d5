// Copies at run time: a tiling for a problem that was not tuned. C++11.
#pragma once

#include "kernels/patterns/copy/cuts_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace copying {

inline bool is_valid(const Dims& d) { return d.box_count != 0; }

inline double distance(const Dims& a, const Dims& b) {
  return ratio_between(elements_of(a), elements_of(b));
}

// Dims has no padding.
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

inline Answer<Tiling> fallback(const Tiling& /*nearest*/, const Dims& d, const Limits& limits) {
  constexpr uint32_t kMostTileBytes = 49152;
  const Target& target = limits.chip.target;
  const double bytes = static_cast<double>(elements_of(d) * d.element_bytes);
  Knobs knobs = {usual_method(d), cores_for(limits.chip, 0, bytes), 0, 0, 2, 0};
  Answer<Tiling> answer = Answer<Tiling>();
  for (uint32_t most = kMostTileBytes / d.element_bytes; !answer.found && most >= 8;
       most = most * 3 / 4) {
    knobs.tile = static_cast<uint32_t>(
        smaller(most, align_up(2 * div_up(elements_of(d), knobs.cores), kBlockBytes)));
    knobs.width = usual_width(main_job(d), knobs.tile);
    knobs.tile = even_tile(d, knobs, target);
    const Tiling t = make_tiling(d, knobs, target);
    answer = offer(t, d.element_bytes, t.cores, limits, 0);
  }
  return answer;
}

}  // namespace copying
}  // namespace tiletune
