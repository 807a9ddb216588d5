// The part of a large problem that value runs compute.
#pragma once

#include "kernels/npu/subject.h"

namespace tiletune {

// Some rows or groups, with every core that contributes to them; or all that some cores store.
struct Sample {
  std::vector<Range> units;      // ascending and apart; empty: all
  std::vector<CoreClass> cores;  // empty: all
  std::vector<Range> updates{};  // of an op that works in place: the units of those cores

  [[nodiscard]] bool is_whole() const { return units.empty() && cores.empty(); }
};

// Empty, meaning everything, up to 2^22 elements and 2^16 indices.
Sample choose_sample(const NpuSubject& subject, const Candidate& candidate);

}  // namespace tiletune
