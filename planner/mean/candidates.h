// Mean's candidates and baselines.
#pragma once

#include "planner/mean/mean.h"
#include "planner/search/bounds.h"

namespace tiletune::mean {

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device);
Baseline stock_call(const Problem& problem, const Device& device, Budget budget);
Baseline stock_operator(const Problem& problem, const Device& device);

bool has_half_sums(const Problem& problem);
Work whole_work(const Problem& problem, const Device& device);
std::vector<UbRegion> regions_of(const Tiling& tiling);

}  // namespace tiletune::mean
