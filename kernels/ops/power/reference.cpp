#include "kernels/ops/power/reference.h"

#include <bit>
#include <cmath>

#include "planner/power/power.h"

namespace tiletune::power {
namespace {

std::int32_t wrapping_power(std::int32_t base, std::int32_t exponent) {
  if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 == 0 ? 1 : base) : 0;
  std::uint32_t result = 1;
  for (auto square = static_cast<std::uint32_t>(base); exponent != 0;
       exponent /= 2, square *= square) {
    if (exponent % 2 != 0) result *= square;
  }
  return static_cast<std::int32_t>(result);
}

class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)), dtype_(problem.dtype()), dims_(dims_of(problem)) {}

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const bool integers = dtype_ == DType::kI32;
    const float scalar = integers ? std::bit_cast<float>(dims_.integer) : dims_.real;
    x_.assign(values.size(), scalar);
    y_.assign(values.size(), scalar);
    inputs_(0, first, dims_.mode == kScalarTensor ? y_ : x_);
    if (dims_.mode == kTensorTensor) inputs_(1, first, y_);
    // Below the normal numbers even the nearest one is a whole step off.
    const double least = integers ? 1 : unit_in_last_place(dtype_, 0) / limit();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = integers ? wrapping_power(std::bit_cast<std::int32_t>(x_[i]),
                                            std::bit_cast<std::int32_t>(y_[i]))
                           : std::pow(double{x_[i]}, double{y_[i]});
      scales[i] = least + (integers ? 0 : std::abs(values[i]));
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return {limit(), dtype_ != DType::kI32};
  }

 private:
  [[nodiscard]] double limit() const {
    return dtype_ == DType::kI32 ? 0 : dtype_ == DType::kF32 ? 0x1p-13 : 0x1p-10;
  }

  InputReader inputs_;
  DType dtype_;
  Dims dims_;
  std::vector<float> x_, y_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<Definition>(problem, std::move(inputs));
}

}  // namespace tiletune::power
