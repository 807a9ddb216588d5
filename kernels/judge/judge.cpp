#include "kernels/judge/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include "kernels/judge/element_codec.h"

namespace tiletune {

Judge::Judge(const TensorSpec& tensor, Tolerance tolerance, bool saturate)
    : tensor_(tensor),
      tolerance_(tolerance),
      largest_(tensor.dtype == DType::kF16    ? 65504
               : tensor.dtype == DType::kBf16 ? 0x1.fep127
                                              : FLT_MAX),
      saturates_(saturate && (tensor.dtype == DType::kF16 || tensor.dtype == DType::kBf16)) {}

double Judge::error_of(double got, double expected, double scale) const {
  constexpr double kWrong = FLT_MAX;
  if (scale == kAnyValue) return 0;
  const bool is_same = got == expected ? got != 0 : std::isnan(got) && std::isnan(expected);
  if (tolerance_.limit == 0 && is_same) return 0;  // a copy does not saturate
  if (!(std::abs(expected) <= largest_ * (1 + 2 * tolerance_.limit))) {
    const double infinity = saturates_ ? largest_ : HUGE_VAL;
    const bool as_nan = saturates_ ? got == 0 : std::isnan(got);
    if (!tolerance_.exact_specials) return as_nan || std::abs(got) == infinity ? 0 : kWrong;
    return (std::isnan(expected) ? as_nan : got == std::copysign(infinity, expected)) ? 0 : kWrong;
  }
  if (tolerance_.exact_zeros && expected == 0 &&
      (got != 0 || std::signbit(got) != std::signbit(expected))) {
    return kWrong;
  }
  // Right at the limit of the type, either side of it will do.
  const double gap =
      std::abs(std::clamp(got, -largest_, largest_) - std::clamp(expected, -largest_, largest_));
  return gap == 0 ? 0 : gap / scale < kWrong ? gap / scale : kWrong;
}

void Judge::compare(std::int64_t first, std::span<const float> got, const double* expected,
                    const double* scales, Finding& finding) const {
  const bool integers = travels_as_bits(tensor_.dtype);
  double unremarkable = std::min(finding.max_error, tolerance_.limit);
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double value =
        integers ? std::bit_cast<std::int32_t>(got[i]) : static_cast<double>(got[i]);
    const double gap = std::abs(value - expected[i]);
    if (gap < unremarkable * scales[i] && value != 0 && expected[i] != 0) continue;
    if (scales[i] == kNotJudged) {
      finding.leaves_some_out = true;
      continue;
    }
    const double error = error_of(value, expected[i], scales[i]);
    finding.max_error = std::max(finding.max_error, error);
    unremarkable = std::min(finding.max_error, tolerance_.limit);
    if (error > tolerance_.limit && finding.mismatch.empty()) {
      const int digits = integers ? 10 : 7;
      finding.mismatch =
          fmt::format("{}[{}] is {:.{}g}, not {:.{}g} (tolerance {:.3g})", tensor_.name, first + i,
                      value, digits, expected[i], digits, tolerance_.limit);
    }
  }
}

}  // namespace tiletune
