#include "kernels/patterns/fused/fused_op.h"

namespace tiletune {

std::vector<Op> reduction_ops() {
  using namespace fused;
  const Parameter keepdims = switch_of("keepdims", "keep the reduced axes, with extent 1");
  return {
      make_op({.name = "reduce_sum_op",
               .summary = "Adds up over any axes",
               .attributes = {keepdims},
               .examples = {{"90001", "f32"},
                            {"37x83", "f16", "axes=1"},
                            {"700x83", "bf16", "axes=0"},
                            {"6x20x49", "f32", "axes=0:2"},
                            {"3x50x7x5", "f16", "axes=1:3"},
                            {"9x1", "f32", "axes=1"},
                            {"1"}}},
              Meaning{{.inputs = {{"x"}},
                       .outputs = {{"y", kPerGroup}},
                       .formula = "y = sum(x)",
                       .axes = UsualAxes::kAll},
                      {{[](Real, Real, Real sum) { return sum; }},
                       {sum_of([](Real x) { return x; })}}}),
      make_op({.name = "arg_max",
               .summary = "Finds the first largest element",
               .attributes = {keepdims},
               .examples = {{"37x83"}, {"2x30001", "f32"}, {"70x83", "f32", "axes=0"}}},
              Meaning{{.inputs = {{.name = "x", .data = {-4, 4, 1}}},
                       .outputs = {{"index", kPerGroup, DType::kI32}},
                       .formula = "index = amin(where(x == amax(x), position, 16777216))",
                       .axes = UsualAxes::kLast,
                       .has_indices = true},
                      {{[](Real, Real, Real, Real, Real, Real, Real negated) { return -negated; }},
                       {largest_of([](Real x) { return x; }),
                        largest_of([](Real x, Real position, Real, Real, Real, Real most) {
                          return where(x == most, -position, -HUGE_VAL);
                        })}}})};
}

}  // namespace tiletune
