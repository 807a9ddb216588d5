// What `tmp-size` says of a library function, from its host rule.
#pragma once

#include <functional>

#include "planner/op_planner.h"
#include "planner/temp_sizes/temp_need.h"

namespace tiletune {

struct SizeRule {
  std::function<TempNeed(std::int64_t rows, std::int64_t columns)> need;
  std::int64_t rows;
  std::int64_t columns;
  bool tiles_are_rows;  // for max_tile_elements; otherwise a tile is one shorter row
};

// Those at which the call really runs.
SizeRange sound_sizes(const TempNeed& need);
// Of those, the ones that are worth trying.
SizeRange useful_sizes(const TempNeed& need);

// The vendor's arithmetic is unsigned 32-bit and wraps without notice.
void warn_if_wrapped(SizeRange stock, std::vector<std::string>& warnings);

// Both throw InputError if the vendor refuses the call.
void require_answer(std::string_view op, const TempNeed& need);
TempSizes temp_sizes_of(const SizeRule& rule, const Problem& problem, const Device& device,
                        Budget budget);

}  // namespace tiletune
