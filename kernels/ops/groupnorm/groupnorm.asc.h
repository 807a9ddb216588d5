// The entry of all GroupNorm kernels.
#pragma once

#include "kernels/ops/groupnorm/batch.asc.h"
#include "kernels/ops/groupnorm/fused.asc.h"
#include "kernels/ops/groupnorm/stock_api.asc.h"
#include "kernels/ops/groupnorm/stock_elements.asc.h"
#include "kernels/ops/groupnorm/stock_operator.asc.h"
#include "kernels/ops/groupnorm/stream.asc.h"

namespace tiletune::groupnorm {

template <class T>
__aicore__ inline void one_call(const Context<T>& context, bool is_vendors) {
  const TensorsInUb<T> ub(context);
  ub.begin_call();
  is_vendors ? stock_api_call(context, ub) : batch_call(context, ub);
  ub.end_call();
}

template <class T>
__aicore__ inline void stream(const Context<T>& context) {
#ifdef TILETUNE_REGISTERS
  if (context.tiling.unroll != 0) return Stream<T, FusedSums<T>, FusedAffine<T>>(context).run();
#endif
  Stream<T>(context).run();
}

template <class T>
__aicore__ inline void run_schedule(const Arguments& arguments, const Tiling& tiling,
                                    uint32_t schedule) {
  const Context<T> context(arguments, tiling);
  if (schedule == kStockOperator) {  // which has a TPipe
    context.dims.channel_elements == 1 ? StockElements<T>(context).run()
                                       : StockOperator<T>(context).run();
    return ResetMask();
  }
  begin_kernel();
  if (schedule == kStream) {
    stream(context);
  } else if (schedule == kBatch) {
    batch_loop(context);
  } else if (schedule == kBatchCall) {
    one_call(context, false);
  } else {
    TPipe lends_events;
    schedule == kApi ? stock_api_loop(context) : one_call(context, true);
  }
  end_kernel();
}

}  // namespace tiletune::groupnorm
