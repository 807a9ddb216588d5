// What `tmp-size` says of a library function, from its host rule.
#pragma once

#include <functional>

#include "kernels/ascendc/host/sizes.h"
#include "planner/op_planner.h"

namespace tiletune::call {

struct SizeRule {
  std::function<ascendc::host::TempNeed(std::int64_t rows, std::int64_t columns)> need;
  std::int64_t rows;
  std::int64_t columns;
  bool tiles_are_rows;  // for max_tile_elements; otherwise a tile is one shorter row
};

// Those at which the call really runs.
SizeRange sound_sizes(const ascendc::host::TempNeed& need);

// Both throw InputError if the vendor refuses the call.
void require_answer(std::string_view op, const ascendc::host::TempNeed& need);
TempSizes temp_sizes_of(const SizeRule& rule, const Problem& problem, const Device& device,
                        Budget budget);

}  // namespace tiletune::call
