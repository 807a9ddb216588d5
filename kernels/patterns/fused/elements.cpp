#include "kernels/patterns/fused/elements.h"

#include <cstring>
#include <numeric>

#include "base/arithmetic.h"
#include "kernels/judge/element_codec.h"

namespace tiletune::fused {

std::int64_t Mapping::index_at(const Point& point) const {
  return std::inner_product(point.begin(), point.end(), strides.begin(), first);
}

Elements::Elements(const Plan& plan, InputReader read)
    : plan_(plan), read_(std::move(read)), extents_(plan.whole), reduced_(extents_.size()) {
  constexpr std::size_t kMostStatistics = 16;
  const Recipe& recipe = plan.recipe;
  const bool has_groups = recipe.axes != UsualAxes::kNoGroups;
  for (const std::int64_t axis : plan.axes) reduced_[axis] = true;
  groups_.strides = strides_over([&](std::size_t axis) { return !reduced_[axis]; });
  const auto add_column = [&](const Mapping& mapping, Column::Kind kind) {
    columns_.push_back({mapping, kind, values_.size()});
    values_.emplace_back();
  };
  for (std::size_t tensor = 0; const Tensor& input : recipe.inputs) {
    for (const Mapping& mapping : mappings_of(tensor++, input))
      add_column(mapping, input.holds_bits ? Column::Kind::kBits : Column::Kind::kTensor);
  }
  for (std::size_t i = 0, inputs = columns_.size(); recipe.has_pairs && i < inputs; ++i)
    add_column(Mapping(columns_[i].mapping), Column::Kind::kPartner);
  values_.insert(values_.end(), plan.call.attributes.begin(), plan.call.attributes.end());
  if (recipe.has_indices) {
    add_column({0, strides_over([&](std::size_t axis) { return reduced_[axis] || !has_groups; })},
               Column::Kind::kIndex);
    for (const std::size_t from_end : {2, 1})
      add_column(
          {0, strides_over([&](std::size_t axis) { return axis + from_end == extents_.size(); })},
          Column::Kind::kIndex);
  }
  if (has_groups) values_.emplace_back(static_cast<double>(group_size()));
  first_statistic_ = values_.size();
  values_.resize(first_statistic_ + kMostStatistics);
  for (std::size_t tensor = recipe.inputs.size(); const Tensor& output : recipe.outputs) {
    for (const Mapping& mapping : mappings_of(tensor++, output)) outputs_.push_back(mapping);
  }
  merge_axes();
}

Point Elements::strides_over(const std::function<bool(std::size_t)>& has_axis) const {
  Point strides(extents_.size());
  for (std::int64_t axis = std::ssize(strides), stride = 1; axis-- > 0;) {
    if (!has_axis(axis)) continue;
    strides[axis] = stride;
    stride *= extents_[axis];
  }
  return strides;
}

std::vector<Mapping> Elements::mappings_of(std::size_t tensor, const Tensor& declared) const {
  const std::int64_t rank = std::ssize(extents_);
  const std::int64_t halved = (plan_.call.halved_axis + rank) % rank;
  Shape shape = plan_.tensors[tensor].shape;
  if (plan_.call.depth != 0) shape.push_back(1);
  Mapping mapping{
      tensor, strides_over([&](std::size_t axis) {
        if (declared.role == kAny) {
          const std::int64_t own = i64(axis) - rank + std::ssize(shape);
          return own >= 0 && shape[own] > (declared.is_halved && i64(axis) == halved ? 2 : 1);
        }
        return declared.role == kWhole || (declared.role == kPerColumn && i64(axis) == rank - 1) ||
               (declared.role == kPerRow && i64(axis) == rank - 2) ||
               (declared.role == kPerChannel && (axis == 1 || axis == 2)) ||
               (declared.role == kPerGroup && !reduced_[axis]) ||
               (declared.role == kPerPosition && (reduced_[axis] || plan_.axes.empty()));
      })};
  if (!declared.is_halved) return {mapping};
  std::int64_t half = 1;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (axis < halved) mapping.strides[axis] *= 2;
    if (axis >= halved && mapping.strides[axis] != 0) half *= extents_[axis];
  }
  return {mapping, {tensor, mapping.strides, half}};
}

