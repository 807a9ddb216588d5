// What the variants of the vendor's GroupNormSilu operator have in common. They pass every tile
// through a queue, and leave the barriers of their first pass to the compiler.
#pragma once

#include "kernels/ops/groupnorm/affine.asc.h"
#include "kernels/ops/groupnorm/statistics.asc.h"

namespace tiletune::groupnorm {

template <class T, class Queue>
__aicore__ inline LocalTensor<T> load_through(Queue& queue, const Bounded<T>& from,
                                              uint32_t count) {
  const LocalTensor<T> tile = queue.template AllocTensor<T>();
  load(tile, from, count);
  queue.EnQue(tile);
  return queue.template DeQue<T>();
}

template <class T, class Queue>
__aicore__ inline void store_through(Queue& queue, const Bounded<T>& to, const LocalTensor<T>& tile,
                                     uint32_t count) {
  queue.EnQue(tile);
  LocalTensor<T> ready = queue.template DeQue<T>();
  store(to, ready, count);
  queue.FreeTensor(ready);
}

// Reduces the lanes of Σx and Σx², and notes the group's statistics.
template <class T>
__aicore__ inline Normal conclude_group(const Context<T>& context, uint64_t group,
                                        const Floats& sums, const Floats& squares,
                                        StatisticsWriter<T>& statistics) {
  const uint32_t elements = group_elements(context.dims);
  const uint32_t lanes = least(context.tiling.tile_elements, elements);
  const Floats totals = context.area(kTotals);
  ReduceSum(totals, sums, totals, lanes);
  ReduceSum(totals[kBlockFloats], squares, totals, lanes);
  const float factor = 1.0F / static_cast<float>(static_cast<int64_t>(elements));
  const float mean = totals.GetValue(0) * factor;
  const float variance = totals.GetValue(kBlockFloats) * factor - mean * mean;
  statistics.add(group, mean, variance);
  return {mean, 1.0F / sqrt(variance + context.dims.eps)};
}

}  // namespace tiletune::groupnorm
