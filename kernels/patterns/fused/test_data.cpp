#include <algorithm>

#include "kernels/judge/element_codec.h"
#include "kernels/patterns/fused/reference.h"

namespace tiletune::fused {
namespace {

constexpr std::int64_t kStretch = 32;

struct InputData {
  Data range;
  DType dtype;
  bool is_hard;
  std::int64_t special_period;  // 0: none
  std::int64_t elements;
  std::int64_t group_elements;

  // The same places of all inputs are, but never the ends.
  [[nodiscard]] bool is_level(std::int64_t at) const {
    constexpr std::int64_t kEndElements = 1 << 16;
    return elements > kFullyJudgedElements && at >= kEndElements &&
           round_up(at + 1, kLevelElements) + kEndElements <= elements &&
           scrambled(0, at / kLevelElements) % 8 != 0;
  }

  // Each stretch has its own spread and offset, so that no row is like another.
  void fill_stretch(std::uint64_t seed, std::int64_t first, std::span<float> values) const {
    const auto stretch = static_cast<std::uint64_t>(first / kStretch);
    const float middle = (range.low + range.high) / 2, reach = (range.high - range.low) / 2;
    const float lean = 0.15F * noise(~seed, stretch) + 0.15F * noise(seed + 99, stretch >> 7);
    fill_noise(seed, first, reach * (0.5F + 0.2F * noise(seed + 77, stretch >> 2)), values);
    const std::array kFactors{1.0F, range.hard_factor, 0x1p-10F, std::sqrt(range.hard_factor)};
    const float factor = is_hard && range.hard_factor != 1
                             ? kFactors[scrambled(seed, ~stretch) % kFactors.size()]
                             : 1;
    for (float& value : values) value = factor * (value + middle + reach * lean);
    // Some stretches are coarse, so that comparisons meet equal numbers.
    if (stretch % 8 == 1 && reach >= 2 && range.hard_factor != 1) {
      for (float& value : values) value = std::round(value);
    }
  }

  void fill_integers(std::uint64_t seed, std::int64_t first, std::span<float> values) const {
    const double factor = is_hard ? range.hard_factor * range.hard_factor : 1;
    const bool is_byte = size_bytes(dtype) == 1;
    const double low = std::max<double>(std::ceil(range.low * factor), dtype == DType::kI8 ? -128
                                                                       : is_byte           ? 0
                                                                                 : INT32_MIN);
    const double high = std::min<double>(range.high * factor, dtype == DType::kBool ? 1
                                                              : dtype == DType::kI8 ? 127
                                                              : is_byte             ? 255
                                                                                    : INT32_MAX);
    const auto choices = static_cast<std::uint64_t>(std::max(high - low, 0.0)) + 1;
    for (float& value : values)
      value =
          travelling(dtype, low + static_cast<double>((scrambled(seed, first++) >> 8) % choices));
  }

  void fill(std::uint64_t seed, std::int64_t first, std::span<float> values) const {
    constexpr std::array kSpecial{HUGE_VALF, -HUGE_VALF, NAN, -0.0F, 0.0F, 6e-8F};
    if (!is_float(dtype)) return fill_integers(seed, first, values);
    const std::int64_t end = first + std::ssize(values);
    for (std::int64_t at = first, stop = 0; at < end; at = stop) {
      const bool is_flat = is_level(at);
      stop = std::min(end, round_up(at + 1, is_flat ? kLevelElements : kStretch));
      const std::span<float> part = values.subspan(at - first, stop - at);
      fill_stretch(seed, is_flat ? round_down(at, kLevelElements) : at,
                   is_flat ? part.first(1) : part);
      if (is_flat) std::ranges::fill(part, part[0]);
    }
    if (special_period == 0) return;
    for (std::int64_t at = round_up(first + 1, special_period) - 1; at < end; at += special_period)
      if (!is_level(at)) values[at - first] = kSpecial[scrambled(seed, at) % kSpecial.size()];
  }

  void thin_out(std::uint64_t seed, std::int64_t first, std::span<float> values) const {
    if (!range.mostly) return;
    for (float& value : values) {
      if (scrambled(~seed, first++) % group_elements != 0) value = travelling(dtype, *range.mostly);
    }
  }
};

}  // namespace

Generator make_generator(const Plan& plan, DataKind kind) {
  // A special value spoils its whole group, so most groups get none.
  std::int64_t group_elements = 1;
  for (const std::int64_t axis : plan.axes) group_elements *= plan.whole[axis];
  std::vector<InputData> inputs;
  for (const Tensor& input : plan.recipe.inputs) {
    const TensorType& type = plan.tensors[inputs.size()];
    const bool is_hard = kind == DataKind::kHard;
    const bool has_specials = is_hard && input.data.hard_factor != 1 && input.role <= kWhole;
    inputs.push_back({input.holds_bits ? Data{0, 255, 1} : input.data, type.dtype, is_hard,
                      has_specials ? std::max<std::int64_t>(61, 7 * group_elements + 1) : 0,
                      element_count(type.shape), group_elements});
  }
  return [inputs](std::size_t tensor, std::int64_t first, std::span<float> values) {
    inputs[tensor].fill(tensor, first, values);
    inputs[tensor].thin_out(tensor, first, values);
  };
}

}  // namespace tiletune::fused
