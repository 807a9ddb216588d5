#pragma once

#include "base/document.h"
#include "tuner/search/pool.h"

namespace tiletune {

// For each pipe of the slowest core, a digit for each stretch of cycles: how many ninths it is
// busy.
Json timeline_json(const Subject& subject, const Outcome& outcome);

}  // namespace tiletune
