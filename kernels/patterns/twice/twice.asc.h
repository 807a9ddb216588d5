// The kernel that does one fused op on two tensors in turn.
#pragma once

#include "kernels/patterns/fused/fused.asc.h"
#include "kernels/patterns/twice/twice_tiling.h"

namespace tiletune::twice {

// The tiling key.
enum Key : uint32_t { kApart };

// Each list has the op's inputs and then its output.
template <class Body>
__aicore__ inline void run(const Body& body, GM_ADDR const* first, GM_ADDR const* second,
                           const Tiling& t) {
  fused::run<fused::InFloats>(body, first, nullptr, t.first);
  if (static_cast<uint64_t>(AscendC::GetBlockIdx()) < t.second.deal.cores)
    fused::run<fused::InFloats>(body, second, nullptr, t.second);
}

}  // namespace tiletune::twice
