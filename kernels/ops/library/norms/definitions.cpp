#include "kernels/ops/library/norms/definitions.h"

#include <cmath>

#include "kernels/ops/common/norm_scales.h"

namespace tiletune::call::norms {
namespace {

using Samples = std::vector<double>;

// With the sum of the terms' sizes, which bounds what rounding does to it.
template <class Term>
Expected sum_of(std::size_t count, Term term) {
  Expected sum;
  for (std::size_t i = 0; i < count; ++i) {
    sum.value += term(i);
    sum.term += std::abs(term(i));
  }
  return sum;
}

template <class Term>
Expected average_of(std::size_t count, Term term) {
  const Expected sum = sum_of(count, term);
  return {sum.value / static_cast<double>(count), sum.term / static_cast<double>(count)};
}

// f16 is worked on as f32, so what cancels on the way hardly shows in its results.
double inner_share(const Setting& setting) { return setting.dtype() == DType::kF32 ? 1 : 0x1p-7; }

NormScales moments_of(const Samples& x, double eps) {
  const double mean = average_of(x.size(), [&](std::size_t i) { return x[i]; }).value;
  const double variance =
      average_of(x.size(), [&](std::size_t i) { return std::pow(x[i] - mean, 2); }).value;
  return {mean, variance, 1 / std::sqrt(variance + eps)};
}

// y, from the gamma and beta that are the last two inputs.
void standardise(Line& line, const Samples& x, const NormScales& moments) {
  const Samples &gamma = line.in.end()[-2], &beta = line.in.back();
  const double cancelled = inner_share(line) * std::abs(moments.mean) * moments.rstd;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double y = (x[i] - moments.mean) * moments.rstd * gamma[i] + beta[i];
    line.out[0][i] = {
        y, NormScales::of_y(y, moments.normalised_size() + cancelled, gamma[i], beta[i])};
  }
}

void standardise_with_variance(Line& line, const Samples& x) {
  const NormScales moments = moments_of(x, in_tensor_type(line, "eps"));
  standardise(line, x, moments);
  line.out[1][0] = {moments.mean, moments.of_mean()};
  line.out[2][0] = {moments.variance, moments.of_variance()};
}

}  // namespace

double in_tensor_type(const Setting& setting, std::string_view name) {
  const auto value = static_cast<float>(setting.number(name));
  return setting.dtype() == DType::kF16 ? static_cast<float>(half(value)) : value;
}

void define_deepnorm(Line& line) {
  Samples sum = line.in[1];
  const double alpha = in_tensor_type(line, "alpha");
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += alpha * line.in[0][i];
  standardise_with_variance(line, sum);
}

void define_batchnorm(Line& line) { standardise_with_variance(line, line.in[0]); }

void define_normalize(Line& line) {
  const double variance = line.in[2][0], rstd = 1 / std::sqrt(variance + line.number("eps"));
  standardise(line, line.in[0], {line.in[1][0], variance, rstd});
  line.out[1][0] = rstd;
}

void define_layernorm_rstd(Line& line) {
  const NormScales moments = moments_of(line.in[0], line.number("eps"));
  standardise(line, line.in[0], moments);
  line.out[1][0] = {moments.mean, moments.of_mean()};
  line.out[2][0] = moments.rstd;
}

// By the chain rule, through the variance and the mean.
void define_layernorm_grad(Line& line) {
  const std::size_t length = line.in[0].size();
  const double rstd = 1 / std::sqrt(line.in[3][0] + in_tensor_type(line, "eps"));
  const auto centred = [&](std::size_t i) { return line.in[0][i] - line.in[2][0]; };
  const auto direct = [&](std::size_t i) { return line.in[1][i] * line.in[4][i] * rstd; };
  const Expected by_variance =
      average_of(length, [&](std::size_t i) { return -direct(i) * centred(i) * rstd * rstd; });
  const Expected drift = average_of(length, centred), slope = average_of(length, direct);
  const double by_mean = -slope.value - by_variance.value * drift.value;
  for (std::size_t i = 0; i < length; ++i) {
    const double terms =
        std::abs(direct(i)) + slope.term + by_variance.term * (std::abs(centred(i)) + drift.term);
    line.out[0][i] = {direct(i) + by_variance.value * centred(i) + by_mean,
                      inner_share(line) * terms};
    line.out[1][i] = centred(i) * rstd;
  }
}

void define_layernorm_grad_beta(Line& line) {
  const Samples &normalised = line.in[0], &dy = line.in[1];
  line.out[0][0] = sum_of(dy.size(), [&](std::size_t i) { return dy[i] * normalised[i]; });
  line.out[1][0] = sum_of(dy.size(), [&](std::size_t i) { return dy[i]; });
  for (auto& sums : line.out) sums[0].term *= inner_share(line);
}

void define_welford_update(Line& line) {
  const auto samples = static_cast<double>(line.problem.attrs.integer("samples"));
  for (std::size_t i = 0; i < line.out[0].size(); ++i) {
    const double x = line.in[0][i], mean = line.in[1][i], next = mean + (x - mean) / samples;
    const double size = std::abs(x) + std::abs(mean);
    line.out[0][i] = {next, size};
    line.out[1][i] = {line.in[2][i] + (x - mean) * (x - next), std::abs(x - mean) * size};
  }
}

// The variance within the lanes, and that between them.
void define_welford_finalize(Line& line) {
  const auto samples = static_cast<double>(line.problem.attrs.integer("samples"));
  const NormScales between = moments_of(line.in[0], 0);
  const Expected within =
      average_of(line.in[1].size(), [&](std::size_t i) { return line.in[1][i] / samples; });
  line.out[0][0] = {between.mean, between.of_mean()};
  line.out[1][0] = {within.value + between.variance, between.of_variance()};
}

}  // namespace tiletune::call::norms
