#include "kernels/ops/add/reference.h"

#include <algorithm>

#include "kernels/emulator/values/numbers.h"
#include "planner/add/add.h"

namespace tiletune::add {
namespace {

// It walks the shapes as given, with no axes merged. One unit in the last place is allowed.
class Definition final : public Reference {
 public:
  Definition(const Problem& problem, InputReader inputs)
      : inputs_(std::move(inputs)), dtype_(problem.dtype()), whole_(output_shape(problem)) {
    for (const TensorType& input : problem.inputs) shapes_.push_back(input.shape);
    for (Shape& shape : shapes_) shape.insert(shape.begin(), whole_.size() - shape.size(), 1);
    if (shapes_.size() == 2) return;
    std::array<std::byte, sizeof(float)> rounded{};
    emu::store_number(dtype_, static_cast<float>(problem.attrs.real("scalar")), {}, rounded.data());
    scalar_ = static_cast<double>(emu::load_number(dtype_, rounded.data()));
  }

  void expect(std::size_t /*tensor*/, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    std::ranges::fill(values, scalar_);
    for (std::size_t operand = 0; operand < shapes_.size(); ++operand) {
      const bool is_whole = shapes_[operand] == whole_;
      for (std::int64_t done = 0; done < std::ssize(values);) {
        const std::int64_t count =
            std::min(std::ssize(values) - done,
                     is_whole ? INT64_MAX : whole_.back() - (first + done) % whole_.back());
        chunk_.resize(is_whole || shapes_[operand].back() != 1 ? count : 1);
        inputs_(operand, index_in(shapes_[operand], first + done), chunk_);
        chunk_.resize(count, chunk_[0]);
        for (std::int64_t i = 0; i < count; ++i) values[done + i] += chunk_[i];
        done += count;
      }
    }
    std::ranges::transform(values, scales.begin(),
                           [type = dtype_, units = 1 / limit()](double value) {
                             return unit_in_last_place(type, value) * units;
                           });
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override { return {limit()}; }

 private:
  [[nodiscard]] double limit() const { return unit_in_last_place(dtype_, 1); }

  [[nodiscard]] std::int64_t index_in(const Shape& shape, std::int64_t element) const {
    std::int64_t index = 0;
    for (std::int64_t axis = std::ssize(shape), stride = 1; axis-- > 0; stride *= shape[axis]) {
      index += element % whole_[axis] % shape[axis] * stride;
      element /= whole_[axis];
    }
    return index;
  }

  InputReader inputs_;
  DType dtype_;
  Shape whole_;
  std::vector<Shape> shapes_;
  double scalar_ = 0;
  std::vector<float> chunk_;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, InputReader inputs) {
  return std::make_unique<Definition>(problem, std::move(inputs));
}

}  // namespace tiletune::add
