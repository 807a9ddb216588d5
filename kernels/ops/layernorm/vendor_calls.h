// The two forms of the vendor's LayerNorm, as the rows pattern asks about them.
#pragma once

#include "planner/patterns/rows/vendor_call.h"

namespace tiletune::vendor {

const rows::VendorCall& layernorm_rule();
// `plan` and `tmp-size` are not about this one.
const rows::VendorCall& layernorm_rstd_rule();

}  // namespace tiletune::vendor
