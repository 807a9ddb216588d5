#pragma once

#include "kernels/op.h"

namespace tiletune::top_k {

// Both add their attributes and knobs. `info` needs examples.
Op make_selection(OpInfo info);
Op make_gating(OpInfo info);

}  // namespace tiletune::top_k
