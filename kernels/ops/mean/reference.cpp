#include "kernels/ops/mean/reference.h"

#include <algorithm>
#include <cmath>

#include "planner/problem/axes.h"

namespace tiletune::mean {
namespace {

// A relative error means nothing where a row cancels, so the scale is the mean of |x|, and one unit
// in the last place is allowed on top.
class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)),
        dtype_(problem.dtype()),
        length_(extent_of(problem.shape(), axes_of(problem, "axes"))),
        inner_(extent_of(problem.shape(),
                         {axes_of(problem, "axes").end, std::ssize(problem.shape())})) {}

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    std::ranges::fill(values, 0);
    std::ranges::fill(scales, 0);
    inner_ == 1 ? sum_rows(first, values, scales) : sum_columns(first, values, scales);
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] /= static_cast<double>(length_);
      scales[row] = scales[row] / static_cast<double>(length_) +
                    unit_in_last_place(dtype_, values[row]) / limit();
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {limit()}; }

 private:
  void sum_rows(std::int64_t first, std::span<double> values, std::span<double> scales) {
    constexpr std::int64_t kChunk = 4096;
    const std::int64_t total = std::ssize(values) * length_;
    std::size_t row = 0;
    std::int64_t column = 0;
    for (std::int64_t at = 0; at < total; at += kChunk) {
      chunk_.resize(std::min(kChunk, total - at));
      inputs_(0, first * length_ + at, chunk_);
      for (const float x : chunk_) {
        values[row] += x;
        scales[row] += std::abs(x);
        if (++column < length_) continue;
        column = 0;
        ++row;
      }
    }
  }

  void sum_columns(std::int64_t first, std::span<double> values, std::span<double> scales) {
    for (std::int64_t done = 0; done < std::ssize(values); done += std::ssize(chunk_)) {
      const std::int64_t slab = (first + done) / inner_;
      const std::int64_t column = (first + done) % inner_;
      chunk_.resize(std::min(std::ssize(values) - done, inner_ - column));
      for (std::int64_t row = 0; row < length_; ++row) {
        inputs_(0, (slab * length_ + row) * inner_ + column, chunk_);
        for (std::size_t i = 0; i < chunk_.size(); ++i) {
          values[done + i] += chunk_[i];
          scales[done + i] += std::abs(chunk_[i]);
        }
      }
    }
  }

  [[nodiscard]] double limit() const { return dtype_ == DType::kF32 ? 0x1p-13 : 0x1p-10; }

  InputReader inputs_;
  DType dtype_;
  std::int64_t length_;
  std::int64_t inner_;
  std::vector<float> chunk_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<Definition>(problem, std::move(inputs));
}

}  // namespace tiletune::mean
