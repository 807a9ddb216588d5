#include "kernels/ops/add/add.asc.h"
#include "kernels/patterns/map/map_op.h"

namespace tiletune {

Op add_op() {
  const map::Descriptor descriptor{
      .info = {.name = "add",
               .summary = "Adds a scalar, or a second tensor with broadcasting",
               .attributes = {map::scalar_attribute("number to add, in place of a second shape")},
               .mixes_dtypes = true,
               .profiler_types = {{"Add", "tt"}, {"AddV2", "tt"}, {"Adds"}}},
      .inputs = {"x", "y"},
      .outputs = {{"z"}},
      .instructions = {CostClass::kAdd}};
  return map::make_op<add::Formula>(descriptor, [](double x, double y) { return x + y; });
}

}  // namespace tiletune
