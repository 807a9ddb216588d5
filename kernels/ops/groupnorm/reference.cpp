#include "kernels/ops/groupnorm/reference.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "kernels/ops/common/norm_scales.h"

namespace tiletune::groupnorm {
namespace {

class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)),
        dtype_(problem.dtype()),
        eps_(problem.attrs.real("eps")),
        channels_(problem.shape()[1]),
        channel_size_(element_count(problem.shape()) / problem.shape()[0] / channels_),
        group_size_(channel_size_ * channels_ / problem.attrs.integer("groups")) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    if (tensor == kY) return expect_y(first, values, scales);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const NormScales& group = statistics(first + i);
      values[i] = tensor == kMean ? group.mean : group.variance;
      scales[i] = least_scale(dtype_) + (tensor == kMean ? group.of_mean() : group.of_variance());
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind kind) const override {
    return usual_tolerance(dtype_, kind);
  }

 private:
  // Stretch by stretch, within one sample, so that gamma and beta are read once for each.
  void expect_y(std::int64_t first, std::span<double> values, std::span<double> scales) {
    const double least = least_scale(dtype_);
    while (!values.empty()) {
      const std::int64_t in_sample = first % (channels_ * channel_size_);
      const std::int64_t count =
          std::min(std::ssize(values), channels_ * channel_size_ - in_sample);
      const std::int64_t first_channel = in_sample / channel_size_;
      x_.resize(count);
      gamma_.resize((in_sample + count - 1) / channel_size_ - first_channel + 1);
      beta_.resize(gamma_.size());
      inputs_(kX, first, x_);
      inputs_(kGammaTensor, first_channel, gamma_);
      inputs_(kBetaTensor, first_channel, beta_);
      for (std::int64_t i = 0, channel = 0; i < count; ++channel) {
        const NormScales& group = statistics((first + i) / group_size_);
        const std::int64_t end =
            std::min(count, (first_channel + channel + 1) * channel_size_ - in_sample);
        const double terms = group.normalised_size();
        for (; i < end; ++i) {
          values[i] = (x_[i] - group.mean) * group.rstd * gamma_[channel] + beta_[channel];
          scales[i] = least + NormScales::of_y(values[i], terms, gamma_[channel], beta_[channel]);
        }
      }
      first += count;
      values = values.subspan(count);
      scales = scales.subspan(count);
    }
  }

  // In one sweep. Measured from the first element, f64 keeps 23 bits even for 2^30 elements.
  const NormScales& statistics(std::int64_t group) {
    constexpr std::int64_t kChunk = 4096;
    const auto [entry, is_new] = statistics_.try_emplace(group);
    if (!is_new) return entry->second;
    double origin = 0;
    double sum = 0;
    double squares = 0;
    for (std::int64_t at = 0; at < group_size_; at += kChunk) {
      chunk_.resize(std::min(kChunk, group_size_ - at));
      inputs_(kX, group * group_size_ + at, chunk_);
      if (at == 0) origin = chunk_[0];
      for (const float x : chunk_) {
        sum += x - origin;
        squares += (x - origin) * (x - origin);
      }
    }
    const double offset = sum / static_cast<double>(group_size_);
    const double variance =
        std::max(squares / static_cast<double>(group_size_) - offset * offset, 0.0);
    return entry->second = {origin + offset, variance, 1 / std::sqrt(variance + eps_)};
  }

  InputReader inputs_;
  DType dtype_;
  double eps_;
  std::int64_t channels_;
  std::int64_t channel_size_;
  std::int64_t group_size_;
  std::unordered_map<std::int64_t, NormScales> statistics_;
  std::vector<float> x_, gamma_, beta_, chunk_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<Definition>(problem, std::move(inputs));
}

}  // namespace tiletune::groupnorm
