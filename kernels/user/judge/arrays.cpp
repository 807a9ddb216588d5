#include "kernels/user/judge/arrays.h"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <utility>

#include "kernels/emulator/values/numbers.h"
#include "kernels/judge/element_codec.h"
#include "kernels/user/launch/argument_memory.h"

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

double tolerance_of(const Argument& argument) {
  const DType type = argument.dtype;
  return argument.tolerance.value_or(
      is_float(type) ? usual_tolerance(std::min(type, DType::kF32), DataKind::kPlain).limit : 0);
}

struct MoveWeight {
  double factor;
  double most;
};

void note_moves(const Argument& argument, std::span<const std::byte> from,
                std::span<const std::byte> to, MoveWeight weight, Slack& slack) {
  slack.resize(element_count(argument.shape));
  for (std::int64_t i = 0; i < std::ssize(slack); ++i) {
    const double move =
        std::abs(element_of(argument.dtype, to, i) - element_of(argument.dtype, from, i));
    if (std::isfinite(move))
      slack[i] =
          std::max(slack[i], static_cast<float>(std::min(weight.factor * move, weight.most)));
  }
}

}  // namespace

Spec with_seeded_inputs(Spec spec) {
  for (std::uint64_t which = 0; Argument & argument : spec.arguments) {
    if (argument.is_read() && argument.initial.empty() && spec.effort.has_values)
      seed(argument, which);
    blank_padding(argument, argument.expected);
    ++which;
  }
  return spec;
}

void blank_padding(const Argument& argument, std::span<std::byte> bytes) {
  if (argument.padding == 0) return;
  const std::int64_t row_bytes = argument.shape.back() * size_bytes(argument.dtype);
  const std::int64_t padding_bytes = argument.padding * size_bytes(argument.dtype);
  for (std::int64_t end = row_bytes; end <= std::ssize(bytes); end += row_bytes)
    std::ranges::fill(bytes.first(end).last(padding_bytes), std::byte{0});
}

void note_nudged(const Argument& argument, std::span<const std::byte> plain,
                 std::span<const std::byte> nudged, Slack& slack) {
  constexpr double kRoundingOfTerms = 0x1p-21;  // eight times that of one f32 operation
  note_moves(argument, plain, nudged, {kRoundingOfTerms / kNudge, FLT_MAX}, slack);
}

void note_jittered(const Argument& argument, std::span<const std::byte> plain,
                   std::span<const std::byte> jittered, Slack& slack) {
  double largest = 0;
  const std::span<const std::byte> right = argument.expected.empty() ? plain : argument.expected;
  for (std::int64_t i = 0, count = element_count(argument.shape); i < count; ++i) {
    const double size = std::abs(element_of(argument.dtype, right, i));
    if (size < FLT_MAX) largest = std::max(largest, size);
  }
  note_moves(argument, plain, jittered, {2, tolerance_of(argument) * largest}, slack);
}

Finding compare(const Argument& argument, std::span<const std::byte> got,
                std::span<const std::byte> expected, const Slack& slack) {
  const DType type = argument.dtype;
  Finding finding;
  if (std::memcmp(got.data(), expected.data(), got.size()) == 0) return finding;
  const double limit = tolerance_of(argument);
  Neighbours neighbours(argument, type, expected);
  // A few random runs can all miss one element by chance.
  Neighbours neighbours_slack(argument, DType::kF32, std::as_bytes(std::span(slack)));
  const auto scale_of = [&](std::int64_t index, double size) {
    if (!is_float(type)) return 1 + size;
    double rounding = type == DType::kF64 ? DBL_MIN : unit_in_last_place(type, 0);
    if (!slack.empty())
      rounding += std::max<double>(slack[index], neighbours_slack.typical_size(index));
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

bool is_near_miss(const Argument& argument, const Finding& finding) {
  return !finding.mismatch.empty() && finding.max_error < 4 * tolerance_of(argument);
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
