// Looks for better tilings around the best ones found so far, one knob at a time.
//
// What it tries depends only on who leads and on the planner's arithmetic, never on what happened
// to be timed or skipped. So threads, --top and --exhaustive do not change the answer.
#pragma once

#include "planner/search/strategy.h"
#include "tuner/search/pool.h"

namespace tiletune {

// Enters what it finds in the pool, whose best entrant must have been timed. Returns false if
// must_stop() ended it early.
bool refine(Pool& pool, Strategy& strategy);

}  // namespace tiletune
