#include "kernels/ops/rows/reference.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "kernels/ops/common/norm_scales.h"
#include "planner/problem/axes.h"

namespace tiletune::rows {
namespace {

constexpr std::int64_t kReadElements = 4096;

// The tensor as slabs of length x inner. Each column of a slab has its own statistics.
class SlabReference : public Reference {
 public:
  SlabReference(const Problem& problem, Range axes, InputReader inputs)
      : inputs_(std::move(inputs)),
        dtype_(problem.dtype()),
        length_(extent_of(problem.shape(), axes)),
        inner_(extent_of(problem.shape(), {axes.end, std::ssize(problem.shape())})) {}

  [[nodiscard]] Tolerance tolerance(DataKind kind) const override {
    return usual_tolerance(dtype_, kind);
  }

 protected:
  // Calls visit(x, column) for each element of a slab, in order.
  template <class Visitor>
  void for_each_in_slab(std::int64_t slab, Visitor visit) {
    const std::int64_t size = length_ * inner_;
    for (std::int64_t at = 0, column = 0; at < size; at += kReadElements) {
      chunk_.resize(std::min(kReadElements, size - at));
      inputs_(0, slab * size + at, chunk_);
      for (const double x : chunk_) {
        visit(x, column);
        if (++column == inner_) column = 0;
      }
    }
  }

  InputReader inputs_;
  DType dtype_;
  std::int64_t length_;
  std::int64_t inner_;
  std::vector<float> chunk_, x_;
};

class Norm final : public SlabReference {
 public:
  Norm(const Problem& problem, InputReader inputs)
      : SlabReference(problem, {axes_of(problem, "axis").begin, std::ssize(problem.shape())},
                      std::move(inputs)),
        centers_(problem.op == "layernorm"),
        eps_(problem.attrs.real("eps")) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    constexpr std::size_t kMeanTensor = 4;
    if (tensor < kMeanTensor) return expect_y(first, values, scales);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const NormScales row = moments(first + i);
      values[i] = tensor == kMeanTensor ? row.mean : row.variance;
      scales[i] = least_scale(dtype_) + (tensor == kMeanTensor ? row.of_mean() : row.of_variance());
    }
  }

 private:
  void expect_y(std::int64_t first, std::span<double> values, std::span<double> scales) {
    const double least = least_scale(dtype_);
    while (!values.empty()) {
      const std::int64_t count = std::min(std::ssize(values), length_ - first % length_);
      const NormScales row = moments(first / length_);
      x_.resize(count);
      inputs_(0, first, x_);
      if (std::pair(first % length_, count) != held_) {
        held_ = {first % length_, count};
        gamma_.resize(count);
        beta_.assign(count, 0);
        inputs_(1, held_.first, gamma_);
        if (centers_) inputs_(2, held_.first, beta_);
      }
      // Nothing cancels in RMSNorm.
      const double terms = centers_ ? row.normalised_size() : 0;
      for (std::int64_t i = 0; i < count; ++i) {
        values[i] = (x_[i] - row.mean) * row.rstd * gamma_[i] + beta_[i];
        scales[i] = least + NormScales::of_y(values[i], terms, gamma_[i], beta_[i]);
      }
      scales = scales.subspan(count);
      first += count;
      values = values.subspan(count);
    }
  }

  // Measured from the first element, one sweep in f64 loses nothing that matters.
  NormScales moments(std::int64_t row) {
    const auto [entry, is_new] = moments_.try_emplace(row);
    if (!is_new) return entry->second;
    float origin = 0;
    if (centers_) inputs_(0, row * length_, {&origin, 1});
    double sum = 0;
    double squares = 0;
    for_each_in_slab(row, [&](double x, std::int64_t) {
      sum += x - origin;
      squares += (x - origin) * (x - origin);
    });
    const double offset = centers_ ? sum / static_cast<double>(length_) : 0;
    const double variance = std::max(squares / static_cast<double>(length_) - offset * offset, 0.0);
    return entry->second = {origin + offset, variance, 1 / std::sqrt(variance + eps_)};
  }

  bool centers_;
  double eps_;
  std::unordered_map<std::int64_t, NormScales> moments_;
  std::pair<std::int64_t, std::int64_t> held_;  // the first column and the count of these two:
  std::vector<float> gamma_, beta_;
};

// The error is relative, with one unit in the last place on top.
class Exponentials final : public SlabReference {
 public:
  Exponentials(const Problem& problem, InputReader inputs)
      : SlabReference(problem, axes_of(problem, "axis"), std::move(inputs)) {}

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const std::int64_t size = length_ * inner_;
    const double units = 1 / usual_tolerance(dtype_, DataKind::kPlain).limit;
    x_.resize(values.size());
    inputs_(0, first, x_);
    for (std::int64_t i = 0; i < std::ssize(values);) {
      const std::vector<Column>& columns = columns_of((first + i) / size);
      const std::int64_t end = std::min(std::ssize(values), i + size - (first + i) % size);
      for (std::int64_t column = (first + i) % inner_; i < end; ++i) {
        values[i] = std::exp(x_[i] - columns[column].most) / columns[column].sum;
        scales[i] = values[i] + unit_in_last_place(dtype_, values[i]) * units;
        if (++column == inner_) column = 0;
      }
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return usual_tolerance(dtype_, DataKind::kPlain);
  }

 private:
  struct Column {
    double most = -HUGE_VAL;
    double sum = 0;
  };

  const std::vector<Column>& columns_of(std::int64_t slab) {
    constexpr std::size_t kMostSlabs = 1024;
    if (slabs_.size() > kMostSlabs) slabs_.clear();
    const auto [entry, is_new] = slabs_.try_emplace(slab, inner_);
    std::vector<Column>& columns = entry->second;
    if (!is_new) return columns;
    for_each_in_slab(slab, [&](double x, std::int64_t column) {
      columns[column].most = std::max(columns[column].most, x);
    });
    for_each_in_slab(slab, [&](double x, std::int64_t column) {
      columns[column].sum += std::exp(x - columns[column].most);
    });
    return columns;
  }

  std::unordered_map<std::int64_t, std::vector<Column>> slabs_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  if (problem.op == "softmax") return std::make_unique<Exponentials>(problem, std::move(inputs));
  return std::make_unique<Norm>(problem, std::move(inputs));
}

}  // namespace tiletune::rows
