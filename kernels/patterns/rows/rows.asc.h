// The entry of every row op's kernels, and the loads and stores around the vendor's call.
#pragma once

#include "kernels/patterns/rows/caller.asc.h"
#include "kernels/patterns/rows/columns.asc.h"
#include "kernels/patterns/rows/fused.asc.h"
#include "kernels/patterns/rows/sums.asc.h"

namespace tiletune::rows {

template <class T>
__aicore__ inline void store_outputs(const RowsInUb<T>& call, uint64_t row) {
  const Context<T>& context = call.context;
  if (context.needs.applies != 0)
    store(context.y[row * context.dims.length], call.y, context.travelling(call.rows));
  for (uint32_t i = 0; i < context.needs.results; ++i)
    store(context.results[i][row], call.results[i], call.rows);
}

template <template <class> class Arithmetic, class T>
__aicore__ inline void call_in_a_loop(const Context<T>& context) {
  using Op = Arithmetic<T>;
  context.load_parameters();
  auto feed = context.feed_of_rows();
  const Caller<Arithmetic, T> caller(context);
  StoreRing<T> outputs(context.output_slots());
  for (uint64_t row = context.first; row < context.end; row += context.rows_from(row)) {
    const LocalTensor<T> x = feed.take();
    const Slots<T> results = context.by_result(context.output_slots(kResults)[outputs.turn()]);
    const RowsInUb<T> call{context, outputs.acquire(), x, results, context.rows_from(row)};
    caller(call);
    if (Op::kApplies) feed.release();
    order<HardEvent::V_MTE3>();
    store_outputs(call, row);
    outputs.commit();
    if (!Op::kApplies) feed.release();
  }
  outputs.finish();
}

// Puts whole tensors in UB around the one call that is timed.
template <class T, class Timed>
__aicore__ inline void one_call(const Context<T>& context, Timed timed) {
  const RowsInUb<T> call{context, context.template area<T>(kOutput),
                         context.template area<T>(kInput),
                         context.by_result(context.template area<T>(kResults)),
                         static_cast<uint32_t>(context.dims.rows)};
  context.load_parameters();
  load(call.x, context.x, context.padded(call.rows));
  begin_call();
  timed(call);
  end_call();
  store_outputs(call, 0);
}

#ifdef TILETUNE_REGISTERS
template <class Op, class T>
__aicore__ inline void run_fused(const Context<T>& context, uint32_t schedule) {
  if (schedule == kBatch) fused_batch<Op>(context);
  if (schedule == kStream) FusedStream<Op, T>(context).run();
  if (schedule == kBatchCall) one_call(context, fused_batch_call<Op, T>);
  if constexpr (Op::kTakesColumns) {
    if (schedule == kColumns) fused_columns<Op>(context);
  }
}
#endif

template <class Op>
constexpr bool kFuses = !IsSameType<typename Op::InRegisters, void>::value;

template <class Op, class T>
__aicore__ inline void run_ours(const Context<T>& context, uint32_t schedule) {
  if constexpr (Op::kApplies) {
#ifdef TILETUNE_REGISTERS
    if constexpr (kFuses<Op>) {
      if (context.tiling.unroll != 0) return run_fused<Op>(context, schedule);
    }
#endif
    if (schedule == kBatch) batch<Op>(context);
    if (schedule == kStream) Stream<Op, T>(context).run();
    if (schedule == kBatchCall) one_call(context, batch_call<Op, T>);
    if constexpr (Op::kTakesColumns) {
      if (schedule == kColumns) columns<Op>(context);
    }
  } else {
    const float factor = Op::factor(context.length());
    if (schedule == kBatch) sum_batches(context, factor);
    if (schedule == kStream) sum_streams(context, factor);
    if (schedule == kSplit) sum_parts(context, factor);
    if (schedule == kColumns) sum_columns(context, factor);
    if (schedule == kBatchCall)
      one_call(context, [&](auto& call) __aicore__ { sum_call(call, factor); });
  }
}

// `schedule` is the tiling's. An entry passes it as a constant, so that each key's binary holds
// one.
template <template <class> class Arithmetic, class T>
__aicore__ inline void run_schedule(const Arguments& arguments, const Tiling& tiling,
                                    uint32_t schedule) {
  using Op = Arithmetic<T>;
  const Context<T> context(arguments, tiling);
  begin_kernel();
  if (!is_vendors(schedule)) {
    run_ours<Op>(context, schedule);
  } else if constexpr (Op::kHasCall && __NPU_ARCH__ != 3002) {
    TPipe lends_events;
    if (schedule == kApi) call_in_a_loop<Arithmetic>(context);
    if (schedule == kApiCall)
      one_call(context, [&](auto& all) __aicore__ { Caller<Arithmetic, T>{context}(all); });
    if constexpr (!Op::kApplies) {
      if (schedule == kApiChunks) Op::call_in_chunks(context);
    }
  } else {
    Trap();  // the toolkit's library has no such call, and the 310B's has none of them
  }
  end_kernel();
}

}  // namespace tiletune::rows
