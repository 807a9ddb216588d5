// The ops of configs/temp-sizes.yaml, which holds the vendor's temp sizes as formulas.
#pragma once

#include "planner/op_planner.h"

namespace tiletune {

// Null if there is none of that name.
const SizedOp* tabled_op(const std::string& name);
// All, by name.
std::vector<const SizedOp*> size_table();

// The vendor's arithmetic is unsigned 32-bit and wraps without notice.
void warn_if_wrapped(SizeRange stock, std::vector<std::string>& warnings);

}  // namespace tiletune
