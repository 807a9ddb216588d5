#include "kernels/patterns/indexed/moves_reference.h"

#include <cmath>
#include <numeric>

#include "kernels/judge/element_codec.h"
#include "planner/problem/axes.h"

namespace tiletune::moves {
namespace {

using Meaning = Descriptor::Meaning;

// A table as the extents before, of and after what its indices choose from.
struct Table {
  std::int64_t outer, rows, inner;
};

Table table_of(const Descriptor& op, const Problem& problem) {
  const Shape& shape = problem.inputs[op.targets.empty() ? op.sources[0] : op.targets[0]].shape;
  const std::int64_t rank = std::ssize(shape);
  const std::int64_t axis =
      problem.attrs.find("axis") == nullptr ? 0 : (problem.attrs.integer("axis") + rank) % rank;
  const Slabs slabs = slabs_of(shape, {axis, axis + (op.meaning == Meaning::kFillSlots ? 2 : 1)});
  return {i64(slabs.outer), i64(slabs.length), i64(slabs.inner)};
}

bool counts_from_end(Meaning meaning) {
  return meaning == Meaning::kGather || meaning == Meaning::kGatherElements ||
         meaning == Meaning::kScatter;
}

class IndexData {
 public:
  IndexData(std::int64_t rows, std::int64_t count, Meaning meaning, bool is_hard)
      : rows_(rows), count_(count), meaning_(meaning), is_hard_(is_hard) {
    // Steps of the golden ratio leave the most even gaps.
    step_ = std::llround(0.618 * static_cast<double>(rows));
    while (std::gcd(step_, rows) != 1) ++step_;
  }

  [[nodiscard]] std::int64_t at(std::int64_t place) const {
    if (!is_hard_) return spread(place);
    const std::uint64_t dice = scrambled(1, place);
    std::int64_t index = rows_ - 1 - spread(place);
    if (meaning_ != Meaning::kScatter && meaning_ != Meaning::kFillSlots) {
      if (dice % 4 == 0) index = i64(scrambled(2, place / 4) % rows_);
      if (dice % 16 == 1 || place + 1 == count_) index = 0;
    }
    if ((dice >> 8) % 8 != 0) return index;
    return counts_from_end(meaning_) ? index - rows_ : -1;
  }

 private:
  [[nodiscard]] std::int64_t spread(std::int64_t place) const { return place * step_ % rows_; }

  std::int64_t rows_;
  std::int64_t count_;
  Meaning meaning_;
  bool is_hard_;
  std::int64_t step_;
};

void fill_data(DType type, std::uint64_t seed, std::int64_t first, std::span<float> values) {
  if (is_float(type)) return fill_noise(seed, first, 4, values);
  const int bits = type == DType::kBool ? 1 : std::min(8 * size_bytes(type), 32) - 1;
  const bool is_signed = type == DType::kI8 || type == DType::kI16 || size_bytes(type) >= 4;
  for (float& value : values) {
    const std::uint64_t dice = scrambled(seed, first++);
    const auto size = static_cast<double>(dice >> (64 - bits));
    value = travelling(type, is_signed && dice % 2 == 0 ? -size : size);
  }
}

class RowsReference : public Reference {
 public:
  RowsReference(const Descriptor& op, const Problem& problem, InputReader inputs)
      : op_(op), problem_(problem), table_(table_of(op, problem)), inputs_(std::move(inputs)) {}

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const final {
    const bool copies = op_.meaning != Meaning::kAdd && op_.meaning != Meaning::kCombine;
    return {usual_tolerance(type(), DataKind::kPlain).limit, copies, copies};
  }

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) final {
    std::ranges::fill(scales, 0);
    const std::int64_t length = op_.meaning == Meaning::kGatherElements ? 1 : table_.inner;
    for (std::int64_t done = 0, count = 0; done < std::ssize(values); done += count) {
      const std::int64_t column = (first + done) % length;
      count = std::min(length - column, std::ssize(values) - done);
      expect_in_row(tensor - problem_.inputs.size(), (first + done) / length, column,
                    values.subspan(done, count), scales.subspan(done, count));
    }
  }

 protected:
  [[nodiscard]] DType type() const { return problem_.inputs[op_.sources[0]].dtype; }
  [[nodiscard]] std::int64_t size_of(std::size_t input) const {
    return element_count(problem_.inputs[input].shape);
  }

  void read(std::size_t input, std::int64_t first, std::span<double> values) {
    floats_.resize(values.size());
    inputs_(input, first, floats_);
    const DType type = problem_.inputs[input].dtype;
    std::ranges::transform(floats_, values.begin(), [&](float one) { return arrived(type, one); });
  }
  double number(std::size_t input, std::int64_t place) {
    double value = 0;
    read(input, place, {&value, 1});
    return value;
  }
  // Empty if it is outside.
  std::optional<std::int64_t> row_named(std::size_t input, std::int64_t place, std::int64_t rows) {
    auto index = static_cast<std::int64_t>(number(input, place));
    if (index < 0 && counts_from_end(op_.meaning)) index += rows;
    return index >= 0 && index < rows ? std::optional(index) : std::nullopt;
  }

