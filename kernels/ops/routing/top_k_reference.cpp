#include "kernels/ops/routing/top_k_reference.h"

#include <cfloat>
#include <cmath>
#include <numeric>
#include <utility>

namespace tiletune::top_k {
namespace {

bool chooses_experts(const Problem& problem) { return problem.attrs.find("scoring") != nullptr; }

float hard_element(std::int64_t row, double along, float plain) {
  switch (row % 5) {
    case 0:
      return std::round(plain);
    case 1:
      return static_cast<float>(along) - 9;
    case 2:
      return static_cast<float>(-along);
    case 3:
      return -2.5F;
    default:
      return 8 * plain;
  }
}

class RankedRows final : public Reference {
 public:
  RankedRows(const Problem& problem, InputReader inputs)
      : problem_(problem),
        columns_(problem.shape().back()),
        k_(problem.attrs.integer("k")),
        inputs_(std::move(inputs)) {}

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return usual_tolerance(problem_.dtype(), DataKind::kPlain);
  }

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const std::size_t output = tensor - problem_.inputs.size();
    const bool is_scores = output == 2 && problem_.attrs.text("extra") == "scores";
    const std::int64_t length = is_scores ? columns_ : k_;
    const std::int64_t rows = element_count(problem_.shape()) / columns_;
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const std::int64_t row = (first + i) / length, column = (first + i) % length;
      scales[i] = 0;
      if (output == 2 && !is_scores) {
        values[i] = static_cast<double>(column * rows + row);
        continue;
      }
      rank(row);
      if (is_scores) {
        values[i] = scores_[column];
        // These are f32, whatever the type of the logits.
        scales[i] = (values[i] + 1e-30) * usual_tolerance(DType::kF32, DataKind::kPlain).limit /
                    tolerance(DataKind::kPlain).limit;
        continue;
      }
      values[i] = output == 0 ? factor_ * scores_[order_[column]] : order_[column];
      if (output == 0 && chooses_experts(problem_))
        scales[i] = std::abs(values[i]) + least_scale(problem_.dtype()) + 1e-30;
      if (is_open_) scales[i] = kAnyValue;
    }
  }

 private:
  std::vector<double> read(std::size_t input, std::int64_t first) {
    std::vector<float> elements(columns_);
    inputs_(input, first, elements);
    return {elements.begin(), elements.end()};
  }

  void score() {
    const bool is_softmax = problem_.attrs.text("scoring") == "softmax";
    const double most = std::ranges::max(scores_);
    for (double& x : scores_) x = is_softmax ? std::exp(x - most) : 1 / (1 + std::exp(-x));
    const double sum = is_softmax ? std::reduce(scores_.begin(), scores_.end()) : 1;
    for (double& x : scores_) x /= sum;
  }

  void rank(std::int64_t row) {
    if (std::exchange(row_, row) == row) return;
    std::vector<double> keys = scores_ = read(0, row * columns_);
    const bool has_bias = problem_.inputs.size() > 1;
    if (chooses_experts(problem_)) {
      score();
      if (has_bias) std::ranges::transform(scores_, read(1, 0), keys.begin(), std::plus());
    } else if (problem_.attrs.integer("largest") == 0) {
      std::ranges::transform(keys, keys.begin(), std::negate());
    }
    // As in NumPy and PyTorch, NaN is the largest.
    std::ranges::replace_if(
        keys, [](double key) { return std::isnan(key); }, DBL_MAX);
    order_.resize(columns_);
    std::iota(order_.begin(), order_.end(), 0);
    const std::int64_t sorted = std::min(k_ + 1, columns_);
    std::ranges::partial_sort(order_, order_.begin() + sorted, [&](int a, int b) {
      return keys[a] != keys[b] ? keys[a] > keys[b] : a < b;
    });

    // Keys that were computed in f32 may come in either order if they are this close.
    constexpr double kClose = 2e-6;
    is_open_ = false;
    for (std::int64_t i = 1; has_bias && i < sorted; ++i) {
      const double above = keys[order_[i - 1]];
      is_open_ = is_open_ || above - keys[order_[i]] < kClose * (1 + std::abs(above));
    }
    if (!chooses_experts(problem_)) return;
    double sum = problem_.attrs.real("eps");
    for (const int expert : std::span(order_).first(k_)) sum += scores_[expert];
    factor_ = problem_.attrs.real("scale") / (problem_.attrs.integer("renormalize") != 0 ? sum : 1);
  }

  const Problem& problem_;
  std::int64_t columns_;
  std::int64_t k_;
  InputReader inputs_;

  // Of the row that was asked about last.
  std::int64_t row_ = -1;
  std::vector<double> scores_;
  std::vector<int> order_;
  double factor_ = 1;
  bool is_open_ = false;
};

}  // namespace

Generator make_generator(const Problem& problem, DataKind kind) {
  return [kind, columns = problem.shape().back()](std::size_t input, std::int64_t first,
                                                  std::span<float> values) {
    fill_noise(input, first, input == 0 ? 4.0F : 0.25F, values);
    if (kind == DataKind::kPlain || input != 0) return;
    for (float& value : values) {
      const double along = static_cast<double>(first % columns) / static_cast<double>(columns);
      value = hard_element(first++ / columns, along, value);
    }
  };
}

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<RankedRows>(problem, std::move(inputs));
}

}  // namespace tiletune::top_k
