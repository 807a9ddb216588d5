#include "tuner/user_arrays.h"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <utility>

#include "kernels/emulator/numbers.h"
#include "kernels/user/argument_memory.h"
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
    give_up_if_late(Purpose::kProof);
    chunk.resize(std::min(kChunk, count - at));
    for (std::int64_t i = 0; i < std::ssize(chunk); ++i)
      chunk[i] = static_cast<float>(value_at(at + i));
    encode_elements(type, chunk, &argument.initial[at * size_bytes(type)]);
  }
}

double element_of(DType type, std::span<const std::byte> bytes, std::int64_t index) {
  if (index % 4096 == 0) give_up_if_late(Purpose::kProof);
  return static_cast<double>(emu::load_number(type, &bytes[index * size_bytes(type)]));
}

// A result that happens to lie near zero is as uncertain as those around it. Rows often differ in
// size, so the neighbours come from the same row unless that is very short.
class Neighbours {
 public:
  Neighbours(const Argument& argument, DType type, std::span<const std::byte> values)
      : type_(type), values_(values), row_(element_count(argument.shape)) {
    if (!argument.shape.empty() && argument.shape.back() >= kWindow / 2)
      row_ = argument.shape.back();
  }

  // The median leaves out zeros and outliers, which say nothing of the others.
  double typical_size(std::int64_t index) {
    const std::int64_t column = index % row_;
    const std::int64_t first =
        index - column + std::min(round_down(column, kWindow), std::max(row_ - kWindow, i64(0)));
    if (std::exchange(first_, first) == first) return typical_;
    sizes_.clear();
    for (std::int64_t i = first; i < first + std::min(kWindow, row_); ++i) {
      const double size = std::abs(element_of(type_, values_, i));
      if (size != 0 && std::isfinite(size)) sizes_.push_back(size);
    }
    if (sizes_.empty()) return typical_ = 0;
    const auto middle = sizes_.begin() + (std::ssize(sizes_) - 1) / 2;
    std::ranges::nth_element(sizes_, middle);
    return typical_ = *middle;
  }

 private:
  static constexpr std::int64_t kWindow = 32;

  DType type_;
  std::span<const std::byte> values_;
  std::int64_t row_;
  std::int64_t first_ = -1;
  double typical_ = 0;
  std::vector<double> sizes_;
};

}  // namespace

Spec with_seeded_inputs(Spec spec) {
  for (std::uint64_t which = 0; Argument & argument : spec.arguments) {
    if (argument.is_read() && argument.initial.empty()) seed(argument, which);
    ++which;
  }
  return spec;
}

void note_nudged(const Argument& argument, std::span<const std::byte> plain,
                 std::span<const std::byte> nudged, Leverage& leverage) {
  leverage.resize(element_count(argument.shape));
  for (std::int64_t i = 0; i < std::ssize(leverage); ++i) {
    const double move =
        std::abs(element_of(argument.dtype, nudged, i) - element_of(argument.dtype, plain, i));
    if (move / kNudge < FLT_MAX)
      leverage[i] = std::max(leverage[i], static_cast<float>(move / kNudge));
  }
}

Finding compare(const Argument& argument, std::span<const std::byte> got,
                std::span<const std::byte> expected, const Leverage& leverage) {
  constexpr double kRoundingOfTerms = 0x1p-21;  // eight times that of one f32 operation
  const DType type = argument.dtype;
  Finding finding;
  if (std::memcmp(got.data(), expected.data(), got.size()) == 0) return finding;
  const DType precision = std::min(type, DType::kF32);
  const double limit = argument.tolerance.value_or(
      is_float(type) ? usual_tolerance(precision, DataKind::kPlain).limit : 0);
  Neighbours neighbours(argument, type, expected);
  // A few nudges can all miss one element by chance.
  Neighbours neighbours_leverage(argument, DType::kF32, std::as_bytes(std::span(leverage)));
  const auto scale_of = [&](std::int64_t index, double size) {
    if (!is_float(type)) return 1 + size;
    double rounding = type == DType::kF64 ? DBL_MIN : unit_in_last_place(precision, 0);
    if (!leverage.empty())
      rounding += kRoundingOfTerms *
                  std::max<double>(leverage[index], neighbours_leverage.typical_size(index));
    return size + neighbours.typical_size(index) + (limit == 0 ? 0 : rounding / limit);
  };
  const std::int64_t step = size_bytes(type);
  for (std::int64_t at = 0; at < std::ssize(got); at += step) {
    if (std::memcmp(&got[at], &expected[at], step) == 0) continue;
    const emu::Number value = emu::load_number(type, &got[at]);
    const emu::Number wanted = emu::load_number(type, &expected[at]);
    if (value == wanted || (std::isnan(value) && std::isnan(wanted))) continue;
    const auto gap = static_cast<double>(
        std::abs(value - wanted) / scale_of(at / step, static_cast<double>(std::abs(wanted))));
    const double error = gap < FLT_MAX ? gap : FLT_MAX;
    finding.max_error = std::max(finding.max_error, error);
    if (error <= limit || !finding.mismatch.empty()) continue;
    finding.mismatch =
        fmt::format("{}[{}] is {:.{}g}, not {:.{}g} (tolerance {:.3g})", argument.name, at / step,
                    value, is_float(type) ? 7 : 20, wanted, is_float(type) ? 7 : 20, limit);
  }
  return finding;
}

NotFinite count_not_finite(const Argument& argument, std::span<const std::byte> bytes) {
  NotFinite count;
  const std::int64_t elements = is_float(argument.dtype) ? element_count(argument.shape) : 0;
  for (std::int64_t i = 0; i < elements; ++i) {
    const double value = element_of(argument.dtype, bytes, i);
    count.nans += std::isnan(value) ? 1 : 0;
    count.infinities += std::isinf(value) ? 1 : 0;
  }
  return count;
}

}  // namespace tiletune::user
