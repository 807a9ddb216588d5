#include "tuner/user_arrays.h"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <cstring>

#include "kernels/emulator/numbers.h"
#include "tuner/element_codec.h"

namespace tiletune::user {
namespace {

void seed(Argument& argument, std::uint64_t which) {
  constexpr std::int64_t kChunk = 4096;
  const DType type = argument.dtype;
  // Not centred on zero, or a sum could lose elements unnoticed.
  const auto [low, high] =
      argument.range.value_or(is_float(type) ? std::pair{-1.0, 2.0} : std::pair{0.0, 100.0});
  const auto value_at = [&, low = low,
                         span = high - low + (is_float(type) ? 0 : 1)](std::int64_t index) {
    return low + span * 0x1p-53 * static_cast<double>(scrambled(which, index) >> 11);
  };
  const std::int64_t count = element_count(argument.shape);
  argument.initial.resize(argument.bytes());
  for (std::int64_t at = 0; at < count && type > DType::kF32; ++at)
    emu::store_number(type, value_at(at), {emu::Rounding::kFloor},
                      &argument.initial[at * size_bytes(type)]);
  std::vector<float> chunk;
  for (std::int64_t at = 0; at < count && type <= DType::kF32; at += kChunk) {
    chunk.resize(std::min(kChunk, count - at));
    for (std::int64_t i = 0; i < std::ssize(chunk); ++i)
      chunk[i] = static_cast<float>(value_at(at + i));
    encode_elements(type, chunk, &argument.initial[at * size_bytes(type)]);
  }
}

}  // namespace

Spec with_seeded_inputs(Spec spec) {
  for (std::uint64_t which = 0; Argument & argument : spec.arguments) {
    if (argument.is_read() && argument.initial.empty()) seed(argument, which);
    ++which;
  }
  return spec;
}

void compare(const Argument& argument, std::span<const std::byte> got,
             std::span<const std::byte> expected, Finding& finding) {
  const DType type = argument.dtype;
  if (std::memcmp(got.data(), expected.data(), got.size()) == 0) return;
  const double limit = argument.tolerance.value_or(
      !is_float(type) ? 0 : usual_tolerance(std::min(type, DType::kF32), DataKind::kPlain).limit);
  const std::size_t step = size_bytes(type);
  for (std::size_t at = 0; at < got.size(); at += step) {
    if (std::memcmp(&got[at], &expected[at], step) == 0) continue;
    const emu::Number value = emu::load_number(type, &got[at]);
    const emu::Number wanted = emu::load_number(type, &expected[at]);
    if (std::isnan(value) && std::isnan(wanted)) continue;
    const auto gap = static_cast<double>(std::abs(value - wanted) / (1 + std::abs(wanted)));
    const double error = gap < FLT_MAX ? gap : FLT_MAX;
    finding.max_error = std::max(finding.max_error, error);
    if (error <= limit || !finding.mismatch.empty()) continue;
    finding.mismatch =
        fmt::format("{}[{}] is {:.{}g}, not {:.{}g} (tolerance {:.3g})", argument.name, at / step,
                    value, is_float(type) ? 7 : 20, wanted, is_float(type) ? 7 : 20, limit);
  }
}

bool is_mostly_not_finite(const Argument& argument, std::span<const std::byte> bytes) {
  constexpr std::int64_t kSamples = 1001;
  const std::int64_t count = element_count(argument.shape);
  std::int64_t lost = 0;
  for (std::int64_t i = 0; i < kSamples; ++i)
    lost += std::isfinite(emu::load_number(
                argument.dtype, &bytes[i * count / kSamples * size_bytes(argument.dtype)]))
                ? 0
                : 1;
  return 2 * lost > kSamples;
}

}  // namespace tiletune::user
