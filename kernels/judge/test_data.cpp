#include "kernels/judge/test_data.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tiletune {
namespace {

constexpr std::int64_t kStretch = 64;

constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  std::uint64_t bits = (a * 0x9e3779b97f4a7c15 + b + 1) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 31) * 0x94d049bb133111eb;
  return bits ^ bits >> 29;
}

// From -1 to 1.
constexpr float signed_fraction(std::uint64_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 32)) * 0x1p-31F;
}

float hard_offset(DType dtype) {
  if (dtype == DType::kF32) return 1000;
  return dtype == DType::kF16 ? 100 : 10;
}

// A stretch takes a run of these, which is far cheaper than a hash for each element. Signs
// alternate, so that even a unit of two elements has a spread near its scale.
constexpr std::size_t kWobbleStarts = 1024;
constexpr auto kWobbles = [] {
  std::array<float, 2 * kWobbleStarts + kStretch> wobbles{};
  for (std::size_t i = 0; i < wobbles.size(); ++i)
    wobbles[i] = (i % 2 == 0 ? 1.0F : -1.0F) * (1 + 0.25F * signed_fraction(mix(2, i)));
  return wobbles;
}();

void fill_stretch(const UnitData& data, std::int64_t unit, std::int64_t at,
                  std::span<float> values) {
  const std::uint64_t seed = mix(0, unit);
  const std::uint64_t stretch_seed = mix(seed, at / kStretch);
  const bool is_hard = data.kind == DataKind::kHard;
  const bool is_small = is_hard && unit % 8 == 7;
  const float unit_scale = (is_small ? 0x1p-7F : 1) * (1.5F + signed_fraction(mix(seed, -2)));
  const float lean = signed_fraction(seed);
  const float offset = (is_hard && !is_small ? std::copysign(hard_offset(data.dtype), lean) : 0) +
                       2 * lean + 0.3F * signed_fraction(mix(stretch_seed, 0)) +
                       0.5F * signed_fraction(mix(~seed, at >> 10)) +
                       0.5F * signed_fraction(mix(seed + 1, at >> 14));
  const float scale = 1.1F + 0.2F * signed_fraction(stretch_seed);
  const float* wobble = &kWobbles[2 * (stretch_seed % kWobbleStarts) + at % kStretch];
  for (float& value : values) value = unit_scale * (offset + scale * *wobble++);
}

void add_special_values(const UnitData& data, std::int64_t unit, std::int64_t at,
                        std::span<float> values) {
  const std::int64_t odd_one = static_cast<std::int64_t>(mix(1, unit) % data.unit_elements) - at;
  const bool holds_it = odd_one >= 0 && odd_one < std::ssize(values);
  if (unit % 8 == 1) std::ranges::fill(values, 1.5F);
  if (unit % 8 == 3 && holds_it) values[odd_one] = NAN;
  if (unit % 8 == 5 && holds_it) values[odd_one] = HUGE_VALF;
}

}  // namespace

void UnitData::fill(std::int64_t first, std::span<float> values) const {
  std::int64_t unit = first / unit_elements;
  std::int64_t at = first % unit_elements;
  while (!values.empty()) {
    const std::int64_t count =
        std::min({std::ssize(values), kStretch - at % kStretch, unit_elements - at});
    fill_stretch(*this, unit, at, values.first(count));
    if (kind == DataKind::kHard && unit % 2 == 1)
      add_special_values(*this, unit, at, values.first(count));
    values = values.subspan(count);
    at += count;
    if (at == unit_elements) {
      ++unit;
      at = 0;
    }
  }
}

std::uint64_t scrambled(std::uint64_t seed, std::uint64_t index) { return mix(seed, index); }

float noise(std::uint64_t seed, std::uint64_t index) { return signed_fraction(mix(seed, index)); }

void fill_noise(std::uint64_t seed, std::int64_t first, float scale, std::span<float> values) {
  for (float& value : values) value = scale * signed_fraction(mix(seed, first++));
}

void fill_coefficients(std::uint64_t seed, std::int64_t first, std::span<float> values) {
  for (float& value : values) {
    const float fraction = signed_fraction(mix(seed, first++));
    value = fraction + std::copysign(0.5F, fraction);
  }
}

}  // namespace tiletune
