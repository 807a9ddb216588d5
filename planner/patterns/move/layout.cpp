#include "planner/patterns/move/layout.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/text.h"

namespace tiletune::move {
namespace {

std::vector<MemoryAxis> parse_tag(std::string_view tag, std::size_t rank, std::string_view field) {
  constexpr std::int64_t kLargestBlock = 1024;
  const auto refusal = [&](std::string_view cause) {
    return InputError(field, fmt::format("the layout '{}' {}", tag, cause),
                      "Write a tag such as abcd, acdb, axb, nchw or aBcd16b");
  };
  std::string letters = std::string("abcdefghijklmnop").substr(0, rank);
  if (tag.find_first_of("nN") != std::string_view::npos && rank <= 5)
    letters = rank < 2 ? "n" : "nc" + std::string("dhw").substr(5 - rank);

  std::vector<MemoryAxis> axes;
  axes.reserve(rank + 1);
  std::int64_t block = 0;
  for (const char c : tag) {
    const std::size_t dimension =
        letters.find(static_cast<char>(std::tolower(static_cast<unsigned char>(c))));
    if (c >= '0' && c <= '9') {
      block = 10 * block + (c - '0');
      if (block == 0 || block > kLargestBlock) throw refusal("has a block outside 1 to 1024");
    } else if (c == 'x' && block == 0) {
      for (std::size_t d = 2; d < rank; ++d) axes.push_back({d, 0});
    } else if (dimension != std::string::npos) {
      axes.push_back({dimension, std::exchange(block, 0)});
    } else if (c != 'b' || rank != 1) {
      throw refusal(fmt::format("names '{}', which a tensor of rank {} does not have", c, rank));
    }
  }
  for (std::size_t d = 0; d < rank; ++d) {
    const auto count = [&](bool blocks) {
      return std::ranges::count_if(axes, [&](const MemoryAxis& axis) {
        return axis.dimension == d && (axis.block != 0) == blocks;
      });
    };
    if (count(false) != 1 || count(true) > 2)
      throw refusal("must name each dimension once, with at most two blocks");
  }
  if (block != 0 ||
      !std::ranges::is_partitioned(axes, [](const MemoryAxis& axis) { return axis.block == 0; })) {
    throw refusal("must end in its blocks, each a size and a letter");
  }
  return axes;
}

}  // namespace

Layout::Layout(const TensorType& type, std::string_view field)
    : Layout(
          parse_tag(type.format.name.empty() ? "abx" : type.format.name, type.shape.size(), field),
          type.shape) {
  margins = type.format.margins;
  if (margins == Format().margins) return;
  if (checked_product(planes().plane_stride, planes().count).value_or(INT64_MAX) > kMaxElements)
    throw InputError(field, "with this padding the tensor passes 2^48 elements", "Use less");
}

Layout::Layout(std::vector<MemoryAxis> order, Shape shape)
    : axes(std::move(order)), extents(std::move(shape)) {
  Shape weights(extents.size(), 1);
  std::int64_t stride = 1;
  bool inside_is_empty = false;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    axis->weight = weights[axis->dimension];
    axis->length =
        axis->block != 0 ? axis->block : ceil_div(extents[axis->dimension], axis->weight);
    axis->stride = inside_is_empty ? 0 : stride;
    inside_is_empty = inside_is_empty || axis->length == 0;
    weights[axis->dimension] *= axis->length;
    stride = checked_product(stride, std::max<std::int64_t>(axis->length, 1)).value_or(INT64_MAX);
    if (stride > kMaxElements)
      throw InputError("layout", "with its padding the tensor passes 2^48 elements",
                       "Use smaller blocks");
  }
  padded = weights;
}

std::int64_t Layout::block_of(std::size_t dimension) const { return outer(dimension).weight; }

const MemoryAxis& Layout::outer(std::size_t dimension) const {
  return *std::ranges::find(axes, dimension, &MemoryAxis::dimension);
}

std::vector<MemoryAxis> Layout::blocks_of(std::size_t dimension) const {
  std::vector<MemoryAxis> blocks = axes;
  std::erase_if(blocks, [&](const MemoryAxis& axis) {
    return axis.dimension != dimension || axis.block == 0;
  });
  return blocks;
}

Planes Layout::planes() const {
  const auto [left, right, top, bottom] = margins;
  const std::int64_t columns = extents.back();
  const std::int64_t rows = extents.size() > 1 ? extents[extents.size() - 2] : 1;
  const std::int64_t count =
      extents.size() > 2 ? element_count({extents.begin(), extents.end() - 2}) : 1;
  const std::int64_t row_stride = left + columns + right;
  return {columns,
          rows,
          count,
          row_stride,
          row_stride * (top + rows + bottom),
          top * row_stride + left};
}

Layout Layout::transposed(const std::vector<std::size_t>& order) const {
  std::vector<MemoryAxis> renamed = axes;
  for (MemoryAxis& axis : renamed)
    axis.dimension = std::ranges::find(order, axis.dimension) - order.begin();
  Shape shape;
  for (const std::size_t d : order) shape.push_back(extents[d]);
  return {std::move(renamed), std::move(shape)};
}

std::string Layout::tag() const {
  std::string text;
  for (const MemoryAxis& axis : axes) {
    if (axis.block != 0) text += std::to_string(axis.block);
    text += static_cast<char>((axis.block == 0 && !blocks_of(axis.dimension).empty() ? 'A' : 'a') +
                              axis.dimension);
  }
  return text;
}

}  // namespace tiletune::move
