// The tiling of a kernel that does one fused op on two tensors in turn. C++11 with no libraries.
#pragma once

#include "planner/patterns/fused/fused_tiling.h"

namespace tiletune {
namespace twice {

struct Dims {
  fused::Dims first;
  fused::Dims second;
};

// The second needs no more cores and no more of UB than the first.
struct Tiling {
  Dims dims;
  fused::Tiling first;
  fused::Tiling second;
};

}  // namespace twice
}  // namespace tiletune
