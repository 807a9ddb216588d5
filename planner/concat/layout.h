// oneDNN's layout tags. Letters name the dimensions, outermost first: abcd is plain and acdb is
// channels-last. A capital marks a blocked dimension, whose blocks follow: aBcd16b.
#pragma once

#include <string>

#include "planner/problem/problem.h"

namespace tiletune::concat {

// Memory is a dense array with one axis for each letter of the tag.
struct MemoryAxis {
  std::size_t dimension;
  std::int64_t block;  // 0: the bare letter
  std::int64_t length = 0;
  std::int64_t stride = 0;
  std::int64_t weight = 1;  // of one step, in the dimension's coordinate
};

class TensorLayout {
 public:
  // Also takes x for "c and on", and the letters n, c, d, h, w. Throws InputError naming `field`.
  TensorLayout(std::string_view tag, const Shape& extents, std::string_view field);
  TensorLayout(std::vector<MemoryAxis> order, Shape extents);

  [[nodiscard]] bool is_blocked() const { return axes.size() > extents.size(); }
  [[nodiscard]] std::int64_t block_of(std::size_t dimension) const;
  [[nodiscard]] const MemoryAxis& outer(std::size_t dimension) const;
  [[nodiscard]] std::vector<MemoryAxis> blocks_of(std::size_t dimension) const;
  [[nodiscard]] std::string tag() const;

  std::vector<MemoryAxis> axes;
  Shape extents;
  Shape padded;
};

}  // namespace tiletune::concat
