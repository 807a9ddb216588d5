// What every GroupNorm kernel starts from: its tensors, its areas of UB and its share of the work.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/ops/common/vector_rows.asc.h"
#include "kernels/ops/groupnorm/groupnorm_tiling.h"

namespace tiletune::groupnorm {

using namespace asc;

struct Arguments {
  GM_ADDR x;
  GM_ADDR gamma;
  GM_ADDR beta;
  GM_ADDR y;
  GM_ADDR mean;
  GM_ADDR variance;
  GM_ADDR workspace;
};

template <class T>
struct Context {
  static constexpr bool kIsFloat = IsSameType<T, float>::value;

  __aicore__ Context(const Arguments& arguments, const Tiling& tiling)
      : tiling(tiling),
        dims(tiling.dims),
        x(bind<T>(arguments.x, group_count(dims) * group_elements(dims))),
        gamma(bind<T>(arguments.gamma, channel_count(dims))),
        beta(bind<T>(arguments.beta, channel_count(dims))),
        y(bind<T>(arguments.y, x.GetSize())),
        mean(bind<T>(arguments.mean, group_count(dims))),
        variance(bind<T>(arguments.variance, group_count(dims))),
        workspace(bind<float>(arguments.workspace, flags_offset_bytes(tiling) / sizeof(float))),
        source(x, tiling.bypass_l2),
        flags(arguments.workspace + flags_offset_bytes(tiling)),
        first(first_item(tiling.deal, GetBlockIdx())),
        end(end_item(tiling.deal, GetBlockIdx())) {}

  template <class U = float>
  __aicore__ LocalTensor<U> area(AreaId id) const {
    return in_ub<U>(tiling.areas[id]);
  }
  __aicore__ Slots<T> slots(AreaId id, uint32_t count) const { return {area<T>(id), count}; }
  __aicore__ void sync() const { sync_cores(flags, tiling.areas[kSync]); }

  __aicore__ uint32_t first_channel(uint64_t group) const {
    return group % dims.groups_per_sample * dims.channels_per_group;
  }
  __aicore__ Rows channels_of(uint32_t groups) const {
    return {static_cast<uint32_t>(groups * dims.channels_per_group),
            static_cast<uint32_t>(dims.channel_elements),
            static_cast<uint32_t>(channel_pitch(dims))};
  }

  const Tiling& tiling;
  const Dims& dims;
  Bounded<T> x, gamma, beta, y, mean, variance;
  Bounded<float> workspace;
  Source<T> source;
  GM_ADDR flags;
  uint64_t first, end;  // of this core's items
};

struct ChannelUse {
  uint32_t first;
  uint32_t count;
  uint32_t alignment;  // of the first within the window
};

// Some channels of gamma and beta in UB, as floats.
template <class T>
class ChannelWindow {
 public:
  __aicore__ explicit ChannelWindow(const Context<T>& context)
      : gamma(context.area(Context<T>::kIsFloat ? kRawGamma : kGamma)),
        beta(context.area(Context<T>::kIsFloat ? kRawBeta : kBeta)),
        context_(context) {}

  // Starts to load, without waiting: from `lowest` on if that serves the first use too.
  __aicore__ void request(uint32_t lowest, ChannelUse first_use) {
    aim_at(start_for({lowest, 1, first_use.alignment}));
    if (!serves(first_use)) aim_at(start_for(first_use));
    fetch();
  }

  // Returns where the first channel lies in the window.
  __aicore__ uint32_t cover(ChannelUse use) {
    settle();
    if (!serves(use)) {
      order<HardEvent::V_MTE2>();
      aim_at(start_for(use));
      fetch();
      settle();
    }
    return use.first - start_;
  }

  // Of channels that have arrived in the type of x.
  __aicore__ void widen_all(uint32_t count) const {
    if constexpr (!Context<T>::kIsFloat) {
      widen(gamma, context_.template area<T>(kRawGamma), AlignUp(count, kBlockFloats));
      widen(beta, context_.template area<T>(kRawBeta), AlignUp(count, kBlockFloats));
    }
  }

  const Floats gamma;
  const Floats beta;

 private:
  __aicore__ bool serves(ChannelUse use) const {
    return use.first >= start_ && use.first + use.count <= start_ + count_ &&
           (use.first - start_) % use.alignment == 0;
  }
  __aicore__ uint32_t start_for(ChannelUse use) const {
    return use.alignment == 1 ? window_start(context_.tiling, use.first) : use.first;
  }
  __aicore__ void aim_at(uint32_t start) {
    start_ = start;
    count_ = smaller(context_.tiling.window_channels, channel_count(context_.dims) - start);
  }

  __aicore__ void fetch() {
    load(context_.template area<T>(kRawGamma), context_.gamma[start_], count_);
    load(context_.template area<T>(kRawBeta), context_.beta[start_], count_);
    SetFlag<HardEvent::MTE2_V>(kSideEvent);
    in_flight_ = true;
  }

  __aicore__ void settle() {
    if (!in_flight_) return;
    in_flight_ = false;
    WaitFlag<HardEvent::MTE2_V>(kSideEvent);
    widen_all(count_);
    order<HardEvent::V_S>();
  }

  const Context<T>& context_;
  uint32_t start_ = 0;
  uint32_t count_ = 0;
  bool in_flight_ = false;
};

// Puts whole tensors in UB around the one call that is timed.
template <class T>
struct TensorsInUb {
  __aicore__ explicit TensorsInUb(const Context<T>& context)
      : x(context.template area<T>(kInput)),
        y(context.template area<T>(kOutput)),
        gamma(context.template area<T>(kRawGamma)),
        beta(context.template area<T>(kRawBeta)),
        statistics(context.slots(kStatistics, 2)),
        context_(context) {}

  __aicore__ void fill(uint64_t first_group, uint32_t groups, uint32_t channels) const {
    load(gamma, context_.gamma[context_.first_channel(first_group)], channels);
    load(beta, context_.beta[context_.first_channel(first_group)], channels);
    load(x, context_.x[first_group * group_elements(context_.dims)], context_.channels_of(groups));
    if (pads_copies()) return;
    const Rows rows = context_.channels_of(groups);
    for (uint32_t at = 0; at < rows.count * rows.pitch; ++at) {
      if (at % rows.pitch >= rows.length) x.SetValue(at, 0);
    }
  }

  __aicore__ void empty(uint64_t first_group, uint32_t groups) const {
    store(context_.y[first_group * group_elements(context_.dims)], y, context_.channels_of(groups));
    store(context_.mean[first_group], statistics[0], groups);
    store(context_.variance[first_group], statistics[1], groups);
  }

  __aicore__ void begin_call() const {
    fill(0, group_count(context_.dims), channel_count(context_.dims));
    asc::begin_call();
  }

  __aicore__ void end_call() const {
    asc::end_call();
    empty(0, group_count(context_.dims));
  }

  LocalTensor<T> x, y, gamma, beta;
  Slots<T> statistics;  // mean, variance

 private:
  const Context<T>& context_;
};

}  // namespace tiletune::groupnorm
