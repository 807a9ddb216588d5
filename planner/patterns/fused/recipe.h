// What a fused op computes for one problem. kernels/patterns/fused/fused_op.h shows how to make
// one.
#pragma once

#include "planner/patterns/fused/fused_host.h"
#include "planner/problem/problem.h"

namespace tiletune::fused {

using operators::UsualAxes;

// Test data. Hard data is up to `hard_factor` times as large and far smaller, and unless that is 1
// it also has infinities, NaN and zeros. Integers take the whole numbers of the range.
struct Data {
  float low = -4;
  float high = 4;
  float hard_factor = 16;
  std::optional<float> mostly{};  // the value of all but about one element of a group
};
inline constexpr Data kPositive{0.25F, 4, 1};
// For a setting such as a learning rate.
constexpr Data about(float value) { return {value * 0.999F, value, 1}; }

struct Tensor {
  std::string name;
  // An output is kWhole, kPerGroup, or kPerPosition if the formula gives it a total().
  Role role = kAny;
  // Of an output, and of an input that the user leaves out. Otherwise that has the type of the
  // input `like`, or the one that PyTorch's promotion gives: a float one if the formula needs that.
  std::optional<DType> dtype{};
  std::string like{};
  Data data{};
  bool is_halved = false;  // along the attribute `axis`; the formula calls them NAME_1 and NAME_2
  bool holds_bits = false;
};

// The pattern reads the attributes `axes`, `keepdims`, `axis`, `depth` and `groups` if the op has
// them. The formula knows the inputs, the attributes that are real numbers, and these indices:
//
//   position     within a group, or if there are none in the whole space
//   row, column  along the last two axes
//
// With `groups`, axis 1 is seen as groups by their channels, so the space has one axis more, and
// inputs may be kPerChannel but not kAny.
struct Recipe {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::string formula;
  UsualAxes axes = UsualAxes::kNoGroups;
  bool keepdims = true;     // unless it is an attribute
  std::int64_t groups = 0;  // of channels, unless it is an attribute
  bool has_indices = false;
  // The last axis is of pairs (a, b). partner(x) makes them (b, a), and turned(x) makes them (-b,
  // a).
  bool has_pairs = false;
  std::vector<std::string> numbers{};  // the real attributes, which the pattern fills in
};

}  // namespace tiletune::fused
