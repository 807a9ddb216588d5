// The elements of a fused op's space, as its reference walks them: in runs along the last axis.
#pragma once

#include "kernels/judge/reference.h"
#include "kernels/patterns/fused/real.h"
#include "planner/patterns/fused/plan.h"

namespace tiletune::fused {

using Point = std::vector<std::int64_t>;

// Where each point's element lies in a tensor.
struct Mapping {
  std::size_t tensor;
  Point strides;
  std::int64_t first = 0;

  [[nodiscard]] std::int64_t index_at(const Point& point) const;
};

class Elements {
 public:
  static constexpr std::int64_t kLongestRun = 1024;

  Elements(const Plan& plan, InputReader read);

  [[nodiscard]] std::int64_t length() const { return extents_.back(); }
  [[nodiscard]] bool is_last_reduced() const { return reduced_.back(); }
  [[nodiscard]] std::int64_t group_size() const;
  [[nodiscard]] std::int64_t group_at(const Point& point) const { return groups_.index_at(point); }

  // One for each output, or each half.
  [[nodiscard]] const std::vector<Mapping>& outputs() const { return outputs_; }
  // The first point of an element. Empty if it is of the other half.
  [[nodiscard]] std::optional<Point> point_of(const Mapping& output, std::int64_t element) const;

  // Calls visit(point, count) for runs that cover all reduced axes, or all kept ones, from a point.
  // If the last axis is not among them, each run is `count` long.
  void for_each_run(Point point, bool over_reduced, std::int64_t count,
                    const std::function<void(const Point&, std::int64_t)>& visit) const;

  // Reads a run. Then element(i) gives the values that a definition's terms take, up to the
  // statistics, for which it has room.
  void read_run(const Point& point, std::int64_t count);
  [[nodiscard]] bool is_run_uniform() const { return varying_.empty(); }
  Real* element(std::int64_t i) {
    for (const Column* column : varying_) values_[column->slot].value = column->values[i];
    return values_.data();
  }
  [[nodiscard]] std::size_t first_statistic() const { return first_statistic_; }

 private:
  struct Column {
    enum class Kind { kTensor, kPartner, kBits, kIndex };

    Mapping mapping;
    Kind kind;
    std::size_t slot;
    std::vector<double> values{};
  };

  [[nodiscard]] Point strides_over(const std::function<bool(std::size_t)>& has_axis) const;
  [[nodiscard]] std::vector<Mapping> mappings_of(std::size_t tensor, const Tensor& declared) const;
  void merge_axes();
  // Returns false if all are the same, and then only the first is filled in.
  bool read_column(Column& column, std::int64_t first, std::int64_t count);

  const Plan& plan_;
  InputReader read_;
  Point extents_;
  std::vector<bool> reduced_;
  Mapping groups_{};
  std::vector<Mapping> outputs_;
  std::vector<Column> columns_;
  std::vector<const Column*> varying_;
  std::vector<Real> values_;
  std::size_t first_statistic_ = 0;
  std::vector<float> raw_;
};

}  // namespace tiletune::fused
