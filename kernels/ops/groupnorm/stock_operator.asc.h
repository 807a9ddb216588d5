// A model of the vendor's GroupNormSilu operator (hicann/ops-nn) with its activation off, written
// from a description of its schedule. Where the vendor's stores 1/σ, it stores the variance, as
// every other schedule does. Both are one scalar a group, so the time is the same.
#pragma once

#include "kernels/ops/groupnorm/affine.asc.h"
#include "kernels/ops/groupnorm/statistics.asc.h"

namespace tiletune::groupnorm {

template <class T>
class StockOperator {
  static constexpr bool kIsFloat = Context<T>::kIsFloat;
  static constexpr uint32_t kMostPacked = 2048;  // channels: the window holds as many

 public:
  __aicore__ explicit StockOperator(const Context<T>& context)
      : context_(context),
        tile_(context.tiling.tile_elements),
        elements_(group_elements(context.dims)),
        channel_elements_(context.dims.channel_elements),
        packs_channels_(stock_packs_channels(context.dims)),
        sums_(context.area(kWork0)),
        window_(context),
        statistics_(context) {
    pipe_.InitBuffer(below_queues_, context.tiling.areas[kInput].at);
    pipe_.InitBuffer(inputs_, 2, tile_ * sizeof(T));
    pipe_.InitBuffer(outputs_, 2, tile_ * sizeof(T));
  }

  __aicore__ void run() {
    const uint32_t first_channel = context_.first_channel(context_.first);
    window_.request(first_channel, {first_channel, 1, alignment()});
    for (uint64_t group = context_.first; group < context_.end; ++group) {
      const Statistics found = first_pass(group * elements_);
      const Normal normal{found.mean, 1.0F / sqrt(found.variance + context_.dims.eps)};
      statistics_.add(group, found.mean, found.variance);
      second_pass(group, normal);
    }
  }

 private:
  struct Statistics {
    float mean;
    float variance;
  };

  __aicore__ uint32_t alignment() const { return channel_elements_ == 1 ? kBlockFloats : 1; }

  __aicore__ LocalTensor<T> fetch(uint64_t index, uint32_t count) {
    const LocalTensor<T> tile = inputs_.template AllocTensor<T>();
    load(tile, context_.x[index], count);
    inputs_.EnQue(tile);
    return inputs_.template DeQue<T>();
  }

  __aicore__ void fetch_first(uint64_t index, uint32_t count) {
    if constexpr (kIsFloat) {
      order<HardEvent::V_MTE2>();
      load(sums_, context_.x[index], count);
      order<HardEvent::MTE2_V>();
    } else {
      const LocalTensor<T> tile = fetch(index, count);
      widen(sums_, tile, count);
      inputs_.FreeTensor(tile);
      barrier();
    }
  }

  __aicore__ Floats as_floats(const LocalTensor<T>& tile, uint32_t count) {
    if constexpr (kIsFloat) {
      return tile;
    } else {
      widen(context_.area(kWork1), tile, count);
      barrier();
      return context_.area(kWork1);
    }
  }

  __aicore__ Statistics first_pass(uint64_t start) {
    // f32 has one work tile and borrows an output buffer.
    const Floats squares =
        kIsFloat ? outputs_.template AllocTensor<float>() : context_.area(kFolds);
    const uint32_t width = least(tile_, elements_);
    fetch_first(start, width);
    Mul(squares, sums_, sums_, width);
    for (uint32_t at = tile_; at < elements_; at += tile_) {
      const uint32_t count = least(tile_, elements_ - at);
      const LocalTensor<T> tile = fetch(start + at, count);
      barrier();
      const Floats values = as_floats(tile, count);
      if (!kIsFloat) inputs_.FreeTensor(tile);
      Add(sums_, values, sums_, count);
      barrier();
      Mul(values, values, values, count);
      barrier();
      Add(squares, values, squares, count);
      if (kIsFloat) inputs_.FreeTensor(tile);
    }
    const Floats totals = context_.area(kTotals);
    barrier();
    ReduceSum(totals, sums_, totals, width);
    ReduceSum(totals[kBlockFloats], squares, totals, width);
    if (kIsFloat) outputs_.FreeTensor(squares);
    const float factor = 1.0F / static_cast<float>(static_cast<int64_t>(elements_));
    const float mean = totals.GetValue(0) * factor;
    return {mean, totals.GetValue(kBlockFloats) * factor - mean * mean};
  }

  __aicore__ void second_pass(uint64_t group, Normal normal) {
    const uint32_t channels = context_.dims.channels_per_group;
    const uint32_t step = packs_channels_ ? least(tile_ / channel_elements_, kMostPacked) : 1;
    for (uint32_t channel = 0; channel < channels; channel += step) {
      const uint32_t count = least(step, channels - channel);
      const uint32_t length = count * channel_elements_;
      const uint32_t at =
          window_.cover({context_.first_channel(group) + channel, count, alignment()});
      const uint64_t start = group * elements_ + uint64_t{channel} * channel_elements_;
      for (uint32_t done = 0; done < length; done += tile_) {
        write_tile(start + done, least(tile_, length - done), at, normal);
      }
    }
  }

  __aicore__ void write_tile(uint64_t index, uint32_t count, uint32_t at, Normal normal) {
    const bool kept =
        packs_channels_ && elements_ <= tile_ && context_.dims.channels_per_group <= kMostPacked;
    LocalTensor<T> tile;
    Floats values = sums_;
    if (!kept) {
      tile = fetch(index, count);
      values = as_floats(tile, count);
      if (!kIsFloat) inputs_.FreeTensor(tile);
    }
    LocalTensor<T> result = outputs_.template AllocTensor<T>();
    if constexpr (kIsFloat) {
      scale_and_shift(result, values, count, at, normal);
      if (!kept) inputs_.FreeTensor(tile);
    } else {
      scale_and_shift(values, values, count, at, normal);
      barrier();
      narrow(result, values, count);
    }
    outputs_.EnQue(result);
    result = outputs_.template DeQue<T>();
    store(context_.y[index], result, count);
    outputs_.FreeTensor(result);
  }

  __aicore__ void scale_and_shift(const Floats& to, const Floats& from, uint32_t count, uint32_t at,
                                  Normal normal) {
    if (channel_elements_ == 1) {
      return normalise_elements(to, from, window_.gamma[at], window_.beta[at], count, normal);
    }
    for (uint32_t done = 0; done < count; done += channel_elements_, ++at) {
      const float a = normal.inverse_deviation * window_.gamma.GetValue(at);
      const float c = window_.beta.GetValue(at) - a * normal.mean;
      Muls(to[done], from[done], a, least(channel_elements_, count));
      barrier();
      Adds(to[done], to[done], c, least(channel_elements_, count));
    }
  }

  const Context<T>& context_;
  uint32_t tile_;
  uint32_t elements_;
  uint32_t channel_elements_;
  bool packs_channels_;
  Floats sums_;
  ChannelWindow<T> window_;
  StatisticsWriter<T> statistics_;
  TPipe pipe_;
  TBuf<> below_queues_;
  TQue<TPosition::VECIN, 2> inputs_;
  TQue<TPosition::VECOUT, 2> outputs_;
};

}  // namespace tiletune::groupnorm
