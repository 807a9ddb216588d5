// GroupNorm one group at a time, in tiles, for groups of any size.
//
// A core works through *spells*: one group, or with split groups all the parts it was dealt. The
// first pass over a spell gathers moments. The second normalises, starting with the tiles that are
// still in UB, so that the reloads of the others hide behind them. Loads run ahead of both passes
// as far as the ring of input slots allows.
#pragma once

#include "kernels/ops/groupnorm/affine.asc.h"
#include "kernels/ops/groupnorm/moments.asc.h"
#include "kernels/ops/groupnorm/statistics.asc.h"

namespace tiletune::groupnorm {

template <class T, class Sums = MomentSums<T>, class Scaling = Affine<T>>
class Stream {
  // In the workspace each part has an L2 line to itself, since cores take turns on a shared one.
  static constexpr uint32_t kPartialPitch = kLineBytes / sizeof(float);

  struct Cursor {
    uint64_t item;
    uint32_t offset;
  };

 public:
  __aicore__ explicit Stream(const Context<T>& context)
      : context_(context),
        tiling_(context.tiling),
        window_(context),
        sums_(context),
        affine_(context, window_),
        statistics_(context),
        inputs_(context.slots(kInput, tiling_.input_slots)),
        outputs_(context.slots(kOutput, tiling_.output_slots)),
        spell_items_(tiling_.parts == 1 ? 1 : context_.end - context_.first),
        load_spell_(context_.first),
        load_at_{context_.first, 0} {
    for (uint32_t i = 0; i < spell_items_; ++i) {
      spell_tiles_ += DivCeil(item_elements(context_.first + i), tiling_.tile_elements);
    }
    reloads_ = spell_tiles_ - least(tiling_.resident_tiles, spell_tiles_);
  }

  __aicore__ void run() {
    Cursor first_use{context_.first, 0};
    for (uint32_t tile = 0; tile < reloads_ % spell_tiles_; ++tile) advance(first_use);
    window_.request(span_of({context_.first, 0}).first_channel,
                    channels_of(context_, span_of(first_use)));
    load_ahead();
    for (uint64_t spell = context_.first; spell < context_.end; spell += spell_items_) {
      Cursor resident = gather(spell);
      if (tiling_.parts > 1) exchange();
      conclude(spell);
      for (uint32_t tile = reloads_; tile < spell_tiles_; ++tile, advance(resident)) {
        normalise(inputs_.oldest(), resident, normals_[resident.item - spell]);
      }
      Cursor at{spell, 0};
      for (uint32_t tile = 0; tile < reloads_; ++tile, advance(at)) {
        normalise(inputs_.take(), at, normals_[at.item - spell]);
      }
    }
    outputs_.finish();
    statistics_.finish();
  }

 private:
  __aicore__ uint32_t item_start(uint64_t item) const {
    return item % tiling_.parts * tiling_.part_elements;
  }
  __aicore__ uint32_t item_elements(uint64_t item) const {
    return least(tiling_.part_elements, group_elements(context_.dims) - item_start(item));
  }
  __aicore__ uint32_t count_at(Cursor at) const {
    return least(tiling_.tile_elements, item_elements(at.item) - at.offset);
  }
  __aicore__ uint64_t index_of(Cursor at) const {
    return at.item / tiling_.parts * group_elements(context_.dims) + item_start(at.item) +
           at.offset;
  }
  __aicore__ TileSpan span_of(Cursor at) const {
    const uint32_t in_group = item_start(at.item) + at.offset;
    const uint32_t channel_elements = context_.dims.channel_elements;
    return {context_.first_channel(at.item / tiling_.parts) + in_group / channel_elements,
            in_group % channel_elements, count_at(at)};
  }
  __aicore__ void advance(Cursor& at) const {
    at.offset += tiling_.tile_elements;
    if (at.offset >= item_elements(at.item)) at = {at.item + 1, 0};
  }

  __aicore__ void load_ahead() {
    while (load_spell_ < context_.end && inputs_.has_room()) {
      load(inputs_.begin_load(),
           context_.source.for_tile(spell_loads_ % spell_tiles_)[index_of(load_at_)],
           count_at(load_at_));
      inputs_.end_load();
      advance(load_at_);
      if (++spell_loads_ == spell_tiles_ + reloads_) {
        spell_loads_ = 0;
        load_spell_ += spell_items_;
      }
      if (spell_loads_ % spell_tiles_ == 0) load_at_ = {load_spell_, 0};
    }
  }

