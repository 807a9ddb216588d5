// The kernel of every copy. It moves bits, so it knows only the size of an element.
#pragma once

#include "kernels/patterns/copy/spread.asc.h"
#include "kernels/patterns/copy/turn.asc.h"

namespace tiletune::copying {

// The tiling key is the size of an element.
enum Key : uint32_t { kOneByte = 1, kTwoBytes = 2, kFourBytes = 4, kEightBytes = 8 };

template <HardEvent kEvent>
__aicore__ inline void hand_over(int32_t id) {
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

// The slots that tiles are loaded into. The vector unit empties some, and the stores others.
template <class T>
class InputRing {
 public:
  __aicore__ explicit InputRing(const Slots<T>& slots) : slots_(slots) {}

  __aicore__ int32_t id() const { return id_; }
  __aicore__ LocalTensor<T> acquire() {
    await(id_);
    return slots_[id_];
  }
  // After the last instruction that reads the slot has been issued.
  __aicore__ void release(bool was_stored) {
    if (was_stored) {
      SetFlag<HardEvent::MTE3_MTE2>(id_);
    } else {
      SetFlag<HardEvent::V_MTE2>(id_);
    }
    readers_[id_] = was_stored ? kStores : kVectorUnit;
    id_ = (id_ + 1) % slots_.count();
  }
  // No flag may stay raised at the kernel's end.
  __aicore__ void finish() {
    for (int32_t id = 0; id < kRingEvents; ++id) await(id);
  }

 private:
  enum Reader { kNobody, kStores, kVectorUnit };

  __aicore__ void await(int32_t id) const {
    if (readers_[id] == kStores) WaitFlag<HardEvent::MTE3_MTE2>(id);
    if (readers_[id] == kVectorUnit) WaitFlag<HardEvent::V_MTE2>(id);
  }

  Slots<T> slots_;
  Reader readers_[kRingEvents] = {};
  int32_t id_ = 0;
};

// Nothing here waits for a tile, so the loads run ahead as far as there are slots.
template <class T>
class Copier {
 public:
  __aicore__ Copier(GM_ADDR const* inputs, GM_ADDR const* outputs, const Tiling& t)
      : inputs_(inputs),
        outputs_(outputs),
        t_(t),
        loaded_(Slots<T>(in_ub<T>(t.areas[kInputs]), t.input_slots)),
        arranged_(Slots<T>(in_ub<T>(t.areas[kOutputs]), t.output_slots)),
        gatherer_(t) {}

  __aicore__ void run() {
    Dealer dealer(GetBlockIdx(), t_.cores);
    for (Job job = job_at(t_, 0); job.rank != 0; job = job_at(t_, job.end_box)) {
      const Dealer::Share share = dealer.deal(tile_count(job));
      if (share.begin == share.end) continue;
      const Room out = output_room(job);
      const AxisSet repeated = repeated_axes(job, !pads_copies());
      const uint32_t alike = tiles_across(job, repeated);
      for (uint32_t first = share.begin; first < share.end;) {
        const uint32_t end = smaller(align_up(first + 1, alike), share.end);
        move(job, out, {first, end}, end - first > 1 ? repeated : 0);
        first = end;
      }
    }
    loaded_.finish();
    arranged_.finish();
  }

 private:
  // These tiles differ only along the repeated axes, so the largest is made once for all of them.
  __aicore__ void move(const Job& job, const Room& out, Dealer::Share tiles, AxisSet repeated) {
    Tile tile = tile_at(job, tiles.begin);
    for (uint32_t axis = 0; axis < job.rank; ++axis) {
      if (has(repeated, axis)) tile.counts.of[axis] = job.steps.of[axis];
    }
    if (!is_joined(job) && is_constant(t_.dims, job.first_box)) {
      const LocalTensor<T> to = arranged_.acquire();
      fill(to, t_.dims.constant, out.elements);
      return store_arranged(job, to, out, tiles);
    }
    const LocalTensor<T> from = loaded_.acquire();
    load_boxes(job, from, tile);
    if (job.method == kDirect) {
      hand_over<HardEvent::MTE2_MTE3>(loaded_.id());
      store_tiles(job, from, out, tiles);
      return loaded_.release(true);
    }
    if (job.method == kGather) gatherer_.prepare(job, out, tile.counts);
    hand_over<HardEvent::MTE2_V>(loaded_.id());
    fill_constant_boxes(job, from);
    const LocalTensor<T> to = arranged_.acquire();
    if (job.method == kGather) gatherer_.gather(job, to, out, from, tile.counts);
    if (job.method == kSpread) spread(job, to, out, from, tile.counts);
    if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
      if (job.method == kTurn) turn(job, to, out, from, tile.counts);
    }
    loaded_.release(false);
    store_arranged(job, to, out, tiles);
  }

  __aicore__ void load_boxes(const Job& job, const LocalTensor<T>& slot, const Tile& tile) {
    uint32_t start = 0;
    for (uint32_t id = job.first_box; id < job.end_box; ++id) {
      const Box& box = t_.dims.boxes[id];
      const Room room = input_room(job, id);
      if (box.source != kNoSource) {
        const Source<UnitOf<T>> source(bind_units<T>(inputs_[box.source], box.source_elements),
                                       t_.bypass);
        const Strides strides = from_strides(job, id);
        transfer<Loading>(slot[start], room, source.for_tile(tiles_loaded_),
                          box.from + offset_of(tile.first, strides), strides,
                          part_of(job, id, tile.counts));
      }
      start += room.elements;
    }
    ++tiles_loaded_;
  }

  __aicore__ void fill_constant_boxes(const Job& job, const LocalTensor<T>& slot) const {
    uint32_t start = 0;
    for (uint32_t box = job.first_box; is_joined(job) && box < job.end_box; ++box) {
      const uint32_t elements = input_room(job, box).elements;
      if (is_constant(t_.dims, box)) {
        fill(slot[start], t_.dims.constant, elements);
        PipeBarrier<PIPE_V>();
      }
      start += elements;
    }
  }

  __aicore__ void store_tiles(const Job& job, const LocalTensor<T>& from, const Room& out,
                              Dealer::Share tiles) const {
    const Box& box = t_.dims.boxes[job.first_box];
    const Strides strides = to_strides(job);
    for (uint32_t number = tiles.begin; number < tiles.end; ++number) {
      const Tile tile = tile_at(job, number);
      transfer<Storing>(from, out, bind_units<T>(outputs_[box.target], INT32_MAX),
                        box.to + offset_of(tile.first, strides), strides, tile.counts);
    }
  }

  __aicore__ void store_arranged(const Job& job, const LocalTensor<T>& from, const Room& out,
                                 Dealer::Share tiles) {
    hand_over<HardEvent::V_MTE3>(arranged_.turn() % t_.output_slots);
    store_tiles(job, from, out, tiles);
    arranged_.commit();
  }

  GM_ADDR const* inputs_;
  GM_ADDR const* outputs_;
  const Tiling& t_;
  InputRing<T> loaded_;
  StoreRing<T> arranged_;
  Gatherer<T> gatherer_;
  uint32_t tiles_loaded_ = 0;
};

template <Key kKey>
__aicore__ inline void run(GM_ADDR const* inputs, GM_ADDR const* outputs, const Tiling& t) {
  begin_kernel();
  if constexpr (kKey == kOneByte) Copier<uint8_t>(inputs, outputs, t).run();
  if constexpr (kKey == kTwoBytes) Copier<uint16_t>(inputs, outputs, t).run();
  if constexpr (kKey == kFourBytes) Copier<uint32_t>(inputs, outputs, t).run();
  if constexpr (kKey == kEightBytes) Copier<uint64_t>(inputs, outputs, t).run();
  end_kernel();
}

}  // namespace tiletune::copying
