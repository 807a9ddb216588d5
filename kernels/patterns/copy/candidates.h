// From a copy's tiling to what the tuner and the reports see.
#pragma once

#include "kernels/patterns/copy/cuts_tiling.h"
#include "planner/npu/members.h"
#include "planner/search/bounds.h"

namespace tiletune::copying {

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

Candidate candidate_of(const Problem& problem, const Device& device, const Tiling& t, Fields knobs);
std::vector<UbRegion> regions_of(const Tiling& t);
Fields fields_of(const Tiling& t);

// An element that is broadcast counts once.
Work whole_work(const Dims& d, const Problem& problem);

Members members_of(const Edge& t);
Members members_of(const Box& t);
Members members_of(const Tiling& t);

}  // namespace tiletune::copying
