// The two passes of a stream in registers, on the walks of the row ops. Neither needs a tile of
// floats.
#pragma once

#include "kernels/ops/groupnorm/affine.asc.h"
#include "kernels/ops/groupnorm/moments.asc.h"
#include "kernels/patterns/rows/passes.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::groupnorm {

// Each tile has its variance taken about its own mean, and the tiles are then merged.
template <class T>
class FusedSums {
  using Steps = rows::VarianceSteps;

 public:
  __aicore__ explicit FusedSums(const Context<T>& context)
      : unroll_(context.tiling.unroll),
        known_(context.area(kTotals)),
        list_(address_of(context.area(kFolds))) {}

  // After this the tile's slot is no longer read.
  __aicore__ void take(const LocalTensor<T>& tile, uint32_t count) {
    if (elements_ != 0) list_last_tile();
    rows::RegisterTile<T> chunk{};
    chunk.y = chunk.x = chunk.parameters = address_of(tile);
    chunk.centers = address_of(known_) + rows::kChunkCenter;
    chunk.spreads = address_of(known_) + rows::kChunkSpread;
    chunk.m = {1, count, count};
    chunk.unroll = unroll_;
    chunk.whole_length = last_elements_ = static_cast<float>(static_cast<int32_t>(count));
    rows::walk<Steps, rows::Phase::kMeasure, rows::Segments, rows::Padded<T>>(chunk);
    elements_ += count;
  }
  __aicore__ void add(uint32_t /*count*/) {}

  // Also makes ready for the next run of tiles.
  __aicore__ Moments finish() {
    if (entries_ != 0) {
      list_last_tile();
      merge(address_of(known_));
    }
    const auto count = static_cast<float>(static_cast<int64_t>(elements_));
    elements_ = entries_ = 0;
    order<HardEvent::V_S>();
    const Moments all{count, known_.GetValue(rows::kChunkCenter),
                      known_.GetValue(rows::kChunkSpread)};
    order<HardEvent::S_V>();
    return all;
  }

 private:
  __aicore__ void list_last_tile() {
    if (entries_ == kFusedList) {
      merge(list_);
      entries_ = 1;
    }
    asc_vf_call<rows::list_chunk<true>>(list_ + entries_++ * kBlockFloats, address_of(known_),
                                        last_elements_);
  }
  __aicore__ void merge(__ubuf__ float* to) const {
    asc_vf_call<rows::merge_chunks<Steps>>(to, list_, entries_, 0.0F, 0.0F);
  }

  uint32_t unroll_;
  Floats known_;  // of the last tile, and then of all
  __ubuf__ float* list_;
  uint32_t entries_ = 0;
  uint32_t elements_ = 0;
  float last_elements_ = 0;
};

// To a walk, each channel is a row, and gamma and beta are its statistics.
template <class Walk, class T = typename Walk::T>
__simd_vf__ inline void normalise_channels(__ubuf__ T* y, __ubuf__ T* x, __ubuf__ float* gamma,
                                           __ubuf__ float* beta, uint32_t channels, uint32_t length,
                                           float minus_mean, float inverse_deviation) {
  const uint16_t groups = (channels + Walk::kGroupRows - 1) / Walk::kGroupRows;
  Mask all = Reg::CreateMask<float>();
  Walk walk(rows::Place<T>{y, x, x, channels, length, length, 0});
  const uint16_t steps = walk.last_step;
  TILETUNE_LOOP();
  for (uint16_t group = 0; group < groups; ++group) {
    typename Walk::V scale(all), shift(all), values(all);
    walk.begin(group);
    walk.load_statistic(scale, gamma);
    walk.load_statistic(shift, beta);
    scale *= inverse_deviation;
    TILETUNE_LOOP();
    for (uint16_t step = 0; step < steps; ++step) {
      walk.load(values, step);
      values += minus_mean;
      values.multiply_and_add(scale, shift);
      walk.store(values, step);
    }
    walk.load(values, steps);
    values += minus_mean;
    values.multiply_and_add(scale, shift);
    walk.store_last(values);
  }
}

template <class T>
class FusedAffine {
 public:
  static constexpr bool kWritesY = true;

  __aicore__ FusedAffine(const Context<T>& context, ChannelWindow<T>& window)
      : context_(context), window_(window) {}

  // A tile has the end of a channel, whole ones, and the start of another.
  __aicore__ void apply(const LocalTensor<T>& y, const LocalTensor<T>& x, TileSpan span,
                        Normal normal) {
    const uint32_t length = context_.dims.channel_elements;
    Rest rest{address_of(y), address_of(x), 0, window_.cover(channels_of(context_, span)), normal};
    if (context_.tiling.apply == kElementwise)
      return call<rows::Columns<rows::Padded<T>, 0, 1>>(rest, span.count, 1);
    if (span.into_channel != 0) take<0>(rest, 1, least(length - span.into_channel, span.count));
    const uint32_t whole = (span.count - rest.done) / length;
    const uint32_t side_by_side = context_.tiling.unroll == 1 ? 0 : whole / 4 * 4;
    take<0, 1, 2, 3>(rest, side_by_side, length);
    take<0>(rest, whole - side_by_side, length);
    take<0>(rest, 1, span.count - rest.done);
  }

 private:
  struct Rest {
    __ubuf__ T* y;
    __ubuf__ T* x;
    uint32_t done;     // elements
    uint32_t channel;  // within the window
    Normal normal;
  };

  template <uint32_t... k>
  __aicore__ void take(Rest& rest, uint32_t channels, uint32_t length) const {
    if (channels == 0 || length == 0) return;
    rest.done % kPerBlock<T> == 0 && (channels == 1 || length % kPerBlock<T> == 0)
        ? call<rows::SideBySide<rows::Padded<T>, k...>>(rest, channels, length)
        : call<rows::SideBySide<rows::Packed<T>, k...>>(rest, channels, length);
    rest.done += channels * length;
    rest.channel += channels;
  }

  template <class Walk>
  __aicore__ void call(const Rest& rest, uint32_t channels, uint32_t length) const {
    asc_vf_call<normalise_channels<Walk>>(rest.y + rest.done, rest.x + rest.done,
                                          address_of(window_.gamma) + rest.channel,
                                          address_of(window_.beta) + rest.channel, channels, length,
                                          -rest.normal.mean, rest.normal.inverse_deviation);
  }

  const Context<T>& context_;
  ChannelWindow<T>& window_;
};

}  // namespace tiletune::groupnorm

#endif
