// The ops of configs/temp-sizes.yaml, which holds the vendor's temp sizes as formulas.
#pragma once

#include "planner/op_planner.h"

namespace tiletune {

// Null if there is none of that name.
const SizedOp* tabled_op(const std::string& name);
// All, by name.
std::vector<const SizedOp*> size_table();

// The largest count up to `most` that passes, or 0. Passing must get no easier as counts grow.
std::int64_t largest_passing(std::int64_t most, const std::function<bool(std::int64_t)>& passes);

// The vendor's arithmetic is unsigned 32-bit and wraps without notice.
void warn_if_wrapped(SizeRange stock, std::vector<std::string>& warnings);

}  // namespace tiletune
