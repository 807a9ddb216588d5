// The vendor's GroupNorm call: alone, and in the plainest operator.
#pragma once

#include "kernels/ops/common/library.asc.h"
#include "kernels/ops/groupnorm/context.asc.h"

namespace tiletune::groupnorm {

template <class T>
__aicore__ inline void stock_api_call(const Context<T>& context, const TensorsInUb<T>& ub) {
  if constexpr (kLibraryTakes<T>) {
    auto api = as_vendors<::GroupNormTiling>(context.tiling.api);
    const LocalTensor<uint8_t> temp = context.template area<uint8_t>(kWork0);
    const T eps = context.dims.eps;
    if (context.tiling.reuse_source != 0) {
      AscendC::GroupNorm<T, Context<T>::kIsFloat>(ub.y, ub.statistics[0], ub.statistics[1], ub.x,
                                                  ub.gamma, ub.beta, temp, eps, api);
    } else {
      AscendC::GroupNorm<T>(ub.y, ub.statistics[0], ub.statistics[1], ub.x, ub.gamma, ub.beta, temp,
                            eps, api);
    }
  } else {
    Trap();
  }
}

// Load some groups of one sample, call, store.
template <class T>
__aicore__ inline void stock_api_loop(const Context<T>& context) {
  const GroupNormTiling& call = context.tiling.api;
  const TensorsInUb<T> ub(context);
  for (uint64_t item = context.first; item < context.end; ++item) {
    ub.fill(item * call.g, call.g, call.c);
    order<HardEvent::MTE2_V>();
    order<HardEvent::MTE3_V>();
    stock_api_call(context, ub);
    order<HardEvent::V_MTE3>();
    ub.empty(item * call.g, call.g);
    order<HardEvent::V_MTE2>();
  }
}

}  // namespace tiletune::groupnorm
