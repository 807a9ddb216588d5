// Vector work on strips of floats that lie at even distances, such as one column of a tile.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"

namespace tiletune::windows {

using namespace asc;

enum class Step { kFill, kScale, kShift, kAdd, kAddScaled, kMax };

// All but the count are multiples of a block.
struct Strips {
  uint32_t count;
  uint32_t lanes;
  uint32_t to_pitch = 0;
  uint32_t from_pitch = 0;
};

// At most one repeat of each strip.
__aicore__ inline void issue_step(Step step, const Floats& to, const Floats& from, float number,
                                  Strips s) {
  const uint64_t mask = s.lanes;
  const auto repeats = static_cast<uint8_t>(s.count);
  const auto to_stride = static_cast<uint8_t>(s.to_pitch / kBlockFloats);
  const auto from_stride = static_cast<uint8_t>(s.from_pitch / kBlockFloats);
  const UnaryRepeatParams unary(1, 1, to_stride, from_stride);
  const BinaryRepeatParams binary(1, 1, 1, to_stride, from_stride, to_stride);
  switch (step) {
    case Step::kFill:
      return Duplicate(to, number, mask, repeats, 1, to_stride);
    case Step::kScale:
      return Muls(to, from, number, mask, repeats, unary);
    case Step::kShift:
      return Adds(to, from, number, mask, repeats, unary);
    case Step::kAdd:
      return Add(to, from, to, mask, repeats, binary);
    case Step::kAddScaled:
      return Axpy(to, from, number, mask, repeats, unary);
    case Step::kMax:
      return Max(to, from, to, mask, repeats, binary);
  }
}

__aicore__ inline void apply(Step step, const Floats& to, const Floats& from, float number,
                             Strips s) {
  constexpr uint32_t kMostPitch = kMostRepeatStride * kBlockFloats;
  if (s.lanes == s.to_pitch && s.lanes == s.from_pitch) s = {1, s.count * s.lanes};
  if (DivCeil(s.lanes, kRepeatFloats) <= s.count && s.to_pitch <= kMostPitch &&
      s.from_pitch <= kMostPitch) {
    for (uint32_t lane = 0; lane < s.lanes; lane += kRepeatFloats) {
      for (uint32_t strip = 0; strip < s.count; strip += kMostRepeats) {
        issue_step(step, to[strip * s.to_pitch + lane], from[strip * s.from_pitch + lane], number,
                   {least(kMostRepeats, s.count - strip), least(kRepeatFloats, s.lanes - lane),
                    s.to_pitch, s.from_pitch});
      }
    }
    return;
  }
  for (uint32_t strip = 0; strip < s.count; ++strip) {
    for (uint32_t lane = 0; lane < s.lanes;) {
      const uint32_t each = least(kRepeatFloats, s.lanes - lane);
      const uint32_t repeats = least(kMostRepeats, (s.lanes - lane) / each);
      issue_step(step, to[strip * s.to_pitch + lane], from[strip * s.from_pitch + lane], number,
                 {repeats, each, kRepeatFloats, kRepeatFloats});
      lane += repeats * each;
    }
  }
}

}  // namespace tiletune::windows
