// Fewer dimensions mean fewer divisions in a kernel, and longer runs to cut vectors from.
#include <algorithm>

#include "planner/patterns/move/schedules.h"

namespace tiletune::move {
namespace {

template <class Test>
bool holds_for_all(const Move& move, Test test) {
  return test(move.destination) && std::ranges::all_of(move.sources, test);
}

bool lies_just_inside(const Layout& layout, std::size_t inner, std::size_t outer) {
  return &layout.outer(inner) - &layout.outer(outer) == 1;
}

// Dimension `into` takes the elements of `gone`.
Layout without(const Layout& layout, std::size_t gone, std::size_t into) {
  std::vector<MemoryAxis> axes = layout.axes;
  std::erase_if(axes, [&](const MemoryAxis& axis) { return axis.dimension == gone; });
  for (MemoryAxis& axis : axes) axis.dimension -= axis.dimension > gone ? 1 : 0;
  Shape extents = layout.extents;
  extents[into] *= extents[gone];
  extents.erase(extents.begin() + i64(gone));
  return {std::move(axes), std::move(extents)};
}

bool merge_one(Move& move) {
  for (std::size_t gone = 0; gone < move.rank(); ++gone) {
    if (gone == move.axis || !is_unblocked(move, gone)) continue;
    for (std::size_t into = 0; into < move.rank(); ++into) {
      const auto adjoins = [&](const Layout& one) { return lies_just_inside(one, gone, into); };
      const bool is_unit = move.destination.extents[gone] == 1;
      if (into == gone || !(is_unit || (is_unblocked(move, into) && holds_for_all(move, adjoins))))
        continue;
      for (Layout& source : move.sources) source = without(source, gone, into);
      move.destination = without(move.destination, gone, into);
      move.axis -= move.axis > gone ? 1 : 0;
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_unblocked(const Move& move, std::size_t dimension) {
  return holds_for_all(move, [&](const Layout& one) { return one.blocks_of(dimension).empty(); });
}

Move merged(Move move) {
  while (merge_one(move)) continue;
  return move;
}

}  // namespace tiletune::move
