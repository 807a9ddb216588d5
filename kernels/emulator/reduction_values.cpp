#include "kernels/emulator/reduction_values.h"

#include <cmath>

#include "kernels/emulator/float_formats.h"
#include "kernels/emulator/lane_kernels.h"
#include "kernels/emulator/packed_repeat.h"

namespace tiletune::emu {
namespace {

constexpr auto kGranule = static_cast<std::int64_t>(kLaneGranule);
constexpr std::int64_t kSlackLanes = 4 * kGranule;  // folds work on whole granules

}  // namespace

Reducer::Reducer(CoreState& core, const Reduction& instruction, const Lanes& lanes)
    : core_(core),
      instruction_(instruction),
      lanes_(lanes),
      values_(core.reduction_values),
      size_(lanes.repeats * lanes.per_repeat) {
  values_.resize(std::max<std::size_t>(values_.size(), size_ + kSlackLanes));
  const Strided src(instruction.src, size_bytes(instruction.type));
  const auto take = [&](const std::byte* from, std::int64_t repeat, std::int64_t repeats) {
    float* to = &values_[repeat * lanes.per_repeat];
    if (instruction.type == DType::kF32) {
      std::memcpy(to, from, repeats * kRepeatBytes);
    } else {
      widen_lanes(DType::kF16, from, to, repeats * lanes.per_repeat);
    }
  };
  const std::int64_t whole = src.is_dense(lanes) ? lanes.prefix / lanes.per_repeat : 0;
  take(core.ub.at(src.address), 0, whole);
  for (std::int64_t repeat = whole; repeat < lanes.repeats; ++repeat) {
    PackedRepeat packed{};
    pack(core.ub, src, lanes, repeat, packed.data());
    take(packed.data(), repeat, 1);
  }
}

void Reducer::fold(int width) {
  const std::int64_t padded = round_up(size_, width);
  std::fill(values_.begin() + size_, values_.begin() + padded, 0.0F);
  for (size_ = padded; width > 1; width /= 2) {
    size_ /= 2;
    add_neighbours(values_.data(), values_.data(), round_up(size_, kGranule));
    if (instruction_.type == DType::kF32) continue;
    constexpr std::int64_t kChunkLanes = 1024;
    std::array<std::byte, 2 * kChunkLanes> halves;
    for (std::int64_t at = 0; at < size_; at += kChunkLanes) {
      const std::int64_t count = std::min(kChunkLanes, round_up(size_ - at, kGranule));
      narrow_lanes(DType::kF16, &values_[at], halves.data(), count, core_.device->saturate);
      widen_lanes(DType::kF16, halves.data(), &values_[at], count);
    }
  }
}

float Reducer::add(float a, float b) const {
  if (instruction_.type == DType::kF32) return a + b;
  constexpr float kLargest = 65504;
  const float sum = HalfFormat::decode(HalfFormat::encode(double{a} + b));
  return !core_.device->saturate ? sum : std::isnan(sum) ? 0 : std::clamp(sum, -kLargest, kLargest);
}

float Reducer::running_sum() const {
  float sum = values_[0];
  for (std::int64_t i = 1; i < size_; ++i) sum = add(sum, values_[i]);
  return sum;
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
  return {values_[best], static_cast<std::uint32_t>(best - range.begin)};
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
