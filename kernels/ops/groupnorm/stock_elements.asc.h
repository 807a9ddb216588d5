// A model of the vendor's operator where every element is a channel. It has single buffers, zeroes
// two whole tiles for each group, and loads gamma, beta and x anew for the second pass.
#pragma once

#include "kernels/ops/groupnorm/stock_steps.asc.h"

namespace tiletune::groupnorm {

template <class T>
class StockElements {
  static constexpr bool kIsFloat = Context<T>::kIsFloat;

 public:
  __aicore__ explicit StockElements(const Context<T>& context)
      : context_(context),
        tile_(context.tiling.tile_elements),
        elements_(group_elements(context.dims)),
        statistics_(context) {
    const Area* areas = context.tiling.areas;
    pipe_.InitBuffer(below_queues_, areas[kRawGamma].at);
    pipe_.InitBuffer(gammas_, 1, tile_ * sizeof(T));
    pipe_.InitBuffer(betas_, 1, tile_ * sizeof(T));
    pipe_.InitBuffer(between_queues_, areas[kInput].at - areas[kStatistics].at);
    pipe_.InitBuffer(inputs_, 1, tile_ * sizeof(T));
    pipe_.InitBuffer(outputs_, 1, tile_ * sizeof(T));
  }

  __aicore__ void run() {
    if (elements_ == 1) return copy_only();
    for (uint64_t group = context_.first; group < context_.end; ++group) {
      const Normal normal = first_pass(group);
      for (uint32_t at = 0; at < elements_; at += tile_) {
        write_tile(group * elements_ + at, context_.first_channel(group) + at,
                   least(tile_, elements_ - at), normal);
      }
    }
  }

 private:
  template <class Queue>
  __aicore__ Floats take(Queue& queue, LocalTensor<T> tile, AreaId area, uint32_t count) {
    if constexpr (kIsFloat) {
      return tile;
    } else {
      widen(context_.area(area), tile, count);
      barrier();
      queue.FreeTensor(tile);
      return context_.area(area);
    }
  }

  __aicore__ Floats fetch_x(uint64_t index, uint32_t count) {
    return take(inputs_, load_through(inputs_, context_.x[index], count), kWork1, count);
  }

  __aicore__ Normal first_pass(uint64_t group) {
    const Floats sums = context_.area(kWork0);
    Floats squares = kIsFloat ? outputs_.template AllocTensor<float>() : context_.area(kFolds);
    Duplicate(sums, 0.0F, tile_);
    Duplicate(squares, 0.0F, tile_);
    for (uint32_t at = 0; at < elements_; at += tile_) {
      const uint32_t count = least(tile_, elements_ - at);
      Floats values = fetch_x(group * elements_ + at, count);
      Add(sums, sums, values, count);
      Mul(values, values, values, count);
      barrier();
      Add(squares, squares, values, count);
      if (kIsFloat) inputs_.FreeTensor(values);
    }
    const Normal normal = conclude_group(context_, group, sums, squares, statistics_);
    if (kIsFloat) outputs_.FreeTensor(squares);
    return normal;
  }

  __aicore__ void write_tile(uint64_t index, uint32_t channel, uint32_t count, Normal normal) {
    const LocalTensor<T> raw_gamma = load_through(gammas_, context_.gamma[channel], count);
    const LocalTensor<T> raw_beta = load_through(betas_, context_.beta[channel], count);
    Floats gamma = take(gammas_, raw_gamma, kWork0, count);
    Floats beta = take(betas_, raw_beta, kFolds, count);
    Floats values = fetch_x(index, count);
    const LocalTensor<T> result = outputs_.template AllocTensor<T>();
    if constexpr (kIsFloat) {
      normalise_elements(result, values, gamma, beta, count, normal);
      inputs_.FreeTensor(values);
      gammas_.FreeTensor(gamma);
      betas_.FreeTensor(beta);
    } else {
      normalise_elements(values, values, gamma, beta, count, normal);
      barrier();
      narrow(result, values, count);
    }
    barrier();
    store_through(outputs_, context_.y[index], result, count);
  }

  // In groups of one element, y is beta, the mean is x and the variance is 0.
  __aicore__ void copy_only() {
    const uint32_t channels = channel_count(context_.dims);
    const uint64_t count = context_.end - context_.first;
    for (uint64_t first = context_.first; first < context_.end; first += channels)
      copy(context_.y[first], context_.beta, channels);
    copy(context_.mean[context_.first], context_.x[context_.first], count);
    const Floats zeros = context_.area(kWork0);
    Duplicate(zeros, 0.0F, tile_);
    for (uint64_t at = 0; at < count; at += tile_) {
      PipeBarrier<PIPE_ALL>();
      store(context_.variance[context_.first + at], zeros.template ReinterpretCast<T>(),
            smaller(tile_, count - at));
    }
  }

  __aicore__ void copy(const Bounded<T>& to, const Bounded<T>& from, uint64_t count) {
    LocalTensor<T> tile = inputs_.template AllocTensor<T>();
    for (uint64_t at = 0; at < count; at += tile_) {
      load(tile, from[at], smaller(tile_, count - at));
      PipeBarrier<PIPE_ALL>();
      store(to[at], tile, smaller(tile_, count - at));
      PipeBarrier<PIPE_ALL>();
    }
    inputs_.FreeTensor(tile);
  }

  const Context<T>& context_;
  uint32_t tile_;
  uint32_t elements_;
  StatisticsWriter<T> statistics_;
  TPipe pipe_;
  TBuf<> below_queues_, between_queues_;
  TQue<TPosition::VECIN, 1> inputs_, gammas_, betas_;
  TQue<TPosition::VECOUT, 1> outputs_;
};

}  // namespace tiletune::groupnorm
