// TransData: conversions between plain tensors and blocked formats.
#include "base/text.h"
#include "kernels/ops/movement/formats_host.h"
#include "kernels/ops/movement/movement.h"

namespace tiletune::movement {
namespace {

// An index or a shape by the meaning of its axes. A matrix has a batch n, rows w and columns c.
struct Named {
  std::int64_t n, c, d, h, w;
};
using Names = std::vector<std::int64_t Named::*>;

Names names_in(std::string_view plain, std::size_t rank) {
  if (plain == "nd") plain = rank == 4 ? "nchw" : "ncdhw";
  constexpr std::array kMembers{&Named::n, &Named::c, &Named::d, &Named::h, &Named::w};
  Names names;
  for (const char letter : plain)
    names.push_back(kMembers.at(std::string_view("ncdhw").find(letter)));
  return names;
}

// Axes of one name count as one.
Named named(const Names& names, const Shape& shape, Index at) {
  Named point{};
  for (std::size_t axis = 0; axis < names.size(); ++axis)
    point.*names[axis] = point.*names[axis] * shape[axis] + at[axis];
  return point;
}

struct Blocks {
  enum Kind { kImage, kWeights, kMatrix };

  Blocks(std::string_view format, std::string_view plain_format, Shape plain_shape, std::int64_t c0)
      : kind(format == "fractal_nz"          ? kMatrix
             : format.starts_with("fractal") ? kWeights
                                             : kImage),
        plain(std::move(plain_shape)),
        names(kind == kMatrix ? Names(plain.size() - 2, &Named::n)
                              : names_in(plain_format, plain.size())),
        c0(c0) {
    if (kind == kMatrix) names.insert(names.end(), {&Named::w, &Named::c});
    for (std::size_t axis = 0; axis < names.size(); ++axis) size.*names[axis] *= plain[axis];
    c1 = ceil_div(size.c, c0);
  }

  [[nodiscard]] std::int64_t position_of(const Named& p) const {
    const std::int64_t block = p.c / c0;
    std::int64_t row = (((p.n * size.d + p.d) * c1 + block) * size.h + p.h) * size.w + p.w;
    if (kind == kWeights)
      row = (((p.d * c1 + block) * size.h + p.h) * size.w + p.w) * round_up(size.n, 16) + p.n;
    if (kind == kMatrix) row = (p.n * c1 + block) * round_up(size.w, 16) + p.w;
    return row * c0 + p.c % c0;
  }

  // From an index of the blocked tensor. It may lie in the padding.
  [[nodiscard]] Named point_at(Index at) const {
    const Index last = at.last(4);
    if (kind == kImage)
      return {at[0], last[0] * c0 + last[3], at.size() == 6 ? at[1] : 0, last[1], last[2]};
    const std::int64_t row = last[1] * 16 + last[2];
    if (kind == kWeights) {
      const std::int64_t block = at[0] / (size.h * size.w);
      return {row, block % c1 * c0 + at[3], block / c1, at[0] / size.w % size.h, at[0] % size.w};
    }
    std::int64_t batch = 0;
    for (std::size_t axis = 0; axis + 4 < at.size(); ++axis) batch = batch * plain[axis] + at[axis];
    return {batch, last[0] * c0 + last[3], 0, 0, row};
  }

