#include "planner/search/sampling/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tiletune {
namespace {

constexpr double kUsualRoughness = 1e-3;
constexpr double kLeastVariance = 1e-4;

double squared(double x) { return x * x; }

double dot(const std::vector<double>& a, const std::vector<double>& b, std::size_t count) {
  return std::inner_product(a.data(), a.data() + count, b.data(), 0.0);
}

}  // namespace

Surrogate::Surrogate(std::vector<double> weights)
    : usual_weights_(weights), weights_(std::move(weights)), roughness_(kUsualRoughness) {}

// Matern's kernel of order 3/2. A smoother one is too sure of itself beside a cliff.
double Surrogate::likeness(const Place& a, const Place& b) const {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    sum += squared(weights_[i] * std::min(std::abs(a[i] - b[i]), 1.0));
  const double distance = std::sqrt(3 * sum);
  return (1 + distance) * std::exp(-distance);
}

void Surrogate::whiten(std::vector<double>& values) const {
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = (values[i] - dot(factor_[i], values, i)) / factor_[i][i];
}

double Surrogate::factorize() {
  const std::size_t count = known_.size();
  factor_.resize(count);
  double misfit = 0;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<double>& row = factor_[i];
    row.resize(i);
    for (std::size_t j = 0; j < i; ++j) row[j] = likeness(known_[i].place, known_[j].place);
    whiten(row);
    row.push_back(std::sqrt(std::max(1 + roughness_ - dot(row, row, i), roughness_)));
    misfit += std::log(row[i]);
  }
  std::vector<double> ones(count, 1);
  residuals_.clear();
  for (const Known& one : known_) residuals_.push_back(one.value);
  whiten(ones);
  whiten(residuals_);
  mean_ = dot(ones, residuals_, count) / dot(ones, ones, count);
  for (std::size_t i = 0; i < count; ++i) residuals_[i] -= mean_ * ones[i];
  variance_ = dot(residuals_, residuals_, count) / static_cast<double>(count) + kLeastVariance;
  misfit += static_cast<double>(count) * std::log(variance_) / 2;

  // A few points can be explained in any way, so the usual values are preferred.
  for (std::size_t i = 0; i < weights_.size(); ++i)
    misfit += squared(std::log(weights_[i] / usual_weights_[i]));
  return misfit + squared(std::log(roughness_ / kUsualRoughness)) / 8;
}

// Each parameter takes one step at most, since the next fit goes on from here.
void Surrogate::fit(std::vector<Known> known) {
  known_ = std::move(known);
  double least = factorize();
  const auto adjust = [&](double& parameter, double step) {
    const double before = parameter;
    for (const double value : {before * step, before / step}) {
      parameter = value;
      if (const double misfit = factorize(); misfit < least) {
        least = misfit;
        return;
      }
    }
    parameter = before;
  };
  for (double& weight : weights_) adjust(weight, 1.5);
  adjust(roughness_, 3);
  factorize();
}

Surrogate::Guess Surrogate::at(const Place& place) const {
  std::vector<double> likenesses;
  likenesses.reserve(known_.size());
  for (const Known& one : known_) likenesses.push_back(likeness(place, one.place));
  whiten(likenesses);
  const double unexplained = 1 + roughness_ - dot(likenesses, likenesses, known_.size());
  return {mean_ + dot(likenesses, residuals_, known_.size()),
          std::sqrt(variance_ * std::max(unexplained, roughness_))};
}

}  // namespace tiletune
