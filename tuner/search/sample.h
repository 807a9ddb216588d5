// Runs what a Sampler proposes, and tells it what came of that.
#pragma once

#include "planner/search/sampling/sampler.h"
#include "tuner/search/search.h"

namespace tiletune {

// Enters in the pool what it has run. `stock` has been timed, and competes. Returns false if
// must_stop() ended it early.
bool sample(Pool& pool, Sampler& sampler, std::optional<Pool::Id> stock,
            const SearchOptions& options);

}  // namespace tiletune
