#include "kernels/ops/library/softmax/definitions.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace tiletune::call {
namespace {

// Of the parts of a row that came before.
struct Earlier {
  double sum = 0;
  double most = -HUGE_VAL;
};

Earlier earlier_parts(const Line& line) {
  return line.is_set("update") ? Earlier{line.in[1][0], line.in[2][0]} : Earlier{};
}

// A row's exponentials, relative to the maximum so far. That is NaN if any element is.
struct Powers {
  explicit Powers(const std::vector<double>& x, Earlier earlier = {}) : most(earlier.most) {
    for (const double value : x) most = value > most || std::isnan(value) ? value : most;
    factor = earlier.sum == 0 && std::isinf(earlier.most) ? 0 : std::exp(earlier.most - most);
    sum = factor * earlier.sum;
    for (const double value : x) sum += each.emplace_back(std::exp(value - most));
  }

  void write_to(Line& line) const {
    std::ranges::copy(each, line.out[0].begin());
    line.out[1][0] = sum;
    line.out[2][0] = most;
    line.out[3][0] = factor;
  }

  double most, factor = 0, sum = 0;
  std::vector<double> each;
};

// As the manual has them: the first 512 elements count in runs of 64, and the rest in runs of 8.
std::array<double, 8> means_of_eighths(const std::vector<double>& x) {
  std::array<double, 8> means{};
  for (std::size_t i = 0; i < x.size(); ++i)
    means.at(i < 512 ? i / 64 : i / 8 % 8) += 8 * x[i] / static_cast<double>(x.size());
  return means;
}

}  // namespace

void define_log_softmax(Line& line) {
  // A sum near 1 is rounded before its logarithm is taken.
  constexpr double kTermOfSum = 0.01;
  const Powers powers(line.in[0]);
  for (std::size_t i = 0; i < line.in[0].size(); ++i) {
    line.out[0][i] = {(line.in[0][i] - powers.most) / std::log(10.0) - std::log10(powers.sum),
                      kTermOfSum};
  }
  line.out[1][0] = powers.sum;
  line.out[2][0] = powers.most;
}

void define_softmax_grad(Line& line) {
  const std::vector<double>&grad = line.in[0], &y = line.in[1];
  double sum = 0, largest = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    sum += grad[i] * y[i];
    largest = std::max({largest, std::abs(grad[i] * y[i]), std::abs(sum)});
  }
  if (line.is_set("front")) {
    line.out[0][0] = {sum, largest};
    return;
  }
  for (std::size_t i = 0; i < y.size(); ++i)
    line.out[0][i] = {(grad[i] - sum) * y[i], largest * y[i]};
}

void define_softmax_flash(Line& line) {
  const Earlier earlier = earlier_parts(line);
  Powers powers(line.in[0], earlier);
  for (double& power : powers.each) power /= powers.sum;
  if (line.is_set("update")) powers.factor *= earlier.sum / powers.sum;
  powers.write_to(line);
}

void define_softmax_flash_v2(Line& line) { Powers(line.in[0], earlier_parts(line)).write_to(line); }

void define_softmax_flash_v3(Line& line) {
  const double gain = line.number("alpha") / (1 - line.number("alpha"));
  std::vector<double> x = line.in[0];
  const std::array<double, 8> means = means_of_eighths(x);
  const double own_mean = std::reduce(means.begin(), means.end()) / 8;
  double mean = own_mean;
  Earlier earlier = earlier_parts(line);
  if (line.is_set("update")) {
    const auto parts = static_cast<double>(line.problem.attrs.integer("part"));
    mean = (own_mean + (parts - 1) * line.in[3][0]) / parts;
    earlier.most += gain * (line.in[3][0] - mean);
  }
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += gain * (means.at(8 * i / x.size()) - mean);
  const Powers powers(x, earlier);
  powers.write_to(line);
  const double largest =
      std::abs(std::ranges::max(line.in[0], {}, [](double v) { return std::abs(v); }));
  line.out[2][0].term = largest;
  line.out[4][0] = {mean, largest};
}

}  // namespace tiletune::call
