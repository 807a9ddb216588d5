// Fills rows with one value each: the constant, or an element that is broadcast.
#pragma once

#include "kernels/patterns/copy/gather.asc.h"

namespace tiletune::copying {

// It may fill up to three bytes more.
template <class T>
__aicore__ inline void fill(const LocalTensor<T>& to, Pattern pattern, uint32_t elements) {
  constexpr uint32_t kRepeatWords = 64;
  const LocalTensor<uint32_t> words = to.template ReinterpretCast<uint32_t>();
  const uint32_t count = div_up(elements * sizeof(T), sizeof(uint32_t));
  Duplicate(words, pattern.low, count);
  if (sizeof(T) < sizeof(pattern)) return;
  PipeBarrier<PIPE_V>();
  for (uint32_t done = 0; done < count;) {
    const uint32_t lanes = smaller(count - done, kRepeatWords);
    const uint32_t repeats = smaller((count - done) / lanes, 255);
    uint64_t odd_lanes[2] = {0xAAAAAAAAAAAAAAAA >> (kRepeatWords - lanes), 0};
    Duplicate(words[done], pattern.high, odd_lanes, repeats, 1, 8);
    done += repeats * lanes;
  }
  ResetMask();
}

template <class T>
__aicore__ inline Pattern repeated(T element) {
  uint64_t bits = element;
  for (uint32_t width = 8 * sizeof(T); width < 64; width *= 2) bits |= bits << width;
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

// The scalar unit reads the values.
template <class T>
__aicore__ inline void spread(const Job& job, const LocalTensor<T>& to, const Room& out,
                              const LocalTensor<T>& from, const Sizes& counts) {
  const Placement placed(job, job.first_box, input_room(job, job.first_box));
  const AxisSet rows = all_axes(job) & ~1U;
  const int64_t origin = placed.origin(counts, rows);
  order<HardEvent::MTE2_S>();
  for (Walk row(counts, rows); !row.is_over(); row.advance()) {
    fill(to[row.offset(out.pitches)], repeated(from.GetValue(origin + row.offset(placed.pitches))),
         counts.of[0]);
  }
  order<HardEvent::S_V>();
}

}  // namespace tiletune::copying
