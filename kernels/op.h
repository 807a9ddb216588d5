// An op as the tuner sees it: a planner, kernels to run, and the means to judge them.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <memory>
#include <span>

#include "kernels/gpu/copy.h"
#include "kernels/test_data.h"
#include "planner/op_planner.h"

namespace tiletune {

struct TensorSpec {
  enum class Role { kInput, kOutput, kWorkspace };

  std::string name;
  Role role;
  DType dtype;
  Shape shape;
  // Unit u (a row or a group) owns this many elements, from u times as many. 0: all share them.
  std::int64_t unit_elements = 0;
  std::optional<float> neutral{};  // what an input is when the user gives only the others
};

// Fills in an input's elements from `first` on, exactly as the kernel sees them. Wherever
// elements travel as floats, an i32 is the float with the same bits.
using InputReader = std::function<void(std::size_t tensor, std::int64_t first, std::span<float>)>;

// The same for test data, before it is rounded to the input's type.
using Generator = InputReader;

// An element passes if |error| <= limit x its scale.
struct Tolerance {
  double limit;
  // Otherwise NaN and inf count as one: which of them a sum becomes depends on its order.
  bool exact_specials = false;
};

// The right answers, in f64. It shares no code with the kernels.
class Reference {
 public:
  virtual ~Reference() = default;
  virtual void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
                      std::span<double> scales) = 0;
  [[nodiscard]] virtual Tolerance tolerance(DataKind kind) const = 0;
};

// For a scale that is the size of the answer plus that of the terms that may cancel in it.
Tolerance usual_tolerance(DType type, DataKind kind);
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

class OpKernels {
 public:
  virtual ~OpKernels() = default;

  // In the order of the kernel's arguments. The first output is the main one.
  [[nodiscard]] virtual std::vector<TensorSpec> tensors(const Problem&, const Candidate&) const = 0;
  // The kernel's entry, for one core.
  virtual void run(const Problem&, const Candidate&, std::span<std::uint8_t* const>) const = 0;

  // The exported entry is the same for all problems, so it may have an input that this one lacks.
  [[nodiscard]] virtual std::optional<std::size_t> unused_argument(const Problem&) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual Generator generator(const Problem&, DataKind) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Reference> reference(const Problem&, const Candidate&,
                                                             InputReader) const = 0;
};

struct Op {
  const OpPlanner& planner;
  // A built-in op has one of these two.
  const OpKernels* kernels = nullptr;  // on an NPU
  gpu::CopyMaker copy = nullptr;       // on a GPU, with a gpu::Planner

  [[nodiscard]] bool on_gpu() const { return copy != nullptr; }
};

std::span<const Op> all_ops();

// Null if there is none of that name.
const Op* tunable(std::string_view name);
// Both throw InputError for an unknown name.
const Op& find_op(std::string_view name);
const SizedOp& find_sized_op(std::string_view name);

// Those of the temp-size table that have no kernels.
std::vector<const SizedOp*> ops_that_are_only_sized();

// Throws InputError if the op is for NPUs and the device is a GPU, or the other way round.
void check_device_kind(const Op& op, const Device& device);

// Changes whenever the op's kernel sources do.
std::string kernel_hash(const Op& op);

}  // namespace tiletune
