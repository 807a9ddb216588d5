#include "kernels/emulator/values/reduction_values.h"

#include <cmath>

#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"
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
  if (instruction.kind == Reduction::Kind::kSum && width > 1) {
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

void Reducer::add_repeats() {
  for (std::int64_t apart = lanes_.per_repeat; apart < size_; apart *= 2) {
    for (std::int64_t first = 0; first + apart < size_; first += 2 * apart) {
      for (std::int64_t at = first; at < first + lanes_.per_repeat; ++at)
        values_[at] = add(values_[at], values_[at + apart]);
    }
  }
  size_ = lanes_.per_repeat;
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

void reduce_integers(CoreState& core, const Reduction& instruction, const Lanes& lanes,
                     Range repeats, std::int64_t address) {
  const Reduction& in = instruction;
  const int lane_bytes = size_bytes(in.type);
  const Strided src(in.src, lane_bytes);
  const Number sign = in.kind == Reduction::Kind::kMin ? -1 : 1;
  std::uint64_t sum = 0;
  std::optional<Number> best;
  std::uint64_t index = 0;
  PackedRepeat packed{};
  for (std::int64_t repeat = repeats.begin; repeat < repeats.end; ++repeat) {
    pack(core.ub, src, lanes, repeat, packed.data());
    for_each_lane(lanes.of(repeat), [&](std::int64_t lane) {
      const Number value = load_number(in.type, &packed[lane * lane_bytes]);
      sum += value < 0 ? -static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
      if (best && sign * value <= sign * *best) return;
      best = value;
      index = (src.repeat_address(repeat) - src.repeat_address(repeats.begin)) / lane_bytes + lane;
    });
  }
  std::byte* to = core.ub.at(address);
  if (in.kind == Reduction::Kind::kSum) {
    std::memcpy(to, &sum, std::max(lane_bytes, 4));
    return;
  }
  if (in.order != SlotOrder::kOnlyIndex)
    store_number(in.type, best.value_or(0), {},
                 to + (in.order == SlotOrder::kIndexValue ? lane_bytes : 0));
  if (in.order != SlotOrder::kOnlyValue) {
    std::memcpy(to + (in.order == SlotOrder::kValueIndex ? lane_bytes : 0), &index,
                in.order == SlotOrder::kOnlyIndex ? 4 : lane_bytes);
  }
}

}  // namespace tiletune::emu
