#include "kernels/ops/mean/reference.h"

#include <algorithm>
#include <cmath>

#include "planner/axes.h"

namespace tiletune::mean {
namespace {

// A relative error means nothing where a row cancels, so the scale is the mean of |x|, and one unit
// in the last place is allowed on top.
class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)),
        dtype_(problem.dtype),
        length_(extent_of(problem.shapes[0], axes_of(problem, "axes"))) {}

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    constexpr std::int64_t kChunk = 4096;
    std::ranges::fill(values, 0);
    std::ranges::fill(scales, 0);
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
    for (row = 0; row < values.size(); ++row) {
      values[row] /= static_cast<double>(length_);
      scales[row] = scales[row] / static_cast<double>(length_) +
                    unit_in_last_place(dtype_, values[row]) / limit();
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {limit()}; }

 private:
  [[nodiscard]] double limit() const { return dtype_ == DType::kF32 ? 0x1p-13 : 0x1p-10; }

  InputReader inputs_;
  DType dtype_;
  std::int64_t length_;
  std::vector<float> chunk_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<Definition>(problem, std::move(inputs));
}

}  // namespace tiletune::mean
