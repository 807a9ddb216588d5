// A call that does one fused op on its first two inputs, checked and described. C++11.
#pragma once

#include "kernels/patterns/twice/twice_lookup.h"
#include "planner/patterns/fused/fused_host.h"

namespace tiletune {
namespace operators {

// `call` is that for either tensor alone.
inline Described<twice::Dims> describe_twice(const Operands& inputs, const FusedCall& call) {
  Operands first = inputs, second = inputs;
  first.erase(first.begin() + 1);
  second.erase(second.begin());
  const Described<fused::Dims> a = describe_fused(first, call), b = describe_fused(second, call);
  return {{a.dims, b.dims}, {a.outputs[0], b.outputs[0]}};
}

}  // namespace operators
}  // namespace tiletune
