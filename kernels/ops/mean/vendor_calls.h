// The library's two means, as the Rows pattern asks about them.
#pragma once

#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::vendor {

const rows::VendorCall& mean_rule();

// Other functions, or other forms, that do the same work. `plan` and `tmp-size` are not about them.
const rows::VendorCall& reduce_mean_rule();

}  // namespace tiletune::vendor
