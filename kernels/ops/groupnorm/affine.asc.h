// The second pass of a stream: y = a·x + c, with a = γ/σ and c = β − a·μ for each channel.
#pragma once

#include "kernels/ops/groupnorm/context.asc.h"

namespace tiletune::groupnorm {

struct Normal {
  float mean;
  float inverse_deviation;
};

// A tile's place among the channels.
struct TileSpan {
  uint32_t first_channel;
  uint32_t into_channel;  // elements of that channel before the tile
  uint32_t count;
};

template <class T>
__aicore__ inline ChannelUse channels_of(const Context<T>& context, TileSpan span) {
  const uint32_t channel_elements = context.dims.channel_elements;
  return {span.first_channel, DivCeil(span.into_channel + span.count, channel_elements),
          context.tiling.apply == kElementwise ? kBlockFloats : 1};
}

// For channels of one element.
__aicore__ inline void normalise_elements(const Floats& to, const Floats& from, const Floats& gamma,
                                          const Floats& beta, uint32_t count, Normal normal) {
  Adds(to, from, -normal.mean, count);
  barrier();
  Muls(to, to, normal.inverse_deviation, count);
  barrier();
  Mul(to, to, gamma, count);
  barrier();
  Add(to, to, beta, count);
}

template <class T>
class Affine {
  static constexpr bool kIsFloat = Context<T>::kIsFloat;
  // Scalar reads are cheaper in a run, so this many channels are read at once.
  static constexpr uint32_t kChannelsAtOnce = 16;
  enum class Step { kScale, kShift };

 public:
  static constexpr bool kWritesY = kIsFloat;  // or else floats, which are yet to be narrowed

  __aicore__ Affine(const Context<T>& context, ChannelWindow<T>& window)
      : context_(context), window_(window), channel_elements_(context.dims.channel_elements) {}

  __aicore__ void apply(const Floats& to, const LocalTensor<T>& tile, TileSpan span,
                        Normal normal) {
    const uint32_t mode = context_.tiling.apply;
    const uint32_t channels = channels_of(context_, span).count;
    const uint32_t at = window_.cover(channels_of(context_, span));
    to_ = to;
    if constexpr (kIsFloat) {
      from_ = tile;
    } else {
      from_ = to;
      widen(to, tile, span.count);
    }
    if (mode == kBroadcast) return by_tables(at, channels, normal);
    if constexpr (!kIsFloat) barrier();
    if (mode == kElementwise) {
      return normalise_elements(to_, from_, window_.gamma[at], window_.beta[at], span.count,
                                normal);
    }
    for (uint32_t done = 0; done < channels; done += kChannelsAtOnce) {
      by_scalars(at + done, done, least(kChannelsAtOnce, channels - done), span, normal);
    }
  }

 private:
  // Vectors start on a block, so the tables begin a few channels early.
  __aicore__ void by_tables(uint32_t at, uint32_t channels, Normal normal) {
    const uint32_t lead = at % kBlockFloats;
    const uint32_t entries = AlignUp(lead + channels, kBlockFloats);
    const Floats a = context_.area(kWork1);
    const Floats c = a[entries];
    const Floats scale = context_.area(kScale);
    const Floats shift = context_.area(kShift);
    Muls(a, window_.gamma[at - lead], normal.inverse_deviation, entries);
    Adds(c, window_.beta[at - lead], 0.0F, entries);
    barrier();
    Axpy(c, a, -normal.mean, entries);
    make_table(scale, a, lead + channels, lead);
    barrier();
    make_table(shift, c, lead + channels, lead);
    combine_rows<RowOp::kMul>(to_, from_, scale[lead * kBlockFloats], channels, channel_elements_);
    barrier();
    combine_rows<RowOp::kAdd>(to_, to_, shift[lead * kBlockFloats], channels, channel_elements_);
  }

  __aicore__ void by_scalars(uint32_t at, uint32_t first, uint32_t channels, TileSpan span,
                             Normal normal) {
    float a[kChannelsAtOnce];
    float c[kChannelsAtOnce];
    for (uint32_t i = 0; i < channels; ++i) {
      a[i] = window_.gamma.GetValue(at + i) * normal.inverse_deviation;
      c[i] = window_.beta.GetValue(at + i) - a[i] * normal.mean;
    }
    sweep<Step::kScale>(a, first, channels, span);
    barrier();
    sweep<Step::kShift>(c, first, channels, span);
  }

  // A channel that starts inside a block gets a masked repeat of its own first.
  template <Step kStep>
  __aicore__ void sweep(const float* scalars, uint32_t first, uint32_t channels, TileSpan span) {
    for (uint32_t i = 0; i < channels; ++i) {
      const uint64_t start = uint64_t{first + i} * channel_elements_;
      uint32_t begin = larger(start, span.into_channel) - span.into_channel;
      const uint32_t end = smaller(start + channel_elements_ - span.into_channel, span.count);
      if (begin % kPerBlock<T> != 0) {
        const uint32_t block = begin - begin % kPerBlock<T>;
        const uint32_t stop = least(end, block + kRepeatFloats);
        SetMaskNorm();
        SetVectorMask<float>(0, lane_bits(begin - block, stop - block));
        issue<kStep>(block, 1, scalars[i]);
        begin = stop;
      }
      if (begin == end) continue;
      const Counted<> rest(end - begin);
      rest([&](uint32_t at, uint32_t repeats)
               __aicore__ { issue<kStep>(begin + at, repeats, scalars[i]); });
    }
    SetMaskNorm();
  }

  template <Step kStep>
  __aicore__ void issue(uint32_t at, uint32_t repeats, float scalar) {
    CurrentMask mask;
    if constexpr (kStep == Step::kScale) {
      Muls<float, false>(to_[at], from_[at], scalar, mask.bits, repeats, UnaryRepeatParams());
    } else {
      Adds<float, false>(to_[at], to_[at], scalar, mask.bits, repeats, UnaryRepeatParams());
    }
  }

  const Context<T>& context_;
  ChannelWindow<T>& window_;
  uint32_t channel_elements_;
  Floats to_;
  Floats from_;
};

}  // namespace tiletune::groupnorm
