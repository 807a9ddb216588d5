// The vendor's SoftMax, as the Rows pattern asks about it.
#pragma once

#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::vendor {

const rows::VendorCall& softmax_rule();
// Another form that does the same work. `plan` and `tmp-size` are not about it.
const rows::VendorCall& softmax_block_rule();

}  // namespace tiletune::vendor
