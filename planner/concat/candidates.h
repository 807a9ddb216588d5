#pragma once

#include "planner/concat/stock_rule.h"

namespace tiletune::concat {

void add_candidates(const Concat& concat, const Device& device, Space& space);

// On the model of oneDNN's kernel.
Candidate vendor_candidate(const Concat& concat, const Walk& walk);
// The way back, from such a candidate's knobs.
Walk walk_of(const Concat& concat, const Candidate& candidate);

}  // namespace tiletune::concat