// Only for speed: runs are as long as the last axis.
void Elements::merge_axes() {
  std::vector<Point*> all{&groups_.strides};
  for (Mapping& output : outputs_) all.push_back(&output.strides);
  for (Column& column : columns_) all.push_back(&column.mapping.strides);
  const auto drop = [&](std::int64_t axis) {
    for (Point* strides : all) strides->erase(strides->begin() + axis);
    extents_.erase(extents_.begin() + axis);
    reduced_.erase(reduced_.begin() + axis);
  };
  for (std::int64_t axis = std::ssize(extents_); axis-- > 0 && extents_.size() > 1;) {
    const std::int64_t next = axis + 1;
    const auto goes_on = [&](const Point* s) { return (*s)[axis] == (*s)[next] * extents_[next]; };
    if (extents_[axis] == 1) {
      drop(axis);
    } else if (next < std::ssize(extents_) && reduced_[axis] == reduced_[next] &&
               std::ranges::all_of(all, goes_on)) {
      extents_[next] *= extents_[axis];
      drop(axis);
    }
  }
}

std::int64_t Elements::group_size() const {
  std::int64_t size = 1;
  for (std::size_t axis = 0; axis < extents_.size(); ++axis)
    size *= reduced_[axis] ? extents_[axis] : 1;
  return size;
}

std::optional<Point> Elements::point_of(const Mapping& output, std::int64_t element) const {
  Point point(extents_.size());
  std::int64_t rest = element - output.first;
  for (std::size_t axis = 0; axis < point.size() && rest >= 0; ++axis) {
    if (output.strides[axis] == 0) continue;
    point[axis] = std::min(rest / output.strides[axis], extents_[axis] - 1);
    rest -= point[axis] * output.strides[axis];
  }
  return rest == 0 ? std::optional(point) : std::nullopt;
}

void Elements::for_each_run(Point point, bool over_reduced, std::int64_t count,
                            const std::function<void(const Point&, std::int64_t)>& visit) const {
  const std::int64_t last = std::ssize(point) - 1;
  const auto is_walked = [&](std::int64_t axis) { return reduced_[axis] == over_reduced; };
  for (std::int64_t axis = 0; axis <= last; ++axis) point[axis] = is_walked(axis) ? 0 : point[axis];
  for (std::int64_t axis = last; axis >= 0;) {
    visit(point, is_walked(last) ? std::min(kLongestRun, length() - point[last]) : count);
    for (axis = last; axis >= 0; --axis) {
      if (!is_walked(axis)) continue;
      point[axis] += axis == last ? kLongestRun : 1;
      if (point[axis] < extents_[axis]) break;
      point[axis] = 0;
    }
  }
}

void Elements::read_run(const Point& point, std::int64_t count) {
  varying_.clear();
  for (Column& column : columns_) {
    const bool may_vary = column.mapping.strides.back() != 0;
    if (read_column(column, column.mapping.index_at(point), may_vary ? count : 1))
      varying_.push_back(&column);
    values_[column.slot] = column.values[0];
  }
}

bool Elements::read_column(Column& column, std::int64_t first, std::int64_t count) {
  const std::int64_t step = column.mapping.strides.back(), span = (count - 1) * step + 1;
  const std::size_t tensor = column.mapping.tensor;
  const DType type = plan_.tensors[tensor].dtype;
  column.values.resize(std::max<std::size_t>(count, column.values.size()));
  if (column.kind == Column::Kind::kIndex) {
    for (std::int64_t i = 0; i < count; ++i)
      column.values[i] = static_cast<double>(first + i * step);
  } else if (column.kind == Column::Kind::kBits) {
    raw_.resize(ceil_div(first + span, 8) - first / 8);
    read_(tensor, first / 8, raw_);
    for (std::int64_t i = 0, bit = first % 8; i < count; ++i, bit += step)
      column.values[i] = static_cast<int>(raw_[bit / 8]) >> bit % 8 & 1;
  } else if (column.kind == Column::Kind::kPartner && step == 1) {
    raw_.resize(round_up(first + span, 2) - round_down(first, 2));
    read_(tensor, round_down(first, 2), raw_);
    for (std::int64_t i = 0; i < count; ++i)
      column.values[i] = arrived(type, raw_[(first % 2 + i) ^ 1]);
  } else {
    raw_.resize(span);
    read_(tensor, first, raw_);
    if (std::memcmp(raw_.data(), raw_.data() + 1, (span - 1) * sizeof(float)) == 0) count = 1;
    for (std::int64_t i = 0; i < count; ++i) column.values[i] = arrived(type, raw_[i * step]);
  }
  return count > 1;
}

}  // namespace tiletune::fused
