// The planning half of the Map pattern: element-wise ops with NumPy's broadcasting.
// kernels/patterns/map/map_op.h shows how to make one.
#pragma once

#include "planner/op_planner.h"
#include "planner/patterns/map/map_tiling.h"

namespace tiletune::map {

struct Descriptor {
  struct Output {
    std::string name;
    Type type = kPromoted;
  };

  // The pattern adds the knobs. Types are among f16, bf16 and f32. Attributes are real numbers,
  // and only the scalar may be optional.
  OpInfo info;
  std::vector<std::string> inputs;
  std::vector<Output> outputs;
  // That each element goes through. Bounds rest on them, so list too few rather than too many.
  std::vector<CostClass> instructions;
  double tolerance_ulps = 1;  // units in the last place of each output's type
  // Of hard test data. Some results should overflow f16, and most should not.
  float hard_magnitude = 65000;
};

// For a formula that takes a scalar in place of its last input.
Parameter scalar_attribute(std::string meaning);

// It refers to the descriptor.
std::unique_ptr<OpPlanner> make_planner(const Descriptor& op, const Form& form);

// Throws InputError if the inputs do not broadcast.
Shape output_shape(const Problem& problem);
Dims dims_of(const Problem& problem);
DType dtype_of(Type type);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

}  // namespace tiletune::map
