// The tensors of a kernel, the data that they are given, and the answers that they must hold.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <span>

#include "base/arithmetic.h"
#include "kernels/judge/test_data.h"
#include "planner/problem/problem.h"

namespace tiletune {

struct TensorSpec : TensorType {
  enum class Role { kInput, kOutput, kWorkspace };
  enum class Use {
    kWhole,
    kIndices,  // addresses depend on it, so a timing run gets its plain test data too
    kTable,    // only the parts that indices name are touched
  };

  std::string name;
  Role role;
  // Unit u (a row or a group) owns this many elements, from u times as many. 0: all share them.
  // If no tensor has units, a large problem is sampled by cores.
  std::int64_t unit_elements = 0;
  std::optional<float> neutral{};  // what an input is when the user gives only the others
  // The argument that it is a member of, if that is a list of tensors. Members stand together, and
  // are named LIST_0, LIST_1 and so on.
  std::string list{};
  Use use = Use::kWhole;
  // Of an output: the input that it is, changed in place. The two have one name.
  std::optional<std::size_t> updates{};
};

// Fills in an input's elements from `first` on, exactly as the kernel sees them. Wherever
// elements travel as floats, an integer of 32 or 64 bits is the float with the bits of an i32: see
// element_codec.h.
using InputReader = std::function<void(std::size_t tensor, std::int64_t first, std::span<float>)>;

// The same for test data, before it is rounded to the input's type.
using Generator = InputReader;

// An element passes if |error| <= limit x its scale.
struct Tolerance {
  double limit;
  // Otherwise NaN and inf count as one: which of them a sum becomes depends on its order.
  bool exact_specials = false;
  bool exact_zeros = false;  // with their signs
};

// The scale of an element that may hold anything, since the data leaves it open.
inline constexpr double kAnyValue = -1;
// And of one that was not worked out, to save time. The verdict is then `sampled`.
inline constexpr double kNotJudged = -2;

// The right answers, in f64. It shares no code with the kernels.
class Reference {
 public:
  virtual ~Reference() = default;
  virtual void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
                      std::span<double> scales) = 0;
  [[nodiscard]] virtual Tolerance tolerance(DataKind kind) const = 0;

  // Of an op that works in place, before any answer is asked for: only these units' updates are
  // made. They are ascending and apart, and none stands for all.
  virtual void update_with(std::span<const Range> /*units*/) {}
  // The elements of an output that those updates reach.
  [[nodiscard]] virtual std::vector<Range> updated(std::size_t /*tensor*/) const { return {}; }
};

// For a scale that is the size of the answer plus that of the terms that may cancel in it.
inline Tolerance usual_tolerance(DType type, DataKind kind) {
  if (type == DType::kF32) return {kind == DataKind::kHard ? 1e-3 : 1e-4};
  return {type == DType::kF16 ? 1e-3 : 8e-3};
}

// The gap between neighbouring numbers of a float type near `value`.
inline double unit_in_last_place(DType type, double value) {
  const int fraction_bits = type == DType::kF32 ? 23 : type == DType::kF16 ? 10 : 7;
  const double least_normal = type == DType::kF16 ? 0x1p-14 : 0x1p-126;
  constexpr std::uint64_t kExponentBits = std::uint64_t{0x7ff} << 52;
  const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & kExponentBits);
  return std::max(power, least_normal) * (1.0 / (1 << fraction_bits));
}

// What every scale of such a tolerance starts from: below the normal numbers even the nearest one
// is a whole step off.
inline double least_scale(DType type) {
  return unit_in_last_place(type, 0) / usual_tolerance(type, DataKind::kPlain).limit;
}

}  // namespace tiletune
