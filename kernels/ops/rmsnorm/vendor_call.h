// The vendor's RmsNorm, as the rows pattern asks about it.
#pragma once

#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::vendor {

const rows::VendorCall& rmsnorm_rule();

}  // namespace tiletune::vendor
