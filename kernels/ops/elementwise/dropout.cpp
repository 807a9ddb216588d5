// Ops that apply a dropout's mask. Another kernel has drawn it.
#include "kernels/ops/elementwise/families.h"

namespace tiletune::elementwise {
namespace {

constexpr Data kZeroOrOne{0, 1, 1};

// A mask follows x as that is stored, whatever its format, and may be padded.
void read_mask_of_bits(const Task& /*task*/, Reading& reading) {
  if (reading.inputs[1].dtype() != DType::kU8) throw inexact("Data Types", "its mask is not u8");
}

void read_mask_of_elements(const Task& /*task*/, Reading& reading) {
  if (reading.inputs[1].elements() < reading.inputs[0].elements())
    throw inexact("Input Shapes", "its mask has fewer elements than x");
  reading.inputs[1].shape = reading.inputs[0].shape;
}

}  // namespace

std::vector<Op> dropout_ops() {
  const Tensor keep_prob{.name = "keep_prob", .role = kOne, .like = "x", .data = about(0.9F)};
  const Tensor bytes{.name = "mask", .role = kWhole, .dtype = DType::kU8, .data = kZeroOrOne};
  const Tensor y{.name = "y", .like = "x"};
  const Definition kept_and_scaled{
      {[](Real x, Real mask, Real kept) { return where(mask, x / kept, 0); }}};
  const std::string formula = "y = where(mask, x * (1 / keep_prob), 0)";
  return {
      make_op(
          {.name = "dropout_byte_mask",
           .summary = "Keeps the elements whose byte is not 0, and scales them",
           .dtypes = kAllTypes,
           .profiler_types = {{"DropOutDoMaskV3", "ttt", {}, read_mask_of_elements}},
           .examples = {{"901"}}},
          Meaning{{.inputs = {{"x", kWhole}, bytes, keep_prob}, .outputs = {y}, .formula = formula},
                  kept_and_scaled}),
      make_op({.name = "dropout_do_mask",
               .summary = "Keeps the elements whose bit is set, and scales them",
               .dtypes = kAllTypes,
               .profiler_types = {{"DropOutDoMask", "ttt", {}, read_mask_of_bits},
                                  {"DropOutDoMaskV3", "ttt", {}, read_mask_of_bits}},
               .aliases = {"DropoutBackward"},
               .examples = {{"9001"}, {"3", "f32"}}},
              Meaning{{.inputs = {{"x", kWhole},
                                  {.name = "mask", .role = kWhole, .holds_bits = true},
                                  keep_prob},
                       .outputs = {y},
                       .formula = formula},
                      kept_and_scaled}),
      make_op(
          {.name = "masked_scale",
           .summary = "x * mask * value",
           .dtypes = kAllTypes,
           .attributes = {number_attribute("value", "factor", 1)},
           .profiler_types = {{"MaskedScale", "tt", {"value=1.25"}, read_mask_of_elements},
                              {"DropOutDoMaskV3D", "tt", {"value=1.25"}, read_mask_of_elements}},
           .examples = {{"901", "f32", "value=1.25"}}},
          Meaning{
              {.inputs = {{"x", kWhole}, bytes}, .outputs = {y}, .formula = "y = x * mask * value"},
              {{[](Real x, Real mask, Real value) { return x * mask * value; }}}})};
}

}  // namespace tiletune::elementwise