  Kind kind;
  Shape plain;
  Names names;
  std::int64_t c0;
  std::int64_t c1 = 0;
  Named size{1, 1, 1, 1, 1};
};

Definition converted(const Problem& problem) {
  const std::string &from = problem.attrs.text("from"), &to = problem.attrs.text("to");
  const Shape& x = problem.shape();
  if (const Shape size = list_in(problem, "size"); !size.empty()) {
    return [blocks = Blocks(from, to, size, x.back())](std::size_t, Index at) {
      return Origin{0, blocks.position_of(named(blocks.names, blocks.plain, at))};
    };
  }
  if (to.find_first_of("01_") == std::string::npos) {
    return [=](std::size_t, Index at) {
      return Origin{0, position_in(x, [&](std::size_t axis) { return at[to.find(from[axis])]; })};
    };
  }
  const std::int64_t c0 = problem.attrs.integer("c0");
  const Blocks blocks(to, from, x, c0 != 0 ? c0 : size_bytes(problem.dtype()) == 1 ? 32 : 16);
  return [blocks](std::size_t, Index at) {
    const Named p = blocks.point_at(at), &size = blocks.size;
    if (p.n >= size.n || p.c >= size.c || p.w >= size.w) return kFilling;
    if (blocks.kind == Blocks::kMatrix) return Origin{0, (p.n * size.w + p.w) * size.c + p.c};
    return Origin{
        0, position_in(blocks.plain, [&](std::size_t axis) { return p.*blocks.names[axis]; })};
  };
}

struct PlainTensor {
  std::string format;
  Shape shape;
};

// A profile may call any plain tensor ND, and leave out axes of one element.
std::vector<PlainTensor> ways_to_read(const Task::Operand& plain, const std::string& blocked) {
  const std::string label = canonical(plain.format);
  Shape shape = shape_of(plain);
  if (blocked == "fractal_nz") {
    if (shape.size() > 1) return {{"nd", shape}};
    return {{"nd", {1, shape[0]}}, {"nd", {shape[0], 1}}};
  }
  const bool has_depth = blocked == "ndc1hwc0" || blocked == "fractal_z_3d";
  const std::size_t rank = has_depth ? 5 : 4;
  std::vector<std::string> formats{"nchw", "nhwc", "hwcn"};
  if (has_depth) formats = {"ncdhw", "ndhwc", "dhwcn"};
  if (shape.size() == rank && std::ranges::count(formats, label) != 0) return {{label, shape}};
  std::vector<PlainTensor> ways;
  for (const std::string& format : formats) {
    for (std::size_t ones = 0; ones + shape.size() <= rank; ++ones) {
      Shape padded(ones, 1);
      padded.insert(padded.end(), shape.begin(), shape.end());
      padded.resize(rank, 1);
      ways.push_back({format, padded});
    }
  }
  return ways;
}

bool is_stored_as(const PlainTensor& plain, const std::string& format, const Shape& stored) {
  try {
    operators::require_addressable("x", plain.shape);
    operators::require_addressable("y", stored);
    const operators::Blocking blocking = operators::blocking_of(format, plain.format, plain.shape);
    const Shape ours = operators::blocked_shape(
        format, operators::blocked_extents(blocking, plain.shape, stored.back()));
    return ours == stored;
  } catch (const operators::Refusal&) {
    return false;
  }
}

void read_formats(const Task& task, Reading& reading) {
  const Task::Operand &x = task.input(0), &y = task.output();
  if (!x.is_blocked() && !y.is_blocked()) {
    reading.set("from", canonical(x.format));
    return reading.set("to", canonical(y.format));
  }
  const Task::Operand &blocked = x.is_blocked() ? x : y, &plain = x.is_blocked() ? y : x;
  const std::string format = canonical(blocked.format);
  if (plain.is_blocked() || std::ranges::count(operators::known_formats(), format) == 0)
    throw inexact("Formats", fmt::format("no conversion goes from {} to {}", x.format, y.format));
  std::vector<PlainTensor> ways = ways_to_read(plain, format);
  std::erase_if(
      ways, [&](const PlainTensor& way) { return !is_stored_as(way, format, shape_of(blocked)); });
  if (ways.empty()) {
    throw inexact("Formats",
                  fmt::format("its {} tensor has another shape than the plain one gives, "
                              "as with weights in groups",
                              blocked.format));
  }
  const char* plain_side = x.is_blocked() ? "to" : "from";
  reading.set(plain_side, ways[0].format);
  if (ways[0].format != ways.back().format) reading.assumed.emplace_back(plain_side);
  reading.set(x.is_blocked() ? "from" : "to", format);
  if (x.is_blocked()) return reading.set("size", ways[0].shape);
  reading.inputs[0].shape = ways[0].shape;
  reading.set("c0", blocked.shape.back());
}

Parameter format_attribute(std::string name, std::string meaning, std::string alias) {
  return {.name = std::move(name),
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kChoice,
          .choices = operators::known_formats(),
          .alias = std::move(alias)};
}

}  // namespace

Op trans_data() {
  return make_op(
      {.name = "trans_data",
       .summary = "Converts a tensor to or from a blocked format",
       .attributes = {format_attribute("from", "format of the input", "src_format"),
                      format_attribute("to", "format of the result", "dst_format"),
                      optional_list("size", "shape of the result, if the input is blocked"),
                      {.name = "c0",
                       .meaning = "elements of a block; 0 is 16, or 32 of one byte",
                       .least = 0,
                       .most = 1024,
                       .fallback = 0}},
       .profiler_types = {{"TransData", "t", {}, read_formats}},
       .aliases = {"format_cast", "NpuFormatCast"},
       .examples = {{"2x19x5x7", "f16", "from=nchw;to=nc1hwc0"},
                    {"3x2x16x16", "f32", "from=fractal_nz;to=nd;size=20:40"}}},
      {host("kernels/ops/movement/formats_host.h", "describe_trans_data",
            operators::describe_trans_data),
       converted});
}

}  // namespace tiletune::movement
