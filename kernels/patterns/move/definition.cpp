#include "kernels/patterns/move/definition.h"

#include <algorithm>

namespace tiletune::move {

using Coordinates = std::array<std::int64_t, kMaxRank>;

Definition::Storage::Storage(Layout of)
    : layout(std::move(of)),
      planes(layout.planes()),
      is_plain(!layout.is_blocked() &&
               std::ranges::is_sorted(layout.axes, {}, &MemoryAxis::dimension)) {}

Definition::Definition(const Problem& problem, const Move& move) {
  const auto add = [&](std::string name, DType dtype, Layout layout) {
    const Storage& added = buffers_.emplace_back(std::move(layout));
    return gpu::Buffer{
        std::move(name), dtype, added.layout.extents,
        added.is_plain ? added.planes.stored_elements() : element_count(added.layout.padded)};
  };
  for (const TensorType& input : problem.inputs)
    sources.push_back(add("x", input.dtype, Layout(input)));
  destination = add("out", move.conversion.to, move.destination);
  conversion = move.conversion;
  is_raw = conversion.is_raw();
  moved_bytes = move.moved_bytes();
}

gpu::Origin Definition::origin_of(std::int64_t at) const {
  const auto element = element_at(buffers_.back(), at);
  // The margins belong to someone else, but the rest of a block must be cleared.
  if (!element) return {buffers_.back().is_plain ? gpu::Origin::kUntouched : gpu::Origin::kZero};
  gpu::Origin origin = source_of(*element);
  if (origin.source >= 0) origin.at = stored_at(origin.source, origin.at);
  return origin;
}

std::optional<std::int64_t> Definition::place_of(gpu::Origin origin) const {
  const auto element = element_at(buffers_[origin.source], origin.at);
  const auto target = element ? target_of({origin.source, *element}) : std::nullopt;
  return target ? std::optional(stored_at(sources.size(), *target)) : std::nullopt;
}

std::int64_t Definition::stored_at(std::size_t buffer, std::int64_t element) const {
  const auto& [layout, t, is_plain] = buffers_[buffer];
  if (is_plain && t.is_dense()) return element;
  if (is_plain) {
    const std::int64_t row = element / t.columns;
    return t.first + element % t.columns + row % t.rows * t.row_stride +
           row / t.rows * t.plane_stride;
  }
  Coordinates c{};
  for (std::size_t d = layout.extents.size(); d-- > 0; element /= layout.extents[d])
    c[d] = element % layout.extents[d];
  std::int64_t at = 0;
  for (const MemoryAxis& axis : layout.axes) {
    const std::int64_t steps =
        axis.weight == 1 ? c[axis.dimension] : c[axis.dimension] / axis.weight;
    c[axis.dimension] -= steps * axis.weight;
    at += steps * axis.stride;
  }
  return at;
}

std::optional<std::int64_t> Definition::element_at(const Storage& storage, std::int64_t at) {
  const auto& [layout, t, is_plain] = storage;
  if (is_plain && t.is_dense()) return at;
  if (is_plain) {
    const std::int64_t y = at % t.plane_stride / t.row_stride - t.first / t.row_stride;
    const std::int64_t x = at % t.row_stride - t.first % t.row_stride;
    if (x < 0 || x >= t.columns || y < 0 || y >= t.rows) return std::nullopt;
    return (at / t.plane_stride * t.rows + y) * t.columns + x;
  }
  Coordinates c{};
  for (const MemoryAxis& axis : layout.axes) {
    if (axis.length == 1) continue;
    c[axis.dimension] += at / axis.stride * axis.weight;
    at %= axis.stride;
  }
  std::int64_t element = 0;
  for (std::size_t d = 0; d < layout.extents.size(); ++d) {
    if (c[d] >= layout.extents[d]) return std::nullopt;
    element = element * layout.extents[d] + c[d];
  }
  return element;
}

}  // namespace tiletune::move
