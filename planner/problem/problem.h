// What the user asks about: one op on one set of tensors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "planner/problem/dtype.h"

namespace tiletune {

// Extents, outermost first.
using Shape = std::vector<std::int64_t>;

inline constexpr std::size_t kMaxRank = 16;
// Leaves room in 64 bits for padding and for several f32 copies of a tensor.
inline constexpr std::int64_t kMaxElements = std::int64_t{1} << 48;

enum class Scope {
  kOperator,  // tensors start and end in global memory; all cores may work
  kCall,      // one call on tensors that already lie in one core's UB
};

enum class L2State {
  kCold,
  kWarm,   // it holds whatever fits of the kernel's data
  kDirty,  // it is full of what other kernels wrote, which must go back to memory first
};

// The order of a tensor's elements in memory, under the vendor's name for it, such as aBcd16b.
struct Format {
  std::string name;  // empty: dense, with the last axis innermost
  // Spare elements around the last two axes, as ACL has them: left, right, top, bottom.
  std::array<std::int64_t, 4> margins{};

  friend bool operator==(const Format&, const Format&) = default;
};

struct TensorType {
  Shape shape;
  DType dtype = DType::kF16;
  Format format{};

  [[nodiscard]] std::int64_t bytes() const;  // without any padding of the format
  friend bool operator==(const TensorType&, const TensorType&) = default;
};

struct Problem {
  using Flags = std::vector<std::pair<std::string, std::string>>;  // each with its value

  std::string op;
  // Those that the user names. An op works out its other inputs, and its outputs, from them.
  std::vector<TensorType> inputs;
  Fields attrs;
  Scope scope = Scope::kOperator;
  L2State l2 = L2State::kCold;
  std::string spec{};  // the path of a user's kernel spec, or of a project
  Flags flags{};       // of a project: those that ask for this call

  // Of the first input. A user's kernel may have none.
  [[nodiscard]] const Shape& shape() const { return inputs.front().shape; }
  [[nodiscard]] DType dtype() const { return inputs.empty() ? DType::kF16 : inputs.front().dtype; }
};

// As --shape and --dtype take them: "8x128:128", and "f16" or, where types differ, "f16:f32".
std::string shape_text(const Problem& problem);
std::string dtype_text(const Problem& problem);
// "shape '8x128:128'", to start a message with.
std::string shape_field(const Problem& problem);

// "2x320x64x64", "2,320,64,64" or "[2, 320, 64, 64]"; ':' separates inputs.
std::vector<Shape> parse_shapes(std::string_view text, bool may_be_empty = false);
std::optional<DType> dtype_named(std::string_view text);
DType parse_dtype(std::string_view text);
Scope parse_scope(std::string_view text);
L2State parse_l2_state(std::string_view text);

std::int64_t element_count(const Shape& shape);
std::string to_string(const Shape& shape);
const char* name(Scope scope);
const char* name(L2State state);

}  // namespace tiletune
