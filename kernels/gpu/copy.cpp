#include "kernels/gpu/copy.h"

#include <cmath>

#include "kernels/emulator/values/numbers.h"
#include "kernels/judge/test_data.h"

namespace tiletune::gpu {
namespace {

emu::Number number_of(DType type, std::uint64_t bits) {
  return emu::load_number(type, reinterpret_cast<const std::byte*>(&bits));
}

std::uint64_t bits_of(DType type, emu::Number value) {
  std::uint64_t bits = 0;
  emu::store_number(type, value, {}, reinterpret_cast<std::byte*>(&bits));
  return bits;
}

}  // namespace

std::uint64_t Copy::converted(std::uint64_t bits, int source) const {
  if (is_raw) return bits;
  const emu::Number value = number_of(conversion.from, bits);
  const float scale = conversion.scales[source];
  return bits_of(conversion.to, conversion.from == DType::kF64 ? static_cast<double>(value) * scale
                                                               : static_cast<float>(value) * scale);
}

std::uint64_t Copy::test_bits(Origin origin, bool hard) const {
  constexpr auto kEdges =
      std::to_array<double>({16777217, 0.5, 1.5, -2.5, -0.0, 127.5, 255.5, -128.5, 464, 65520, 3e9,
                             -1e30, 3e-6, HUGE_VAL, NAN});
  const DType type = conversion.from;
  const std::uint64_t random = scrambled(origin.source, origin.at);
  if (hard && origin.at % 2 == 0) return bits_of(type, kEdges[origin.at / 2 % kEdges.size()]);
  // Plain integers are those that a float holds.
  const int bits = type == DType::kI32 && !hard ? 24 : 8 * size_bytes(type);
  if (is_raw || bits == 8 || !is_float(type)) return random >> (64 - bits);
  return bits_of(type,
                 300 * double{noise(origin.source, origin.at)} * noise(~origin.source, origin.at));
}

bool Copy::agree(std::uint64_t got, std::uint64_t expected) const {
  return got == expected || (is_float(conversion.to) && std::isnan(number_of(conversion.to, got)) &&
                             std::isnan(number_of(conversion.to, expected)));
}

}  // namespace tiletune::gpu
