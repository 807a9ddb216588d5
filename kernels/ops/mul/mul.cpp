#include "kernels/ops/mul/mul.asc.h"
#include "kernels/patterns/map/map_op.h"

namespace tiletune {

Op mul_op() {
  const map::Descriptor descriptor{
      .info = {.name = "mul",
               .summary = "Multiplies by a scalar, or by a second tensor with broadcasting",
               .attributes = {map::scalar_attribute(
                   "number to multiply by, in place of a second shape")},
               .mixes_dtypes = true,
               .profiler_types = {{"Mul", "tt"}, {"Muls"}}},
      .inputs = {"x", "y"},
      .outputs = {{"z"}},
      .instructions = {CostClass::kMul},
      .hard_magnitude = 400};
  return map::make_op<mul::Formula>(descriptor, [](double x, double y) { return x * y; });
}

}  // namespace tiletune
