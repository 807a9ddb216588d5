// The copy kernel, for an operator whose input or output is a list of tensors.
#pragma once

#include "kernels/patterns/copy/copy.asc.h"

namespace tiletune::copying {

// Each has a box of its own, so there are no more than those.
struct Addresses {
  __aicore__ explicit Addresses(GM_ADDR table) {
    ListTensorDesc list(reinterpret_cast<__gm__ void*>(table));
    for (uint32_t i = 0; i < list.GetSize(); ++i) of[i] = list.GetDataPtr<uint8_t>(i);
  }

  GM_ADDR of[kMostBoxes] = {};
};

}  // namespace tiletune::copying
