// The Lists pattern applies a fused op's formula to every tensor of a list, in one launch. A
// problem gives the shapes of one list, and the other lists have the same.
#pragma once

#include "kernels/patterns/fused/fused_op.h"
#include "kernels/patterns/lists/lists_host.h"

namespace tiletune::lists {

using operators::Scalars;

// The formula gives y from the lists and from `scalar`, and the definition takes them in that
// order.
struct Foreach {
  std::vector<fused::Tensor> lists;
  Scalars scalars;
  std::string formula;  // it may not select, and if it reduces it has one sum()
  fused::Definition definition;
};

// `info` needs examples. Of its profiler types it needs only the names.
Op make_op(OpInfo info, Foreach op);

}  // namespace tiletune::lists
