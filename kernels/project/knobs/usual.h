// Which knobs to search, and over which values, if the user does not say.
#pragma once

#include "kernels/project/knobs/knobs.h"
#include "planner/search/grid.h"

namespace tiletune::project::tuning {

// `subject` runs the candidates of `knobs`, and `own` is its run of the project's own tiling.
std::vector<GridKnob> usual_knobs(const Knobs& knobs, const Subject& subject, const Outcome& own);

// Whether two runs have the same number of cores, and the same buffers on them.
bool is_same_division(const Outcome& one, const Outcome& other);

}  // namespace tiletune::project::tuning
