// Knobs for a draft that has only fixed numbers.
#pragma once

#include "kernels/user/source/sources.h"
#include "readers/draft/trial.h"

namespace tiletune::draft {

// The block count and the size of a tile become knobs if another value gives the same results, and
// the number of buffers if the kernel has a constant for it. `own` is the draft's clean trial.
void add_knobs(Draft& draft, const Trial& own, const user::Sources& sources, const Trials& trials);

}  // namespace tiletune::draft
