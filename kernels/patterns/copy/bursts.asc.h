// Moves a tile between global memory and its room in UB, in as few instructions as can be.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/patterns/copy/boxes_tiling.h"

namespace tiletune::copying {

using namespace asc;

// Every index of a tile along some of its axes, with the lowest axis fastest.
class Walk {
 public:
  __aicore__ Walk(const Sizes& counts, AxisSet axes) : counts_(counts), axes_(axes) {}

  __aicore__ bool is_over() const { return is_over_; }
  __aicore__ int64_t offset(const Strides& strides) const { return offset_of(index_, strides); }
  __aicore__ void advance() {
    for (uint32_t axis = 0; axes_ >> axis != 0; ++axis) {
      if (!has(axes_, axis)) continue;
      if (++index_.of[axis] < counts_.of[axis]) return;
      index_.of[axis] = 0;
    }
    is_over_ = true;
  }

 private:
  Sizes counts_;
  AxisSet axes_;
  Sizes index_{};
  bool is_over_ = false;
};

// Those along which a room holds several runs.
__aicore__ inline AxisSet outer_axes(const Room& room) {
  AxisSet axes = 0;
  for (uint32_t axis = 0; axis < kMostRank; ++axis) {
    if (room.pitches.of[axis] != 0 && !has(room.run_axes, axis)) axes |= 1U << axis;
  }
  return axes;
}

// What a copy takes an element for. v300 has no DataCopyPad for 64 bits, so they go as two words.
template <class T>
using UnitOf = typename Conditional<sizeof(T) == 8, uint32_t, T>::type;
template <class T>
constexpr uint32_t kUnits = sizeof(T) / sizeof(UnitOf<T>);

template <class T>
__aicore__ inline Bounded<UnitOf<T>> bind_units(GM_ADDR address, uint64_t elements) {
  return bind<UnitOf<T>>(address, kUnits<T> * elements);
}

// Equal runs, for one instruction.
struct Bursts {
  uint32_t count;
  uint32_t length;
  uint64_t stride;  // in global memory
  uint32_t pitch;   // in UB
};

// v200 counts gaps in blocks, in 16 bits.
template <class T>
__aicore__ inline bool are_whole_blocks(const Bursts& b) {
  return b.length % kPerBlock<T> == 0 && b.stride % kPerBlock<T> == 0 &&
         (b.stride - b.length) / kPerBlock<T> <= UINT16_MAX;
}

template <class T>
struct Loading {
  __aicore__ static void move(const LocalTensor<T>& to, const Bounded<T>& from, Bursts b) {
    const uint32_t padded = align_up(b.length, kPerBlock<T>);
    const uint32_t spare_blocks = (b.pitch - padded) / kPerBlock<T>;
    if (pads_copies()) {
      const uint32_t gap_bytes = (b.stride - b.length) * sizeof(T);
      return DataCopyPad(
          to, from, DataCopyExtParams(b.count, b.length * sizeof(T), gap_bytes, spare_blocks, 0),
          DataCopyPadExtParams<T>());
    }
    const bool overruns = (b.count - 1) * b.stride + padded > from.left;
    if (!overruns && are_whole_blocks<T>({b.count, padded, b.stride, b.pitch})) {
      return DataCopy(to, from,
                      DataCopyParams(b.count, padded / kPerBlock<T>,
                                     (b.stride - padded) / kPerBlock<T>, spare_blocks));
    }
    // The scalar unit fetches a tensor's last few elements, and the stores may use the same slot.
    if (overruns) order<HardEvent::MTE3_S>();
    for (uint32_t i = 0; i < b.count; ++i) load(to[i * b.pitch], from[i * b.stride], b.length);
    if (overruns) order<HardEvent::S_MTE3>();
  }
};

template <class T>
struct Storing {
  __aicore__ static void move(const LocalTensor<T>& from, const Bounded<T>& to, Bursts b) {
    const uint32_t spare_blocks = (b.pitch - b.length) / kPerBlock<T>;
    if (pads_copies()) {
      const uint32_t gap_bytes = (b.stride - b.length) * sizeof(T);
      return DataCopyPad(
          to, from, DataCopyExtParams(b.count, b.length * sizeof(T), spare_blocks, gap_bytes, 0));
    }
    if (are_whole_blocks<T>(b)) {
      return DataCopy(to, from,
                      DataCopyParams(b.count, b.length / kPerBlock<T>, spare_blocks,
                                     (b.stride - b.length) / kPerBlock<T>));
    }
    for (uint32_t i = 0; i < b.count; ++i) store(to[i * b.stride], from[i * b.pitch], b.length);
    if (b.length < kPerBlock<T>) order<HardEvent::S_MTE3>();
  }
};

// The axis for one instruction to go along: one that leaves no gaps if it is long enough, and
// otherwise the one with the most runs. kMostRank if none can be.
template <class T>
__aicore__ inline uint32_t burst_axis(AxisSet axes, const Sizes& counts, const Strides& strides,
                                      uint32_t run) {
  uint32_t best = kMostRank;
  for (uint32_t axis = 0; axis < kMostRank; ++axis) {
    const int64_t gap = strides.of[axis] - run;
    if (!has(axes, axis) || gap < 0 || magnitude(gap) * sizeof(T) > UINT32_MAX) continue;
    if (gap == 0 && 2 * sizeof(T) * run * counts.of[axis] >= kLineBytes) return axis;
    if (best == kMostRank || counts.of[axis] > counts.of[best]) best = axis;
  }
  return best;
}

// `first` is the tile's first element in the tensor. A run that goes backwards is moved as it lies.
template <template <class> class Direction, class T>
__aicore__ inline void transfer(const LocalTensor<T>& local, const Room& room,
                                const Bounded<UnitOf<T>>& tensor, int64_t first,
                                const Strides& strides, const Sizes& counts) {
  for (uint32_t axis = 0; axis < kMostRank; ++axis) {
    if (has(room.run_axes, axis) && strides.of[axis] < 0)
      first += (counts.of[axis] - 1) * strides.of[axis];
  }
  const uint32_t run = run_elements(room, counts);
  const AxisSet outer = outer_axes(room);
  const uint32_t along = burst_axis<T>(outer, counts, strides, run);
  Bursts all{1, run, run, static_cast<uint32_t>(align_up(run, kPerBlock<T>))};
  if (along != kMostRank) {
    all = {counts.of[along], run, magnitude(strides.of[along]),
           static_cast<uint32_t>(room.pitches.of[along])};
  }
  for (Walk walk(counts, outer & ~(1U << along)); !walk.is_over(); walk.advance()) {
    for (uint32_t done = 0; done < all.count; done += Rows::kMostAtOnce) {
      const uint32_t count = smaller(all.count - done, Rows::kMostAtOnce);
      const LocalTensor<T> place = local[walk.offset(room.pitches) + done * all.pitch];
      Direction<UnitOf<T>>::move(
          place.template ReinterpretCast<UnitOf<T>>(),
          tensor[kUnits<T> * (first + walk.offset(strides) + done * all.stride)],
          {count, kUnits<T> * all.length, kUnits<T> * all.stride, kUnits<T> * all.pitch});
    }
  }
}

}  // namespace tiletune::copying
