// Converts between plain tensors and the blocked formats that the cube unit reads. C++11.
#pragma once

#include "kernels/patterns/copy/copy_host.h"

namespace tiletune {
namespace operators {

constexpr int64_t kFractalRows = 16;

inline std::vector<std::string> known_formats() {
  return {"nd",    "nchw",    "nhwc",     "hwcn",      "ncdhw",        "ndhwc",
          "dhwcn", "nc1hwc0", "ndc1hwc0", "fractal_z", "fractal_z_3d", "fractal_nz"};
}

inline bool is_blocked_format(const std::string& format) {
  return format == "nc1hwc0" || format == "ndc1hwc0" || format.compare(0, 8, "fractal_") == 0;
}

// How a blocked format stores a plain tensor: some axes, and then c0 elements of one of them.
struct Blocking {
  std::vector<std::size_t> order;  // of the plain axes
  std::size_t blocked;             // the one that counts blocks of c0
  bool has_fractals;               // the last in the order is padded to whole fractals
};

// The places of these axes in a plain format, whose name has a letter for each.
inline std::vector<std::size_t> axes_named(const std::string& letters, const std::string& plain,
                                           const Extents& shape) {
  const std::string known = plain != "nd" ? plain : letters.size() == 4 ? "nchw" : "ncdhw";
  require(known.size() == letters.size(), "there is no conversion between these formats");
  require(shape.size() == letters.size(), "the plain tensor must have ", letters.size(),
          " axes, but its shape is ", shape);
  std::vector<std::size_t> axes;
  for (const char letter : letters) axes.push_back(known.find(letter));
  return axes;
}

inline Blocking blocking_of(const std::string& format, const std::string& plain,
                            const Extents& shape) {
  if (format == "fractal_nz") {
    require(shape.size() >= 2, "fractal_nz needs a matrix, not ", shape);
    Blocking nz = {{}, shape.size() - 1, true};
    for (std::size_t axis = 0; axis < shape.size(); ++axis) nz.order.push_back(axis);
    std::swap(nz.order[shape.size() - 2], nz.order.back());
    return nz;
  }
  const std::string letters = format == "nc1hwc0"     ? "nchw"
                              : format == "ndc1hwc0"  ? "ndchw"
                              : format == "fractal_z" ? "chwn"
                                                      : "dchwn";
  const std::vector<std::size_t> order = axes_named(letters, plain, shape);
  return {order, order[letters.find('c')], letters.back() == 'n'};
}

// One for each axis in the order, and c0.
inline Extents blocked_extents(const Blocking& blocking, const Extents& shape, int64_t c0) {
  Extents extents;
  for (const std::size_t axis : blocking.order)
    extents.push_back(axis == blocking.blocked ? (shape[axis] + c0 - 1) / c0 : shape[axis]);
  if (blocking.has_fractals)
    extents.back() += (kFractalRows - extents.back() % kFractalRows) % kFractalRows;
  extents.push_back(c0);
  require_addressable("the blocked tensor", extents);
  return extents;
}

// As the vendor writes it.
inline Extents blocked_shape(const std::string& format, Extents extents) {
  if (format.compare(0, 8, "fractal_") != 0) return extents;
  extents[extents.size() - 2] /= kFractalRows;
  extents.insert(extents.end() - 1, kFractalRows);
  for (; format != "fractal_nz" && extents.size() > 4; extents.erase(extents.begin()))
    extents[1] *= extents[0];
  return extents;
}

// Into the blocked format: the whole blocks, the last one with its zeros, and the rows of zeros.
inline std::vector<Strip> packing(const Blocking& blocking, const Extents& shape,
                                  const Extents& extents) {
  const Extents from = strides_of(shape), to = strides_of(extents);
  const int64_t c0 = extents.back(), channel = from[blocking.blocked];
  const int64_t whole = shape[blocking.blocked] / c0, rest = shape[blocking.blocked] % c0;
  Piece others = {0, 0, 0, 0, {}};
  int64_t block = 0;
  for (std::size_t i = 0; i < blocking.order.size(); ++i) {
    const std::size_t axis = blocking.order[i];
    if (axis == blocking.blocked) block = to[i];
    if (axis != blocking.blocked) others.axes.push_back({shape[axis], from[axis], to[i]});
  }
  const int64_t last_from = whole * c0 * channel, last_to = whole * block;
  const int64_t rows = shape[blocking.order.back()], sheet = extents[extents.size() - 2] * c0;
  const Piece sheets = {
      0, 0, 0, 0, {{static_cast<int64_t>(elements_in(extents)) / sheet, 0, sheet}}};
  return {{extended(extended(others, {whole, c0 * channel, block}), {c0, channel, 1})},
          {extended(others, {rest, channel, 1}, last_from, last_to),
           as_constant(extended(others, {(c0 - rest) % c0, 0, 1}, 0, last_to + rest))},
          {as_constant(extended(sheets, {sheet - rows * c0, 0, 1}, 0, rows * c0))}};
}

inline DescribedCopy describe_reordering(const Operands& inputs, const std::string& from,
                                         const std::string& to) {
  const Extents shape = first_shape(inputs), dense = strides_of(shape);
  require(from != "nd" && to != "nd", "nd names no axes, so it goes only with a blocked format");
  Extents result, strides;
  for (const std::size_t axis : axes_named(to, from, shape)) {
    result.push_back(shape[axis]);
    strides.push_back(dense[axis]);
  }
  return describe_view(inputs, result, result, strides, 0);
}

// `size` is the shape of a plain result. A c0 of 0 is the usual one.
inline DescribedCopy describe_trans_data(const Operands& inputs, const std::string& from,
                                         const std::string& to, const Extents& size, int64_t c0) {
  require_among("from", from, known_formats());
  require_among("to", to, known_formats());
  const Extents shape = first_shape(inputs);
  const bool unpacks = is_blocked_format(from);
  require(!unpacks || !is_blocked_format(to), "one of the two formats must be plain");
  require(unpacks != size.empty(), "size is needed just when the input is blocked");
  if (!unpacks && !is_blocked_format(to)) return describe_reordering(inputs, from, to);

  const Extents& plain = unpacks ? size : shape;
  require_addressable("the plain tensor", plain);
  if (c0 == 0) c0 = unpacks ? shape.back() : bytes_of(inputs[0].type) == 1 ? 32 : 16;
  const Blocking blocking = blocking_of(unpacks ? from : to, unpacks ? to : from, plain);
  const Extents extents = blocked_extents(blocking, plain, c0);
  const Extents stored = blocked_shape(unpacks ? from : to, extents);
  const std::vector<Strip> strips = packing(blocking, plain, extents);
  if (!unpacks) return describe_strips(inputs, {stored}, strips);
  require(shape == stored, "in ", from, " a tensor of ", plain, " has the shape ", stored);
  return describe_strips(inputs, {plain}, {{inverse(strips[0][0])}, {inverse(strips[1][0])}});
}

}  // namespace operators
}  // namespace tiletune
