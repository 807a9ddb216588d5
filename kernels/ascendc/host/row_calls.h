// The host rules of the library's functions on rows, as in asc-devkit 9.1.0 and with its defects.
#pragma once

#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::vendor {

const rows::VendorCall& mean_rule();

// Other functions, or other forms, that do the same work. `plan` and `tmp-size` are not about them.
const rows::VendorCall& reduce_mean_rule();

}  // namespace tiletune::vendor
