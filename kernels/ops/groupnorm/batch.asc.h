// GroupNorm in rounds of many small groups: as an operator, and as one call on tensors in UB.
#pragma once

#include "kernels/ops/groupnorm/round.asc.h"

namespace tiletune::groupnorm {

template <class T>
class Batch {
 public:
  __aicore__ explicit Batch(const Context<T>& context)
      : context_(context),
        tiling_(context.tiling),
        window_(context),
        inputs_(Slots<T>(context.template area<T>(kInput), tiling_.input_slots)),
        outputs_(Slots<T>(context.template area<T>(kOutput), tiling_.output_slots)),
        statistics_(context.template area<T>(kStatistics), 2 * tiling_.output_slots),
        end_(context.end_item(group_count(context.dims))),
        next_load_(context.first_item()) {}

  __aicore__ void run() {
    const uint32_t first_channel = context_.first_channel(context_.first_item());
    window_.request(first_channel, {first_channel, 1, 1});
    load_ahead();
    Round<T> round(context_, groups_from(context_.first_item()));
    for (uint64_t group = context_.first_item(); group < end_; group += tiling_.round_groups) {
      const uint32_t groups = groups_from(group);
      const Rows channels = context_.channels_of(groups);
      const uint32_t channel = context_.first_channel(group);
      const uint32_t left_in_sample = channel_count(context_.dims) - channel;
      const uint32_t at = window_.cover({channel, least(channels.count, left_in_sample), 1});
      const LocalTensor<T> mean = statistics_[2 * outputs_.turn()];
      const LocalTensor<T> variance = statistics_[2 * outputs_.turn() + 1];
      const LocalTensor<T> y = outputs_.acquire();

      round.centre(y, inputs_.take(), groups);
      inputs_.release();
      load_ahead();
      round.measure(mean, variance);
      // Short stores are slow, so these two leave while the vector unit still works.
      order<HardEvent::V_MTE3>();
      store(context_.mean[group], mean, groups);
      store(context_.variance[group], variance, groups);
      round.normalise(window_.gamma, window_.beta, at, left_in_sample);
      order<HardEvent::V_MTE3>();
      store(context_.y[group * group_elements(context_.dims)], y, channels);
      outputs_.commit();
    }
    outputs_.finish();
  }

 private:
  __aicore__ uint32_t groups_from(uint64_t group) const {
    return smaller(tiling_.round_groups, end_ - group);
  }

  __aicore__ void load_ahead() {
    for (; next_load_ < end_ && inputs_.has_room(); next_load_ += tiling_.round_groups) {
      load(inputs_.begin_load(),
           context_.source.for_tile(rounds_loaded_++)[next_load_ * group_elements(context_.dims)],
           context_.channels_of(groups_from(next_load_)));
      inputs_.end_load();
    }
  }

  const Context<T>& context_;
  const Tiling& tiling_;
  ChannelWindow<T> window_;
  LoadRing<T> inputs_;
  StoreRing<T> outputs_;
  Slots<T> statistics_;
  uint64_t end_;
  uint64_t next_load_;
  uint32_t rounds_loaded_ = 0;
};

// Takes what the vendor's GroupNorm call takes; the areas before kRawGamma are its temp buffer.
template <class T>
__aicore__ inline void batch_call(const Context<T>& context, const TensorsInUb<T>& ub) {
  constexpr uint32_t kBlockElements = kBlockBytes / sizeof(T);
  const uint32_t all_groups = group_count(context.dims);
  const uint32_t channels = channel_count(context.dims);
  const uint32_t pitch = group_pitch(context.dims);
  Floats gamma;
  Floats beta;
  if constexpr (Context<T>::kIsFloat) {
    gamma = ub.gamma;
    beta = ub.beta;
  } else {
    gamma = context.area(kGamma);
    beta = context.area(kBeta);
    widen(gamma, ub.gamma, AlignUp(channels, kBlockFloats));
    widen(beta, ub.beta, AlignUp(channels, kBlockFloats));
  }

  Round<T> round(context, context.tiling.round_groups);
  for (uint32_t group = 0; group < all_groups; group += context.tiling.round_groups) {
    const uint32_t groups = least(context.tiling.round_groups, all_groups - group);
    const uint32_t channel = context.first_channel(group);
    // A vector cannot start inside a block, so there the scalar unit moves the statistics.
    const bool direct = group % kBlockElements == 0;
    const Slots<T> spare(context.template area<T>(kSpare), 2);
    round.centre(ub.y[group * pitch], ub.x[group * pitch], groups);
    round.measure(direct ? ub.statistics[0][group] : spare[0],
                  direct ? ub.statistics[1][group] : spare[1]);
    if (!direct) SetFlag<HardEvent::V_S>(kSideEvent);
    round.normalise(gamma, beta, channel, channels - channel);
    if (direct) continue;
    WaitFlag<HardEvent::V_S>(kSideEvent);
    for (uint32_t i = 0; i < groups; ++i) {
      ub.statistics[0].SetValue(group + i, spare[0].GetValue(i));
      ub.statistics[1].SetValue(group + i, spare[1].GetValue(i));
    }
  }
}

}  // namespace tiletune::groupnorm
