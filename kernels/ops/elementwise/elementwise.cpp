#include "kernels/patterns/fused/fused_op.h"

namespace tiletune {

std::vector<Op> elementwise_ops() {
  using namespace fused;
  return {
      make_op({.name = "sub",
               .summary = "Subtracts, with broadcasting",
               .dtypes = kAllTypes,
               .profiler_types = {{"Sub", "tt"}},
               .examples = {{"9001"},
                            {"5x37x83:37x1", "f32"},
                            {"70x9:9", "f16:f32"},
                            {"7x1x5:3x1", "i32"},
                            {"300:1", "i8"},
                            {"1", "i64"},
                            {"40x33:40x1", "u8:f16"}}},
              Meaning{{.inputs = {{"x"}, {"y"}}, .outputs = {{"z"}}, .formula = "z = x - y"},
                      {{[](Real x, Real y) { return x - y; }}}}),
      make_op({.name = "where",
               .summary = "Chooses between two tensors",
               .dtypes = kAllTypes,
               .profiler_types = {{"SelectV2", "ttt"}},
               .examples = {{"9001:9001:9001"},
                            {"37x1:37x83:83", "f32"},
                            {"9x70:9x70:1", "bool:bf16:bf16"},
                            {"1:1:1", "f32"},
                            {"33:33:1", "bool:i64:i64"}}},
              Meaning{{.inputs = {{"condition", kAny, DType::kBool}, {"x"}, {"y"}},
                       .outputs = {{"z"}},
                       .formula = "z = where(condition, x, y)"},
                      {{[](Real condition, Real x, Real y) { return where(condition, x, y); }}}}),
      make_op({.name = "less",
               .summary = "Compares",
               .dtypes = kAllTypes,
               .examples = {{"9001"}, {"37x83:37x1", "f32"}, {"50:1", "i64"}}},
              Meaning{{.inputs = {{"x"}, {"y"}},
                       .outputs = {{"z", kWhole, DType::kBool}},
                       .formula = "z = x < y"},
                      {{[](Real x, Real y) { return x < y; }}}}),
      make_op({.name = "dropout_do_mask",
               .summary = "Keeps the elements whose bit is set, and scales them",
               .dtypes = kAllTypes,
               .profiler_types = {{"DropOutDoMask", "ttt"}},
               .examples = {{"9001"}, {"3", "f32"}}},
              Meaning{{.inputs = {{"x", kWhole},
                                  {.name = "mask", .role = kWhole, .holds_bits = true},
                                  {.name = "keep_prob", .role = kOne, .data = about(0.9F)}},
                       .outputs = {{"y"}},
                       .formula = "y = where(mask, x * (1 / keep_prob), 0)"},
                      {{[](Real x, Real mask, Real kept) { return where(mask, x / kept, 0); }}}})};
}

}  // namespace tiletune
