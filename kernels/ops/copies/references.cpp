#include "kernels/ops/copies/references.h"

#include <algorithm>

#include "planner/concat/concat.h"
#include "planner/reshape/reshape.h"

namespace tiletune::gpu {
namespace {

using concat::TensorLayout;
using Coordinates = std::array<std::int64_t, kMaxRank>;

// Empty for padding.
std::optional<Coordinates> coordinates_at(const TensorLayout& layout, std::int64_t at) {
  Coordinates c{};
  for (const concat::MemoryAxis& axis : layout.axes) {
    if (axis.length == 1) continue;
    c[axis.dimension] += at / axis.stride * axis.weight;
    at %= axis.stride;
  }
  for (std::size_t d = 0; d < layout.extents.size(); ++d) {
    if (c[d] >= layout.extents[d]) return std::nullopt;
  }
  return c;
}

std::int64_t offset_of(const TensorLayout& layout, Coordinates c) {
  std::int64_t at = 0;
  for (const concat::MemoryAxis& axis : layout.axes) {
    const std::int64_t steps =
        axis.weight == 1 ? c[axis.dimension] : c[axis.dimension] / axis.weight;
    c[axis.dimension] -= steps * axis.weight;
    at += steps * axis.stride;
  }
  return at;
}

class ConcatCopy final : public Copy {
 public:
  explicit ConcatCopy(const Problem& problem) : concat_(problem) {
    conversion = concat_.conversion;
    is_raw = conversion.is_raw();
    for (const TensorLayout& layout : concat_.sources) {
      sources.push_back({"x" + std::to_string(sources.size()), conversion.from, layout.extents,
                         element_count(layout.padded)});
      starts_.push_back(starts_.back() + layout.extents[concat_.axis]);
    }
    destination = {"out", conversion.to, concat_.destination.extents,
                   element_count(concat_.destination.padded)};
    moved_bytes = concat_.moved_bytes();
  }

  [[nodiscard]] Origin origin_of(std::int64_t at) const override {
    auto c = coordinates_at(concat_.destination, at);
    if (!c) return {Origin::kZero};
    const auto source = std::ranges::upper_bound(starts_, (*c)[concat_.axis]) - starts_.begin() - 1;
    (*c)[concat_.axis] -= starts_[source];
    return {static_cast<int>(source), offset_of(concat_.sources[source], *c)};
  }

  [[nodiscard]] std::optional<std::int64_t> place_of(Origin origin) const override {
    auto c = coordinates_at(concat_.sources[origin.source], origin.at);
    if (!c) return std::nullopt;
    (*c)[concat_.axis] += starts_[origin.source];
    return offset_of(concat_.destination, *c);
  }

  [[nodiscard]] std::int64_t stored_at(std::size_t buffer, std::int64_t element) const override {
    const TensorLayout& layout =
        buffer < sources.size() ? concat_.sources[buffer] : concat_.destination;
    Coordinates c{};
    for (std::size_t d = layout.extents.size(); d-- > 0; element /= layout.extents[d])
      c[d] = element % layout.extents[d];
    return offset_of(layout, c);
  }

 private:
  concat::Concat concat_;
  Numbers starts_{0};
};

class ReshapeCopy final : public Copy {
 public:
  explicit ReshapeCopy(const Problem& problem)
      : sides_{reshape::source_of(problem), reshape::destination_of(problem)} {
    conversion = {problem.dtype(), problem.dtype()};
    sources = {{"x", problem.dtype(), sides_[0].shape, sides_[0].planes * sides_[0].plane_stride}};
    destination = {"out", problem.dtype(), sides_[1].shape,
                   sides_[1].planes * sides_[1].plane_stride};
    moved_bytes = reshape::planner().moved_bytes(problem);
  }

  [[nodiscard]] Origin origin_of(std::int64_t at) const override {
    const auto element = element_at(sides_[1], at);
    return element ? Origin{0, stored_at(0, *element)} : Origin{Origin::kUntouched};
  }

  [[nodiscard]] std::optional<std::int64_t> place_of(Origin origin) const override {
    const auto element = element_at(sides_[0], origin.at);
    return element ? std::optional(stored_at(1, *element)) : std::nullopt;
  }

  [[nodiscard]] std::int64_t stored_at(std::size_t buffer, std::int64_t element) const override {
    const reshape::Planes& t = sides_[buffer];
    if (t.is_dense()) return element;
    const std::int64_t row = element / t.columns;
    return t.first + element % t.columns + row % t.rows * t.row_stride +
           row / t.rows * t.plane_stride;
  }

 private:
  static std::optional<std::int64_t> element_at(const reshape::Planes& t, std::int64_t at) {
    if (t.is_dense()) return at;
    const std::int64_t y = at % t.plane_stride / t.row_stride - t.first / t.row_stride;
    const std::int64_t x = at % t.row_stride - t.first % t.row_stride;
    if (x < 0 || x >= t.columns || y < 0 || y >= t.rows) return std::nullopt;
    return (at / t.plane_stride * t.rows + y) * t.columns + x;
  }

  std::array<reshape::Planes, 2> sides_;
};

}  // namespace

std::unique_ptr<Copy> concat_copy(const Problem& problem) {
  return std::make_unique<ConcatCopy>(problem);
}
std::unique_ptr<Copy> reshape_copy(const Problem& problem) {
  return std::make_unique<ReshapeCopy>(problem);
}

}  // namespace tiletune::gpu
