#include "kernels/emulator/values/reduction_values.h"

#include <cmath>

#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/packed_repeat.h"

namespace tiletune::emu {
namespace {

template <class T>
T* with_room(std::vector<T>& storage, std::size_t count) {
  storage.resize(std::max(storage.size(), count + kTreeSlackBytes / sizeof(T)));
  return storage.data();
}

// The source's repeats end to end, with zeros for the lanes that are off.
const std::byte* packed_source(CoreState& core, const Reduction& in, const Lanes& lanes) {
  const Strided src(in.src, size_bytes(in.type));
  const std::int64_t whole = src.is_dense(lanes) ? lanes.prefix / lanes.per_repeat : 0;
  if (whole == lanes.repeats) return core.ub.at(src.address);
  std::byte* packed = with_room(core.reduction_source, lanes.repeats * kRepeatBytes);
  std::copy_n(core.ub.at(src.address), whole * kRepeatBytes, packed);
  std::fill(packed + whole * kRepeatBytes, packed + lanes.repeats * kRepeatBytes, std::byte{0});
  for (std::int64_t repeat = whole; repeat < lanes.repeats; ++repeat)
    pack(core.ub, src, lanes, repeat, packed + repeat * kRepeatBytes);
  return packed;
}

}  // namespace

Reducer::Reducer(CoreState& core, const Reduction& instruction, const Lanes& lanes, int width)
    : core_(core),
      instruction_(instruction),
      lanes_(lanes),
      size_(lanes.repeats * lanes.per_repeat),
      values_(with_room(core.reduction_values, size_)) {
  const DType type = instruction.type;
  const std::byte* source = packed_source(core, instruction, lanes);
  if (instruction.kind == Reduction::Kind::kSum) {
    sum_neighbours({type, core.saturation, width}, type, source, values_, size_);
    size_ /= width;
  } else if (type == DType::kF32) {
    std::memcpy(values_, source, size_ * sizeof(float));
  } else {
    widen_lanes(type, source, values_, size_);
  }
}

void Reducer::fold(int width) {
  const std::int64_t padded = round_up(size_, width);
  std::fill(values_ + size_, values_ + padded, 0.0F);
  sum_neighbours({instruction_.type, core_.saturation, width}, DType::kF32, values_, values_,
                 padded);
  size_ = padded / width;
}

float Reducer::add(float a, float b) const {
  return sum_in_order(instruction_.type, core_.saturation, std::array{a, b});
}

float Reducer::running_sum() const {
  return sum_in_order(instruction_.type, core_.saturation, {values_, values_ + size_});
}

float Reducer::take_last() { return values_[--size_]; }

Reducer::Extreme Reducer::extreme(Range range) const {
  const float sign = instruction_.kind == Reduction::Kind::kMax ? 1 : -1;
  const int shift = std::countr_zero(static_cast<unsigned>(lanes_.per_repeat));
  const bool all_on =
      range.end <= lanes_.prefix ||
      (lanes_.last == lowest_lanes(lanes_.per_repeat) && lanes_.body == lanes_.last);
  std::int64_t best = -1;
  float top = 0;
  for (std::int64_t at = range.begin; at < range.end && !std::isnan(top); ++at) {
    if (!all_on && (lanes_.of(at >> shift) >> (at & (lanes_.per_repeat - 1)) & 1) == 0) continue;
    const bool wins = best < 0 || !(sign * values_[at] <= top);
    best = wins ? at : best;
    top = wins ? sign * values_[at] : top;
  }
  if (best < 0) return {-sign * HUGE_VALF, 0};  // see Features::fills_empty_blocks
  return {values_[best], static_cast<std::uint32_t>(best - range.begin)};
}

bool Reducer::beats(float later, float earlier) const {
  const bool is_max = instruction_.kind == Reduction::Kind::kMax;
  return !std::isnan(earlier) && !(is_max ? later <= earlier : later >= earlier);
}

void Reducer::store(float value, std::int64_t address) const {
  if (instruction_.type == DType::kF32) {
    std::memcpy(core_.ub.at(address), &value, sizeof value);
  } else {
    const std::uint16_t half = HalfFormat::encode(value);
    std::memcpy(core_.ub.at(address), &half, sizeof half);
  }
}

}  // namespace tiletune::emu
