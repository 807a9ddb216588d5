#pragma once

#include "planner/concat/stock_rule.h"

namespace tiletune::concat {

std::unique_ptr<Space> make_space(Concat concat, const Device& device);

// On the model of oneDNN's kernel.
Candidate vendor_candidate(const Concat& concat, const Walk& walk);
// The way back, from such a candidate's knobs.
Walk walk_of(const Concat& concat, const Candidate& candidate);

}  // namespace tiletune::concat
