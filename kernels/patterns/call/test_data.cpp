#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "kernels/patterns/call/reference.h"

namespace tiletune::call {
namespace {

// Hard data starts with every pair of these, and then has one in every few elements.
constexpr auto kSpecialValues =
    std::to_array<float>({0, -0.0F, NAN, HUGE_VALF, -HUGE_VALF, 1, -1, 0.5F, -2.5F, 2, FLT_MAX,
                          -FLT_MAX, 0x1p-149F, -6e-8F});

class TestData {
 public:
  TestData(const Matrix& matrix, DataKind kind) : matrix_(matrix), kind_(kind) {}

  void operator()(std::size_t index, std::int64_t first, std::span<float> values) const {
    const Tensor& tensor = matrix_.tensor(index);
    const bool is_whole = !is_float(matrix_.dtype_of(index));
    for (float& value : values) {
      const auto [row, column] = position(index, first++);
      value = kind_ == DataKind::kPlain || is_whole ? usual(index, row, column)
              : matrix_.dims.split == kElements     ? hard_element(index, row, column)
                                                    : hard_line(index, row, column);
      if (tensor.make) value = tensor.make({{matrix_.problem}, kind_, row, column, value});
      if (is_whole) value = std::round(value);
      // Elements of 32 bits travel as their bits.
      if (matrix_.dtype_of(index) == DType::kI32)
        value = std::bit_cast<float>(static_cast<int>(value));
    }
  }

 private:
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> position(std::size_t index,
                                                               std::int64_t element) const {
    const std::int64_t columns = i64(matrix_.dims.columns);
    switch (matrix_.form.extents[index]) {
      case kMatrix:
        return {element / columns, element % columns};
      case kPerRow:
        return {element, 0};
      case kRowBlocks:
        return {element * matrix_.form.element_bytes[index] / i64(kBlockBytes), 0};
      default:
        return {0, element};
    }
  }

  [[nodiscard]] std::int64_t line_of(std::int64_t row, std::int64_t column) const {
    return matrix_.dims.split == kColumns ? column : row;
  }

  // Each line has its own middle and spread, so that a neighbour's statistics do not pass.
  [[nodiscard]] float usual(std::size_t index, std::int64_t row, std::int64_t column) const {
    const Interval range = matrix_.tensor(index).usual;
    double fraction = noise(scrambled(index, row), column);
    if (matrix_.dims.split != kElements && matrix_.form.extents[index] == kMatrix) {
      const double lean = 0.4 * noise(~index, line_of(row, column));
      fraction = lean + (1 - std::abs(lean)) * fraction;
    }
    return static_cast<float>(std::lerp(range.least, range.most, (fraction + 1) / 2));
  }

  [[nodiscard]] float hard_element(std::size_t index, std::int64_t row, std::int64_t at) const {
    constexpr std::int64_t kCount = kSpecialValues.size();
    const Tensor& tensor = matrix_.tensor(index);
    const bool is_f16 = matrix_.dtype_of(index) == DType::kF16;
    const std::int64_t pair = at < kCount * kCount ? at : at / 7;
    double value = kSpecialValues[(pair + i64(index) * (pair / kCount + 1)) % kCount];
    if (at >= kCount * kCount && at % 7 != 0) {
      // Half have any size that the type can hold, and half those where most functions bend.
      const double exponents = at % 2 == 0 ? 7 : is_f16 ? 20 : 127;
      value =
          std::copysign(std::exp2(exponents * noise(scrambled(index, 1), at)), noise(index, at));
    }
    if (!std::isfinite(value))
      return tensor.is_finite ? usual(index, row, at) : static_cast<float>(value);
    const double largest = is_f16                                    ? 65504
                           : matrix_.dtype_of(index) == DType::kBf16 ? 0x1.fep127
                                                                     : FLT_MAX;
    value = std::clamp(value, -largest, largest);
    const bool is_within = value >= tensor.domain.least && value <= tensor.domain.most;
    return is_within ? static_cast<float>(value) : usual(index, row, at);
  }

  [[nodiscard]] float hard_line(std::size_t index, std::int64_t row, std::int64_t column) const {
    if (index != 0) return usual(index, row, column);
    const bool by_column = matrix_.dims.split == kColumns;
    const std::int64_t line = line_of(row, column);
    if (line % 8 == 1) return by_column ? usual(index, 0, column) : usual(index, row, 0);
    const std::uint64_t length = by_column ? matrix_.dims.rows : matrix_.dims.columns;
    const bool is_odd_one = i64(scrambled(1, line) % length) == (by_column ? row : column);
    if (!is_odd_one || matrix_.tensor(index).is_finite) return usual(index, row, column);
    return line % 8 == 3 ? NAN : line % 8 == 5 ? HUGE_VALF : usual(index, row, column);
  }

  Matrix matrix_;
  DataKind kind_;
};

}  // namespace

Generator test_data(const Matrix& matrix, DataKind kind) { return TestData(matrix, kind); }

}  // namespace tiletune::call
