// The candidates and baselines of the row ops.
#pragma once

#include "planner/rows/rows.h"
#include "planner/search/bounds.h"

namespace tiletune::rows {

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device);
Baseline stock_call(const Problem& problem, const Device& device, Budget budget);
Baseline stock_operator(const Problem& problem, const Device& device);

Work whole_work(const Problem& problem, const Device& device);
std::vector<UbRegion> regions_of(const Tiling& tiling);

}  // namespace tiletune::rows
