// From a fused kernel's tiling to what the tuner and the reports see of it.
#pragma once

#include "planner/npu/members.h"
#include "planner/patterns/fused/plan.h"
#include "planner/search/bounds.h"
#include "planner/search/space.h"

namespace tiletune::fused {

// Those that a tile's rows may go along. At least one.
std::vector<std::int64_t> row_axes(const Dims& d, const Form& form);

// Cores with equal keys take the same time.
CoreKey core_key(const Tiling& t, std::uint64_t core);

Fields knobs_of(const Tiling& t);
// Unless it has no choice.
void add_fusion_knobs(const Tiling& t, Fields& knobs);
std::vector<UbRegion> regions_of(const Tiling& t);
Candidate candidate_of(const Problem& problem, const Device& device, const PlannedTiling& t);
// What no tiling can avoid.
Work whole_work(const Plan& plan, const Problem& problem, const Device& device);

Members members_of(const Port& t);
Members members_of(const Needs& t);
Members members_of(const Layout& t);
Members members_of(const Dims& t);
Members members_of(const Tiling& t);

}  // namespace tiletune::fused
