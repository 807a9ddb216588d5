#include "kernels/patterns/fused/fused_op.h"

namespace tiletune {

std::vector<Op> language_ops() {
  using namespace fused;
  const Parameter axis{.name = "axis",
                       .meaning = "axis whose halves are gate and value",
                       .least = -16,
                       .most = 15,
                       .fallback = -1,
                       .alias = "dim"};
  return {
      make_op({.name = "swiglu_op",
               .summary = "Multiplies one half by the SiLU of the other",
               .attributes = {axis},
               .profiler_types = {{"SwiGlu"}},
               .examples = {{"37x166"}, {"9x2", "f32"}, {"6x50", "bf16", "axis=0"}}},
              Meaning{{.inputs = {{.name = "x", .role = kWhole, .is_halved = true}},
                       .outputs = {{"y"}},
                       .formula = "y = silu(x_1) * x_2"},
                      {{[](Real gate, Real value) { return gate / (1 + exp(-gate)) * value; }}}})};
}

}  // namespace tiletune