  // Returns the first tile that stays in UB.
  __aicore__ Cursor gather(uint64_t spell) {
    Cursor at{spell, 0};
    Cursor resident = at;
    for (uint32_t tile = 0; tile < spell_tiles_; ++tile) {
      if (tile == reloads_) resident = at;
      const uint32_t count = count_at(at);
      sums_.take(inputs_.take(), count);
      if (tile < reloads_) inputs_.release();
      load_ahead();
      sums_.add(count);
      advance(at);
      if (at.offset == 0) moments_[at.item - 1 - spell] = sums_.finish();
    }
    return resident;
  }

  // Replaces each part's moments by those of its whole group.
  __aicore__ void exchange() {
    const uint32_t parts = tiling_.parts;
    const uint32_t gap_blocks = kLineBytes / kBlockBytes - 1;
    const Floats partials = context_.area(kPartials);
    Duplicate(partials, 0.0F, spell_items_ * kBlockFloats);
    order<HardEvent::V_S>();
    for (uint32_t i = 0; i < spell_items_; ++i) {
      partials.SetValue(i * kBlockFloats, moments_[i].mean);
      partials.SetValue(i * kBlockFloats + 1, moments_[i].spread);
    }
    order<HardEvent::S_MTE3>();
    DataCopy(context_.workspace[context_.first * kPartialPitch], partials,
             DataCopyParams(spell_items_, 1, 0, gap_blocks));
    context_.sync();

    const uint64_t begin = context_.first / parts * parts;
    DataCopy(partials, context_.workspace[begin * kPartialPitch],
             DataCopyParams(align_up(context_.end, parts) - begin, 1, gap_blocks, 0));
    order<HardEvent::MTE2_S>();
    for (uint32_t i = 0; i < spell_items_; ++i) {
      const uint32_t part = (context_.first + i) % parts;
      moments_[i] = i > 0 && part != 0 ? moments_[i - 1]
                                       : merged(partials, context_.first + i - part - begin);
    }
  }

  __aicore__ Moments merged(const Floats& partials, uint32_t first) const {
    Moments group{0, 0, 0};
    for (uint32_t part = 0; part < tiling_.parts; ++part) {
      const uint32_t at = (first + part) * kBlockFloats;
      const Moments next{static_cast<float>(static_cast<int64_t>(item_elements(part))),
                         partials.GetValue(at), partials.GetValue(at + 1)};
      if (part == 0) {
        group = next;
      } else {
        group.merge(next);
      }
    }
    return group;
  }

  __aicore__ void conclude(uint64_t spell) {
    for (uint32_t i = 0; i < spell_items_; ++i) {
      const float variance = moments_[i].spread / moments_[i].count;
      const float inverse_deviation = 1.0F / sqrt(variance + context_.dims.eps);
      // A constant group must give exactly β, which a·x + c with a large a would not.
      normals_[i] = {moments_[i].mean, variance == 0 ? 0 : inverse_deviation};
      if ((spell + i) % tiling_.parts == 0) {
        statistics_.add((spell + i) / tiling_.parts, moments_[i].mean, variance);
      }
    }
  }

  __aicore__ void normalise(const LocalTensor<T>& tile, Cursor at, Normal normal) {
    const TileSpan span = span_of(at);
    LocalTensor<T> result;
    if constexpr (Scaling::kWritesY) {
      result = outputs_.acquire();
      affine_.apply(result, tile, span, normal);
    } else {
      const Floats work = context_.area(kWork0);
      affine_.apply(work, tile, span, normal);
      barrier();
      result = outputs_.acquire();
      narrow(result, work, span.count);
    }
    order<HardEvent::V_MTE3>();
    store(context_.y[index_of(at)], result, span.count);
    outputs_.commit();
    inputs_.release();
    load_ahead();
  }

  const Context<T>& context_;
  const Tiling& tiling_;
  ChannelWindow<T> window_;
  Sums sums_;
  Scaling affine_;
  StatisticsWriter<T> statistics_;
  LoadRing<T> inputs_;
  StoreRing<T> outputs_;

  uint32_t spell_items_;
  uint32_t spell_tiles_ = 0;
  uint32_t reloads_ = 0;  // tiles of a spell that the second pass loads again
  Moments moments_[kMaxSplitItems] = {};
  Normal normals_[kMaxSplitItems] = {};

  uint64_t load_spell_;
  Cursor load_at_;
  uint32_t spell_loads_ = 0;
};

}  // namespace tiletune::groupnorm
