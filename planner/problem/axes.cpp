#include "planner/problem/axes.h"

#include <set>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {

Range axes_of(const Problem& problem, std::string_view attribute) {
  const std::string field = fmt::format("attribute '{}'", attribute);
  const std::int64_t rank = std::ssize(problem.shape());
  std::set<std::int64_t> axes;
  for (const std::string_view piece : split(problem.attrs.text(attribute), ":,[]() ")) {
    if (piece.empty()) continue;
    const auto axis = to_integer(piece);
    if (!axis || *axis < -rank || *axis >= rank) {
      throw InputError(
          field, fmt::format("'{}' is no axis of a shape of rank {}", piece, rank),
          fmt::format("Count from 0 to {}, or from the end as -1; list several as 2:3", rank - 1));
    }
    axes.insert((*axis + rank) % rank);
  }
  if (axes.empty() || *axes.rbegin() - *axes.begin() + 1 != std::ssize(axes)) {
    throw InputError(field, "it must list neighbouring axes", "List each of them, as in 1:2:3");
  }
  return {*axes.begin(), *axes.rbegin() + 1};
}

std::int64_t extent_of(const Shape& shape, Range axes) {
  return element_count({shape.begin() + axes.begin, shape.begin() + axes.end});
}

Slabs slabs_of(const Shape& shape, Range axes) {
  const auto extent = [&](Range part) {
    return static_cast<std::uint64_t>(extent_of(shape, part));
  };
  return {extent({0, axes.begin}), extent(axes), extent({axes.end, std::ssize(shape)})};
}

}  // namespace tiletune
