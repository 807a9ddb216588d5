// GroupNorm in rounds of many small groups: as an operator, and as one call on tensors in UB.
#pragma once

#include "kernels/ops/groupnorm/round.asc.h"

namespace tiletune::groupnorm {

template <class T>
__aicore__ inline void batch_loop(const Context<T>& context) {
  const Tiling& tiling = context.tiling;
  const uint64_t rounds = div_up(context.end - context.first, tiling.round_groups);
  const auto group_of = [&](uint64_t turn)
                            __aicore__ { return context.first + turn * tiling.round_groups; };
  const auto groups_of = [&](uint64_t turn) __aicore__ -> uint32_t {
    return smaller(tiling.round_groups, context.end - group_of(turn));
  };
  ChannelWindow<T> window(context);
  const uint32_t first_channel = context.first_channel(context.first);
  window.request(first_channel, {first_channel, 1, 1});
  Prefetch inputs(
      context.slots(kInput, tiling.input_slots), rounds,
      [&](const LocalTensor<T>& slot, uint64_t turn) __aicore__ {
        load(slot, context.source.for_tile(turn)[group_of(turn) * group_elements(context.dims)],
             context.channels_of(groups_of(turn)));
      });
  StoreRing<T> outputs(context.slots(kOutput, tiling.output_slots));
  const Slots<T> statistics = context.slots(kStatistics, 2 * tiling.output_slots);

  Round<T> round(context, groups_of(0));
  for (uint64_t turn = 0; turn < rounds; ++turn) {
    const uint64_t group = group_of(turn);
    const uint32_t groups = groups_of(turn);
    const Rows channels = context.channels_of(groups);
    const uint32_t channel = context.first_channel(group);
    const uint32_t left_in_sample = channel_count(context.dims) - channel;
    const uint32_t at = window.cover({channel, least(channels.count, left_in_sample), 1});
    const LocalTensor<T> mean = statistics[2 * turn];
    const LocalTensor<T> variance = statistics[2 * turn + 1];
    const LocalTensor<T> y = outputs.acquire();

    round.centre(y, inputs.take(), groups);
    inputs.release();
    round.measure(mean, variance);
    // Short stores are slow, so these two leave while the vector unit still works.
    order<HardEvent::V_MTE3>();
    store(context.mean[group], mean, groups);
    store(context.variance[group], variance, groups);
    round.normalise(window.gamma, window.beta, at, left_in_sample);
    order<HardEvent::V_MTE3>();
    store(context.y[group * group_elements(context.dims)], y, channels);
    outputs.commit();
  }
  outputs.finish();
}

// Takes what the vendor's GroupNorm call takes; the areas before kRawGamma are its temp buffer.
template <class T>
__aicore__ inline void batch_call(const Context<T>& context, const TensorsInUb<T>& ub) {
  const uint32_t all_groups = group_count(context.dims);
  const uint32_t channels = channel_count(context.dims);
  const uint32_t pitch = group_pitch(context.dims);
  const ChannelWindow<T> window(context);
  window.widen_all(channels);

  Round<T> round(context, context.tiling.round_groups);
  for (uint32_t group = 0; group < all_groups; group += context.tiling.round_groups) {
    const uint32_t groups = least(context.tiling.round_groups, all_groups - group);
    const uint32_t channel = context.first_channel(group);
    // A vector cannot start inside a block, so there the scalar unit moves the statistics.
    const bool direct = group % kPerBlock<T> == 0;
    const Slots<T> spare = context.slots(kSpare, 2);
    round.centre(ub.y[group * pitch], ub.x[group * pitch], groups);
    round.measure(direct ? ub.statistics[0][group] : spare[0],
                  direct ? ub.statistics[1][group] : spare[1]);
    if (!direct) SetFlag<HardEvent::V_S>(kSideEvent);
    round.normalise(window.gamma, window.beta, channel, channels - channel);
    if (direct) continue;
    WaitFlag<HardEvent::V_S>(kSideEvent);
    for (uint32_t i = 0; i < groups; ++i) {
      ub.statistics[0].SetValue(group + i, spare[0].GetValue(i));
      ub.statistics[1].SetValue(group + i, spare[1].GetValue(i));
    }
  }
}

}  // namespace tiletune::groupnorm