  // The scales gather the squares of the terms, until the sums are finished.
  void add_term(double weight, std::int64_t first, std::span<double> sums,
                std::span<double> scales) {
    terms_.resize(sums.size());
    read(op_.sources[0], first, terms_);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += weight * terms_[i];
      scales[i] += weight * terms_[i] * weight * terms_[i];
    }
  }
  void finish_sums(std::span<const double> sums, std::span<double> scales) const {
    for (std::size_t i = 0; i < sums.size(); ++i)
      scales[i] = std::abs(sums[i]) + std::sqrt(scales[i]) + least_scale(type());
  }

  const Descriptor& op_;
  const Problem& problem_;
  Table table_;

 private:
  virtual void expect_in_row(std::size_t output, std::int64_t row, std::int64_t column,
                             std::span<double> values, std::span<double> scales) = 0;

  InputReader inputs_;
  std::vector<float> floats_;
  std::vector<double> terms_;
};

class Gathered final : public RowsReference {
 public:
  using RowsReference::RowsReference;

 private:
  void expect_in_row(std::size_t /*output*/, std::int64_t row, std::int64_t column,
                     std::span<double> values, std::span<double> scales) override {
    const std::int64_t indices = size_of(*op_.source_indices);
    std::int64_t outer = row / indices;
    if (op_.meaning == Meaning::kGatherElements) {
      outer = row / (indices / table_.outer);
      column = row % table_.inner;
    }
    const auto index = row_named(*op_.source_indices, row % indices, table_.rows);
    read(op_.sources[0], (outer * table_.rows + index.value_or(0)) * table_.inner + column, values);
    if (!index) std::ranges::fill(scales, kAnyValue);
  }
};

class Combined final : public RowsReference {
 public:
  using RowsReference::RowsReference;

 private:
  void expect_in_row(std::size_t /*output*/, std::int64_t token, std::int64_t column,
                     std::span<double> values, std::span<double> scales) override {
    const std::int64_t terms = problem_.inputs[*op_.weights].shape.back();
    std::ranges::fill(values, 0);
    for (std::int64_t place = token * terms; place < (token + 1) * terms; ++place) {
      if (const auto row = row_named(*op_.source_indices, place, table_.rows))
        add_term(number(*op_.weights, place), *row * table_.inner + column, values, scales);
    }
    finish_sums(values, scales);
  }
};

class Scattered final : public RowsReference {
 public:
  using RowsReference::RowsReference;

  void update_with(std::span<const Range> units) override {
    const std::int64_t count = size_of(*op_.target_indices);
    const Range all{0, count};
    for (const Range places : units.empty() ? std::span(&all, 1) : units) {
      for (std::int64_t place = places.begin; place < places.end; ++place) {
        const auto target = row_named(*op_.target_indices, place, table_.rows);
        const auto source = op_.source_indices ? row_named(*op_.source_indices, place, count)
                                               : std::optional(place);
        if (target) sources_[*target].push_back(source);
      }
    }
  }

  [[nodiscard]] std::vector<Range> updated(std::size_t /*tensor*/) const override {
    std::vector<Range> elements;
    for (const auto& [row, sources] : sources_)
      elements.push_back({row * table_.inner, (row + 1) * table_.inner});
    return elements;
  }

 private:
  void expect_in_row(std::size_t output, std::int64_t row, std::int64_t column,
                     std::span<double> values, std::span<double> scales) override {
    const auto found = sources_.find(row);
    if (found != sources_.end() && op_.meaning != Meaning::kAdd)
      return read(op_.sources[output], *found->second.back() * table_.inner + column, values);
    read(op_.targets[output], row * table_.inner + column, values);
    if (found == sources_.end()) return;
    for (const std::optional<std::int64_t> source : found->second) {
      if (!source) return static_cast<void>(std::ranges::fill(scales, kAnyValue));
      add_term(1, *source * table_.inner + column, values, scales);
    }
    finish_sums(values, scales);
  }

  // For each row of the target, in the order of the indices.
  std::map<std::int64_t, std::vector<std::optional<std::int64_t>>> sources_;
};

}  // namespace

Generator make_generator(const Descriptor& op, const Problem& problem, DataKind kind) {
  const std::size_t main = op.target_indices ? *op.target_indices : *op.source_indices;
  const std::int64_t count = element_count(problem.inputs[main].shape);
  const IndexData indices(table_of(op, problem).rows, count, op.meaning, kind == DataKind::kHard);
  const IndexData positions(count, count, op.meaning, false);
  return [=, &op, &problem](std::size_t input, std::int64_t first, std::span<float> values) {
    const DType type = problem.inputs[input].dtype;
    if (!op.is_index(input)) return fill_data(type, input, first, values);
    for (float& value : values)
      value =
          travelling(type, static_cast<double>((input == main ? indices : positions).at(first++)));
  };
}

std::unique_ptr<Reference> make_reference(const Descriptor& op, const Problem& problem,
                                          InputReader inputs) {
  if (!op.targets.empty()) return std::make_unique<Scattered>(op, problem, std::move(inputs));
  if (op.weights) return std::make_unique<Combined>(op, problem, std::move(inputs));
  return std::make_unique<Gathered>(op, problem, std::move(inputs));
}

}  // namespace tiletune::moves
