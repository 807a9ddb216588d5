// What the errors of a norm's results are measured against. Each scale follows the size of the
// data, and adds a share of the terms that may cancel in the result.
#pragma once

#include <algorithm>
#include <cmath>

namespace tiletune {

struct NormScales {
  static constexpr double kShareOfTerms = 1.0 / 3;

  double mean;
  double variance;
  double rstd;

  // How large the terms are that meet in a normalised element. A constant row has no spread, but
  // its mean is still rounded.
  [[nodiscard]] double normalised_size() const {
    return std::min(1.0, std::sqrt(mean * mean + variance) * rstd);
  }
  static double of_y(double y, double normalised_size, double gamma, double beta) {
    return std::abs(y) + kShareOfTerms * (normalised_size * std::abs(gamma) + std::abs(beta));
  }
  [[nodiscard]] double of_mean() const {
    return std::abs(mean) + kShareOfTerms * std::sqrt(variance);
  }
  [[nodiscard]] double of_variance() const { return variance + 0x1p-23 * mean * mean; }
};

}  // namespace tiletune
