// Where the elements of a tensor lie in memory, worked out from its Format.
//
// Its name is one of oneDNN's tags. Letters name the dimensions, outermost first: abcd is plain and
// acdb is channels-last. A capital marks a blocked dimension, whose blocks follow: aBcd16b. A plain
// tensor may have margins instead.
#pragma once

#include <string>

#include "planner/problem/problem.h"

namespace tiletune::move {

inline bool has_blocks(const Format& format) {
  return format.name.find_first_of("123456789") != std::string::npos;
}

// Memory is a dense array with one axis for each letter of the tag.
struct MemoryAxis {
  std::size_t dimension;
  std::int64_t block;  // 0: the bare letter
  std::int64_t length = 0;
  std::int64_t stride = 0;
  std::int64_t weight = 1;  // of one step, in the dimension's coordinate
};

// A plain tensor as planes of rows of columns. In elements.
struct Planes {
  std::int64_t columns, rows, count;
  std::int64_t row_stride, plane_stride, first;

  [[nodiscard]] bool is_dense() const { return plane_stride == columns * rows; }
  [[nodiscard]] std::int64_t stored_elements() const { return count * plane_stride; }
};

class Layout {
 public:
  // Also takes x for "c and on", and the letters n, c, d, h, w. Throws InputError naming `field`.
  explicit Layout(const TensorType& type, std::string_view field = "layout");
  Layout(std::vector<MemoryAxis> order, Shape extents);

  [[nodiscard]] bool is_blocked() const { return axes.size() > extents.size(); }
  [[nodiscard]] std::int64_t block_of(std::size_t dimension) const;
  [[nodiscard]] const MemoryAxis& outer(std::size_t dimension) const;
  [[nodiscard]] std::vector<MemoryAxis> blocks_of(std::size_t dimension) const;
  [[nodiscard]] std::string tag() const;
  [[nodiscard]] Planes planes() const;
  // The same memory, seen with dimension order[d] as its dimension d.
  [[nodiscard]] Layout transposed(const std::vector<std::size_t>& order) const;

  std::vector<MemoryAxis> axes;
  Shape extents;
  Shape padded;                           // to whole blocks
  std::array<std::int64_t, 4> margins{};  // which only planes() takes into account
};

}  // namespace tiletune::move
