// The copy kernel, for an operator whose input or output is a list of tensors.
#pragma once

#include "kernels/ops/common/tensor_list.asc.h"
#include "kernels/patterns/copy/copy.asc.h"

namespace tiletune::copying {

// Each has a box of its own, so there are no more than those.
struct Addresses {
  __aicore__ explicit Addresses(GM_ADDR table) {
    TensorList list;
    list.open(table);
    for (uint32_t i = 0; i < list.size(); ++i) of[i] = list[i];
  }

  GM_ADDR of[kMostBoxes] = {};
};

}  // namespace tiletune::copying
