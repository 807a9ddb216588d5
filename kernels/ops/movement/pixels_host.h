// Trades an image's channels for pixels, and back. C++11.
#pragma once

#include "kernels/patterns/copy/copy_host.h"

namespace tiletune {
namespace operators {

// An image as n, c, h, w, and where those lie in a format.
struct ImageOrder {
  bool has_channels_last;

  Extents as_nchw(const Extents& s) const {
    return has_channels_last ? Extents{s[0], s[3], s[1], s[2]} : s;
  }
  Extents as_stored(const Extents& s) const {
    return has_channels_last ? Extents{s[0], s[2], s[3], s[1]} : s;
  }
};

// The wide image has block x block times the pixels of the deep one. The axes of the copy are n, c,
// h, w, and the row and the column within a block.
inline DescribedCopy describe_blocks(const Operands& inputs, int64_t block, const std::string& mode,
                                     const std::string& format, bool to_space) {
  const ImageOrder order = {require_among("format", format, {"nchw", "nhwc"}) == 1};
  const bool has_blocks_last = require_among("mode", mode, {"dcr", "crd"}) == 1;
  require(first_shape(inputs).size() == 4, "x must have 4 axes, but its shape is ",
          inputs[0].shape);
  const Extents x = order.as_nchw(inputs[0].shape);
  require(to_space ? x[1] % (block * block) == 0 : x[2] % block == 0 && x[3] % block == 0,
          to_space ? "the channels must be a multiple of the square of "
                   : "height and width must be multiples of ",
          block);
  const Extents deep =
      to_space ? x : Extents{x[0], x[1] * block * block, x[2] / block, x[3] / block};
  const Extents wide = {deep[0], deep[1] / block / block, deep[2] * block, deep[3] * block};
  const Extents d = order.as_nchw(strides_of(order.as_stored(deep)));
  const Extents w = order.as_nchw(strides_of(order.as_stored(wide)));
  const int64_t block_stride = has_blocks_last ? d[1] : wide[1] * d[1];
  Piece piece = {0, 0, 0, 0, {}};
  piece.axes = {{deep[0], d[0], w[0]},
                {wide[1], has_blocks_last ? block * block * d[1] : d[1], w[1]},
                {deep[2], d[2], block * w[2]},
                {deep[3], d[3], block * w[3]},
                {block, block * block_stride, w[2]},
                {block, block_stride, w[3]}};
  return describe_strips(inputs, {order.as_stored(to_space ? wide : deep)},
                         {Strip(1, to_space ? piece : inverse(piece))});
}

inline DescribedCopy describe_depth_to_space(const Operands& inputs, int64_t block,
                                             const std::string& mode, const std::string& format) {
  return describe_blocks(inputs, block, mode, format, true);
}

inline DescribedCopy describe_space_to_depth(const Operands& inputs, int64_t block,
                                             const std::string& mode, const std::string& format) {
  return describe_blocks(inputs, block, mode, format, false);
}

}  // namespace operators
}  // namespace tiletune
