// The edits of a project's text that give one call the launch of a candidate.
//
// Edits of host code hold for that call alone, since each stands behind a test for it. A constant
// of the kernel cannot depend on the call, so its edit holds for all.
#pragma once

#include "kernels/project/knobs/knobs.h"

namespace tiletune::project::tuning {

// The ways to write them, the plainest first: where the numbers are used, or after the TilingFunc
// has given its answer. They rest on a rough reading of C++, so only a build shows which one works.
std::vector<std::vector<Edit>> ways_to_reach(const Candidate& candidate, const Knobs& knobs);

}  // namespace tiletune::project::tuning
