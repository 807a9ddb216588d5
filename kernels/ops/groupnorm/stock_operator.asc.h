// A model of the vendor's GroupNormSilu operator (hicann/ops-nn) with its activation off, written
// from a description of its schedule. Where the vendor's stores 1/σ, it stores the variance, as
// every other schedule does. Both are one scalar a group, so the time is the same.
#pragma once

#include "kernels/ops/groupnorm/stock_steps.asc.h"

namespace tiletune::groupnorm {

template <class T>
class StockOperator {
  static constexpr bool kIsFloat = Context<T>::kIsFloat;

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
    window_.request(first_channel, {first_channel, 1, 1});
    if (!kIsFloat) window_.cover({first_channel, 1, 1});  // the casts come first
    for (uint64_t group = context_.first; group < context_.end; ++group) {
      const Normal normal = first_pass(group);
      packs_channels_ ? write_packed(group, normal) : write_channels(group, normal);
    }
  }

 private:
  struct Line {
    float scale;
    float shift;
  };

  // A group of one tile stays in UB if its channels are packed.
  __aicore__ bool keeps_group() const { return packs_channels_ && elements_ <= tile_; }

  // f32 stays in its queue's buffer, which release() gives back.
  __aicore__ Floats fetch(uint64_t index, uint32_t count, const Floats& widened) {
    LocalTensor<T> tile = load_through(inputs_, context_.x[index], count);
    if constexpr (kIsFloat) {
      return tile;
    } else {
      widen(widened, tile, count);
      inputs_.FreeTensor(tile);
      return widened;
    }
  }
  __aicore__ void release(Floats values) {
    if (kIsFloat) inputs_.FreeTensor(values);
  }

  __aicore__ Normal first_pass(uint64_t group) {
    if (elements_ > tile_) return accumulate(group);
    const Floats squares = kIsFloat ? sums_ : context_.area(kFolds);
    kept_ = fetch(group * elements_, elements_, sums_);
    if (!kIsFloat) barrier();
    Mul(squares, kept_, kept_, elements_);
    const Normal normal = conclude_group(context_, group, kept_, squares, statistics_);
    if (!keeps_group()) release(kept_);
    return normal;
  }

  __aicore__ Normal accumulate(uint64_t group) {
    const uint64_t start = group * elements_;
    // f32 has one work tile and borrows an output buffer.
    Floats squares = kIsFloat ? outputs_.template AllocTensor<float>() : context_.area(kFolds);
    if constexpr (kIsFloat) {
      load(sums_, context_.x[start], tile_);
      order<HardEvent::MTE2_V>();
    } else {
      fetch(start, tile_, sums_);
    }
    Mul(squares, sums_, sums_, tile_);
    for (uint32_t at = tile_; at < elements_; at += tile_) {
      const uint32_t count = least(tile_, elements_ - at);
      const Floats values = fetch(start + at, count, context_.area(kWork1));
      Add(sums_, sums_, values, count);
      Mul(values, values, values, count);
      Add(squares, squares, values, count);
      release(values);
    }
    const Normal normal = conclude_group(context_, group, sums_, squares, statistics_);
    if (kIsFloat) outputs_.FreeTensor(squares);
    return normal;
  }

  // A channel's gamma and beta are read before its first tile is loaded.
  __aicore__ void write_channels(uint64_t group, Normal normal) {
    for (uint32_t channel = 0; channel < context_.dims.channels_per_group; ++channel) {
      const Line line = line_of(context_.first_channel(group) + channel, normal);
      const uint64_t start = group * elements_ + uint64_t{channel} * channel_elements_;
      for (uint32_t done = 0; done < channel_elements_; done += tile_) {
        const uint32_t count = least(tile_, channel_elements_ - done);
        const Floats values = fetch(start + done, count, sums_);
        const LocalTensor<T> result = outputs_.template AllocTensor<T>();
        if (!kIsFloat) barrier();
        apply(result, values, count, line);
        finish(start + done, result, values, count);
      }
    }
  }

  __aicore__ void write_packed(uint64_t group, Normal normal) {
    const uint32_t step = tile_ / channel_elements_ * channel_elements_;
    uint32_t channel = context_.first_channel(group);
    for (uint32_t done = 0; done < elements_; done += step) {
      const uint64_t start = group * elements_ + done;
      const uint32_t count = least(step, elements_ - done);
      const Floats values = keeps_group() ? kept_ : fetch(start, count, sums_);
      const LocalTensor<T> result = outputs_.template AllocTensor<T>();
      if (!kIsFloat && !keeps_group()) barrier();
      for (uint32_t at = 0; at < count; at += channel_elements_)
        apply(result[at], values[at], channel_elements_, line_of(channel++, normal));
      finish(start, result, values, count);
    }
  }

  __aicore__ Line line_of(uint32_t channel, Normal normal) {
    const uint32_t at = window_.cover({channel, 1, 1});
    const float scale = normal.inverse_deviation * window_.gamma.GetValue(at);
    return {scale, window_.beta.GetValue(at) - scale * normal.mean};
  }

  // f32 is shifted into the result, and the other types in place.
  __aicore__ void apply(const LocalTensor<T>& result, const Floats& values, uint32_t count,
                        Line line) {
    Muls(values, values, line.scale, count);
    barrier();
    Adds(kIsFloat ? result.template ReinterpretCast<float>() : values, values, line.shift, count);
    barrier();
  }

  __aicore__ void finish(uint64_t index, const LocalTensor<T>& result, const Floats& values,
                         uint32_t count) {
    if constexpr (!kIsFloat) {
      narrow(result, values, count);
      barrier();
    }
    release(values);
    store_through(outputs_, context_.y[index], result, count);
  }

  const Context<T>& context_;
  uint32_t tile_;
  uint32_t elements_;
  uint32_t channel_elements_;
  bool packs_channels_;
  Floats sums_;
  Floats kept_;
  ChannelWindow<T> window_;
  StatisticsWriter<T> statistics_;
  TPipe pipe_;
  TBuf<> below_queues_;
  TQue<TPosition::VECIN, 2> inputs_;
  TQue<TPosition::VECOUT, 2> outputs_;
};

}  // namespace tiletune::groupnorm
