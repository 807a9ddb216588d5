// Rearranges a tile in any way, with Gather. One table of offsets serves every run of a job.
#pragma once

#include "kernels/patterns/copy/bursts.asc.h"

namespace tiletune::copying {

// What the vector unit takes an element for: one lane, or two of 32 bits.
template <class T, bool kIsNarrow = sizeof(T) <= 2>
struct LaneOf {
  using Type = uint32_t;
};
template <class T>
struct LaneOf<T, true> {
  using Type = uint16_t;
};

// Where the elements of one box lie in its room, in the output's order.
struct Placement {
  Strides pitches;  // negative where a run holds an axis backwards

  __aicore__ Placement(const Job& job, uint32_t box, const Room& room) : pitches(room.pitches) {
    for (uint32_t axis = 0; axis < job.rank; ++axis) {
      if (has(room.run_axes, axis) && edge_of(*job.dims, box, axis).from_stride < 0)
        pitches.of[axis] = -pitches.of[axis];
    }
  }

  // Of index 0 along these axes.
  __aicore__ int64_t origin(const Sizes& counts, AxisSet axes) const {
    int64_t offset = 0;
    for (uint32_t axis = 0; axis < kMostRank; ++axis) {
      if (has(axes, axis) && pitches.of[axis] < 0)
        offset -= (counts.of[axis] - 1) * pitches.of[axis];
    }
    return offset;
  }
};

template <class T>
class Gatherer {
  using Lane = typename LaneOf<T>::Type;
  static constexpr uint32_t kLanes = sizeof(T) == 8 ? 2 : 1;  // of an element
  static constexpr int32_t kElementBytes = kLanes * sizeof(Lane);
  static constexpr uint32_t kOffsetsPerBlock = kPerBlock<int32_t>;

 public:
  __aicore__ explicit Gatherer(const Tiling& t)
      : offsets_(in_ub<int32_t>(t.areas[kOffsets])),
        wide_input_(in_ub<half>(t.areas[kWideInput])),
        wide_run_(in_ub<half>(t.areas[kWideRun])) {}

  // A shorter run needs only the start of the table, unless an axis in it goes backwards.
  __aicore__ void prepare(const Job& job, const Room& out, const Sizes& counts) {
    uint64_t key = job.first_box;
    for (uint32_t axis = 0; axis < job.rank; ++axis) {
      if (has(out.run_axes, axis) && goes_backwards(job, axis))
        key += uint64_t{kMostBoxes} * counts.of[axis] * out.pitches.of[axis];
    }
    const uint32_t entries = kLanes * run_elements(out, counts);
    if (key == key_ && entries <= entries_) return;
    if (entries_ != 0) order<HardEvent::V_S>();
    key_ = key;
    entries_ = entries;
    if (is_joined(job) || out.run_axes == 0) return build_for_any(job, out, counts);
    build_for_one_box(job, out, counts);
  }

  __aicore__ void gather(const Job& job, const LocalTensor<T>& to, const Room& out,
                         const LocalTensor<T>& from, const Sizes& counts) const {
    const AxisSet outer = outer_axes(out);
    const Placement first(job, job.first_box, input_room(job, job.first_box));
    const uint32_t run = run_elements(out, counts);
    if constexpr (sizeof(T) == 1) widen(job, from, counts);
    for (Walk walk(counts, outer); !walk.is_over(); walk.advance()) {
      const uint32_t base = first.origin(counts, outer) + walk.offset(first.pitches);
      const LocalTensor<T> place = to[walk.offset(out.pitches)];
      if constexpr (sizeof(T) == 1) {
        gather_run(wide_run_, wide_input_, base, run);
        PipeBarrier<PIPE_V>();
        Cast(place, wide_run_, RoundMode::CAST_NONE, run);
        PipeBarrier<PIPE_V>();
      } else {
        gather_run(place, from, base, run);
      }
    }
  }

 private:
  __aicore__ static bool goes_backwards(const Job& job, uint32_t axis) {
    for (uint32_t box = job.first_box; box < job.end_box; ++box) {
      if (edge_of(*job.dims, box, axis).from_stride < 0) return true;
    }
    return false;
  }

  template <class Held>
  __aicore__ void gather_run(const LocalTensor<Held>& to, const LocalTensor<Held>& from,
                             uint32_t base, uint32_t run) const {
    constexpr uint32_t kMostLanes = 255 * 256 / sizeof(Lane);
    for (uint32_t done = 0; done < kLanes * run; done += kMostLanes) {
      Gather(to.template ReinterpretCast<Lane>()[done], from.template ReinterpretCast<Lane>(),
             offsets_.template ReinterpretCast<uint32_t>()[done], base * kElementBytes,
             static_cast<uint32_t>(smaller(kLanes * run - done, kMostLanes)));
    }
  }

