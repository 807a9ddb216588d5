#include "kernels/judge/element_codec.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune {

using emu::kLaneGranule;

void encode_elements(DType type, std::span<const float> from, std::byte* to) {
  if (size_bytes(type) == 4) {
    std::memcpy(to, from.data(), from.size_bytes());
    return;
  }
  if (!is_float(type)) {
    for (const float value : from) {
      emu::store_number(type, arrived(type, value), {}, to);
      to += size_bytes(type);
    }
    return;
  }
  const std::size_t bulk = from.size() / kLaneGranule * kLaneGranule;
  emu::narrow_lanes(type, from.data(), to, bulk, false);
  std::array<float, kLaneGranule> rest{};
  std::array<std::byte, 2 * kLaneGranule> narrow{};
  std::ranges::copy(from.subspan(bulk), rest.begin());
  emu::narrow_lanes(type, rest.data(), narrow.data(), kLaneGranule, false);
  std::copy_n(narrow.begin(), 2 * (from.size() - bulk), to + 2 * bulk);
}

void decode_elements(DType type, const std::byte* from, std::span<float> to) {
  if (size_bytes(type) == 4) {
    std::memcpy(to.data(), from, to.size_bytes());
    return;
  }
  if (!is_float(type)) {
    for (float& value : to) {
      const auto number = static_cast<double>(emu::load_number(type, from));
      value = travelling(type, std::clamp<double>(number, INT32_MIN, INT32_MAX));
      from += size_bytes(type);
    }
    return;
  }
  const std::size_t bulk = to.size() / kLaneGranule * kLaneGranule;
  emu::widen_lanes(type, from, to.data(), bulk);
  std::array<std::byte, 2 * kLaneGranule> narrow{};
  std::array<float, kLaneGranule> rest{};
  std::copy_n(from + 2 * bulk, 2 * (to.size() - bulk), narrow.begin());
  emu::widen_lanes(type, narrow.data(), rest.data(), kLaneGranule);
  std::copy_n(rest.begin(), to.size() - bulk, to.subspan(bulk).begin());
}

float rounded_to(DType type, float value) {
  std::array<std::byte, sizeof value> bytes{};
  encode_elements(type, {&value, 1}, bytes.data());
  decode_elements(type, bytes.data(), {&value, 1});
  return value;
}

}  // namespace tiletune
