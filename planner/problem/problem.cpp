#include "planner/problem/problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

// In the order of DType; the first spelling is the one we print.
constexpr std::array<std::array<const char*, 5>, 15> kDTypeSpellings{{
    {"f16", "fp16", "float16", "half"},
    {"bf16", "bfloat16", "dt_bf16"},
    {"f32", "fp32", "float32", "float"},
    {"i8", "int8", "s8"},
    {"u8", "uint8"},
    {"i16", "int16", "s16"},
    {"u16", "uint16"},
    {"i32", "int32", "s32"},
    {"u32", "uint32"},
    {"i64", "int64", "s64"},
    {"u64", "uint64"},
    {"bool"},
    {"f64", "fp64", "float64", "double"},
    {"f8_e4m3"},
    {"f8_e5m2"},
}};

Shape parse_shape(std::string_view text, bool may_be_empty) {
  const std::string field = fmt::format("shape '{}'", text);
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')'))) {
    text = trim(text.substr(1, text.size() - 2));
    if (text.ends_with(',')) text.remove_suffix(1);  // Python's "(8,)"
  }
  const auto pieces = split(text, "xX,*");
  const auto is_group = [](std::string_view piece) { return piece.size() == 3 && piece[0] == '0'; };
  if (text.find(',') != text.npos &&
      (text.find_first_of("xX*") != text.npos || std::ranges::any_of(pieces, is_group))) {
    throw InputError(field, "a comma could separate extents or thousands",
                     "Write each extent as plain digits, such as 4096x768");
  }
  if (pieces.size() > kMaxRank) {
    throw InputError(field, fmt::format("its rank is {}; the limit is {}", pieces.size(), kMaxRank),
                     "Merge neighbouring axes");
  }
  Shape shape;
  std::int64_t elements = 1;
  for (const std::string_view piece : pieces) {
    const auto extent = to_integer(piece);
    const bool digits = !piece.empty() && piece.find_first_not_of("0123456789") == piece.npos;
    if (!extent && !digits) {
      throw InputError(
          field, fmt::format("dimension {} ('{}') is not a whole number", shape.size() + 1, piece),
          "Write the extents outermost first, such as 2x320x64x64");
    }
    if (extent && *extent < (may_be_empty ? 0 : 1)) {
      throw InputError(field, fmt::format("dimension {} is {}", shape.size() + 1, *extent),
                       "Every dimension must be positive; give a dynamic one its real extent");
    }
    const auto product =
        extent ? checked_product(elements, std::max<std::int64_t>(*extent, 1)) : std::nullopt;
    if (!product || *product > kMaxElements) {
      throw InputError(field, "it is too large: the element count overflows the limit of 2^48",
                       "Check the dimensions");
    }
    elements = *product;
    shape.push_back(*extent);
  }
  return shape;
}

}  // namespace

std::vector<Shape> parse_shapes(std::string_view text, bool may_be_empty) {
  std::vector<Shape> shapes;
  for (const std::string_view piece : split(text, ":"))
    shapes.push_back(parse_shape(piece, may_be_empty));
  return shapes;
}

std::optional<DType> dtype_named(std::string_view text) {
  const std::string word = canonical(text);
  for (std::size_t i = 0; i < kDTypeSpellings.size(); ++i) {
    const auto matches = [&](const char* spelling) {
      return spelling != nullptr && word == spelling;
    };
    if (std::ranges::any_of(kDTypeSpellings[i], matches)) return static_cast<DType>(i);
  }
  return std::nullopt;
}

DType parse_dtype(std::string_view text) {
  if (const auto type = dtype_named(text)) return *type;
  std::vector<std::string> known;
  for (const auto& spellings : kDTypeSpellings) known.emplace_back(spellings[0]);
  throw InputError("dtype", fmt::format("'{}' is unknown", text), suggest(text, known));
}

Scope parse_scope(std::string_view text) {
  return static_cast<Scope>(parse_choice(text, "scope", {"operator", "call"}));
}

L2State parse_l2_state(std::string_view text) {
  return static_cast<L2State>(parse_choice(text, "l2", {"cold", "warm", "dirty"}));
}

std::int64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
}

std::string to_string(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

std::int64_t TensorType::bytes() const { return element_count(shape) * size_bytes(dtype); }

std::string shape_text(const Problem& problem) {
  std::string text;
  for (const TensorType& input : problem.inputs)
    text += (text.empty() ? "" : ":") + to_string(input.shape);
  return text;
}

std::string dtype_text(const Problem& problem) {
  std::vector<std::string> names;
  for (const TensorType& input : problem.inputs) names.emplace_back(name(input.dtype));
  const char* first = name(problem.dtype());
  if (std::ranges::count(names, first) == std::ssize(names)) return first;
  return fmt::to_string(fmt::join(names, ":"));
}

std::string shape_field(const Problem& problem) {
  return fmt::format("shape '{}'", shape_text(problem));
}

const char* name(DType type) { return kDTypeSpellings.at(static_cast<std::size_t>(type))[0]; }
const char* name(Scope scope) { return scope == Scope::kCall ? "call" : "operator"; }
const char* name(L2State state) {
  return std::array{"cold", "warm", "dirty"}.at(static_cast<std::size_t>(state));
}

}  // namespace tiletune
