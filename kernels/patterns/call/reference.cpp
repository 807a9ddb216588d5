#include "kernels/patterns/call/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace tiletune::call {
namespace {

// Hands an op's definition one line at a time, and keeps the lines of about one tile.
class ByLines final : public Reference {
 public:
  ByLines(const Matrix& matrix, InputReader read)
      : matrix_(matrix),
        read_(std::move(read)),
        rows_(i64(matrix.dims.rows)),
        columns_(i64(matrix.dims.columns)) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const DType type = matrix_.dtype_of(tensor);
    const bool is_exact = matrix_.op.is_exact || !is_float(type);
    const double weight = is_exact ? 0 : limit_for(type) / limit_for(matrix_.problem.dtype());
    const double least = is_exact ? 0 : least_scale(type);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto [line, within] = place_of(tensor, first + i64(i));
      const Expected& expected = outputs_of(line)[tensor - matrix_.form.inputs][within];
      values[i] = expected.value;
      scales[i] = weight * (least + std::max(std::abs(expected.value), std::abs(expected.term)));
    }
  }

  // Which of NaN and infinity a sum becomes depends on its order.
  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return {.limit = limit_for(matrix_.problem.dtype()),
            .exact_specials = matrix_.dims.split == kElements};
  }

 private:
  using Outputs = std::vector<std::vector<Expected>>;
  static constexpr std::int64_t kRunElements = 1024;
  static constexpr std::int64_t kColumnsAtOnce = 64;

  [[nodiscard]] double limit_for(DType type) const {
    return usual_tolerance(type, DataKind::kPlain).limit *
           (size_bytes(type) == 2 ? matrix_.op.narrow_roundings : 1);
  }

  // An element's line, and its index among that line's values of the tensor.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> place_of(std::size_t tensor,
                                                               std::int64_t element) const {
    const Extent extent = matrix_.form.extents[tensor];
    const Split split = matrix_.dims.split;
    if (split == kElements) return {element / kRunElements, element % kRunElements};
    if (split == kWhole) return {0, element};
    if (extent == kRowBlocks) return {element / block_of(tensor), 0};
    if (extent == kLeading)
      return {element / leading_columns(matrix_.dims), element % leading_columns(matrix_.dims)};
    if (extent != kMatrix) return {element, 0};
    return split == kRows ? std::pair(element / columns_, element % columns_)
                          : std::pair(element % columns_, element / columns_);
  }

  [[nodiscard]] std::int64_t block_of(std::size_t tensor) const {
    return i64(kBlockBytes / matrix_.form.element_bytes[tensor]);
  }

  const Outputs& outputs_of(std::int64_t line) {
    constexpr std::int64_t kMostKeptElements = 1 << 18;
    if (const auto known = lines_.find(line); known != lines_.end()) return known->second;
    if (kept_elements_ > kMostKeptElements) {
      lines_.clear();
      kept_elements_ = 0;
    }
    if (matrix_.dims.split == kColumns) {
      const std::int64_t first = round_down(line, kColumnsAtOnce);
      define({0, rows_}, {first, std::min(columns_, first + kColumnsAtOnce)}, first);
    } else if (matrix_.dims.split == kElements) {
      define({0, 1}, {line * kRunElements, std::min(columns_, (line + 1) * kRunElements)}, line);
    } else {
      define({line, line + 1}, {0, columns_}, line);
    }
    return lines_.at(line);
  }

  // Row by row.
  [[nodiscard]] std::vector<float> read(std::size_t tensor, Range rows, Range columns) const {
    const Extent extent = matrix_.form.extents[tensor];
    const bool has_rows = extent != kPerColumn && extent != kSingle;
    const bool has_columns = extent == kMatrix || extent == kPerColumn;
    const std::int64_t width = has_columns ? columns.size() : 1;
    const std::int64_t pitch = extent == kMatrix      ? columns_
                               : extent == kRowBlocks ? block_of(tensor)
                               : has_rows             ? 1
                                                      : 0;
    std::vector<float> values((has_rows ? rows.size() : 1) * width);
    for (std::int64_t row = 0; row * width < std::ssize(values); ++row) {
      read_(tensor, (rows.begin + row) * pitch + (has_columns ? columns.begin : 0),
            std::span(values).subspan(row * width, width));
    }
    if (matrix_.dtype_of(tensor) == DType::kI32) {
      for (float& value : values) value = static_cast<float>(std::bit_cast<int>(value));
    }
    return values;
  }

  // The part of the matrix is one line, unless it is some columns.
  void define(Range rows, Range columns, std::int64_t first_line) {
    const Form& form = matrix_.form;
    const std::int64_t count = matrix_.dims.split == kColumns ? columns.size() : 1;
    std::vector<Line> lines(count, {{matrix_.problem}, {}, {}});
    for (std::size_t i = 0; i < form.inputs; ++i) {
      const std::vector<float> values = read(i, rows, columns);
      const bool is_dealt = form.extents[i] == kMatrix || form.extents[i] == kPerColumn;
      for (std::int64_t line = 0; line < count; ++line) {
        std::vector<double>& own = lines[line].in.emplace_back();
        for (std::int64_t at = is_dealt ? line : 0; at < std::ssize(values);
             at += is_dealt ? count : 1)
          own.push_back(values[at]);
      }
    }
    for (Line& line : lines) {
      for (std::size_t i = form.inputs; i < form.tensors; ++i)
        line.out.emplace_back(form.extents[i] == kMatrix    ? rows.size() * columns.size() / count
                              : form.extents[i] == kLeading ? leading_columns(matrix_.dims)
                                                            : 1);
      matrix_.op.define(line);
      lines_[first_line++] = std::move(line.out);
    }
    kept_elements_ += rows.size() * columns.size();
  }

  Matrix matrix_;
  InputReader read_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::map<std::int64_t, Outputs> lines_;
  std::int64_t kept_elements_ = 0;
};

}  // namespace

std::unique_ptr<Reference> make_reference(const Matrix& matrix, InputReader inputs) {
  return std::make_unique<ByLines>(matrix, std::move(inputs));
}

}  // namespace tiletune::call