  // A half holds any byte exactly.
  __aicore__ void widen(const Job& job, const LocalTensor<T>& from, const Sizes& counts) const {
    uint32_t start = 0;
    for (uint32_t box = job.first_box; box < job.end_box; ++box) {
      const Room room = input_room(job, box);
      const Sizes part = part_of(job, box, counts);
      for (Walk walk(part, outer_axes(room)); !walk.is_over(); walk.advance()) {
        const uint32_t at = start + walk.offset(room.pitches);
        Cast(wide_input_[at], from[at], RoundMode::CAST_NONE, run_elements(room, part));
      }
      start += room.elements;
    }
    PipeBarrier<PIPE_V>();
  }

  // The scalar unit writes the table's first entries.
  __aicore__ void seed(const Job& job, const Room& out, const Sizes& counts,
                       uint32_t entries) const {
    const uint32_t elements = entries / kLanes;
    uint32_t start = 0, column = 0;
    for (uint32_t box = job.first_box; box < job.end_box; ++box) {
      const Room room = input_room(job, box);
      const Placement placed(job, box, room);
      const Sizes part = part_of(job, box, counts);
      const int64_t origin = start + placed.origin(part, out.run_axes);
      for (Walk row(part, out.run_axes & ~1U); !row.is_over(); row.advance()) {
        const uint32_t first = column + row.offset(out.pitches);
        if (first >= elements) break;
        const uint32_t end = smaller(first + part.of[0], elements);
        int32_t offset = (origin + row.offset(placed.pitches)) * kElementBytes;
        for (uint32_t at = first; at < end; ++at, offset += placed.pitches.of[0] * kElementBytes) {
          offsets_.SetValue(kLanes * at, offset);
          if (kLanes == 2) offsets_.SetValue(2 * at + 1, offset + kElementBytes / 2);
        }
      }
      start += room.elements;
      column += part.of[0];
    }
    order<HardEvent::S_V>();
  }

  // Whole steps of an axis and whole blocks, and enough to be worth an instruction.
  __aicore__ static uint32_t period_of(uint32_t entries_per_step) {
    const uint32_t least =
        entries_per_step * kOffsetsPerBlock / common_divisor(entries_per_step, kOffsetsPerBlock);
    return align_up(64, least);
  }

  // From the first axis that ends with a block, each doubles what is there.
  __aicore__ void build_for_one_box(const Job& job, const Room& out, const Sizes& counts) const {
    const Placement placed(job, job.first_box, input_room(job, job.first_box));
    uint32_t built = 0;
    for (uint32_t axis = 0; axis < job.rank; ++axis) {
      if (!has(out.run_axes, axis)) continue;
      const uint32_t per_step = kLanes * out.pitches.of[axis], end = per_step * counts.of[axis];
      if (built == 0 && end != entries_ && end % kOffsetsPerBlock != 0) continue;
      if (built == 0) {
        built = smaller(period_of(per_step), end);
        seed(job, out, counts, built);
      }
      for (; built < end; built = smaller(2 * built, end)) {
        const int32_t shift = built / per_step * placed.pitches.of[axis] * kElementBytes;
        Adds(offsets_[built], offsets_, shift, static_cast<int32_t>(smaller(built, end - built)));
        PipeBarrier<PIPE_V>();
      }
    }
  }

  // Each box goes on at its own pace, so the table continues the line through two earlier periods.
  __aicore__ void build_for_any(const Job& job, const Room& out, const Sizes& counts) const {
    uint32_t per_step = entries_;
    for (uint32_t axis = 1; axis < job.rank; ++axis) {
      if (has(out.run_axes, axis)) per_step = kLanes * out.pitches.of[axis];
    }
    const uint32_t period = period_of(per_step);
    uint32_t built = smaller(2 * period, entries_);
    seed(job, out, counts, built);
    while (built < entries_) {
      const uint32_t reach = built / period / 2 * period;
      const int32_t count = smaller(reach, entries_ - built);
      Add(offsets_[built], offsets_[built - reach], offsets_[built - reach], count);
      PipeBarrier<PIPE_V>();
      Sub(offsets_[built], offsets_[built], offsets_[built - 2 * reach], count);
      PipeBarrier<PIPE_V>();
      built += count;
    }
  }

  LocalTensor<int32_t> offsets_;
  LocalTensor<half> wide_input_;
  LocalTensor<half> wide_run_;
  uint64_t key_ = 0;
  uint32_t entries_ = 0;
};

}  // namespace tiletune::copying
