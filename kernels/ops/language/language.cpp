#include "kernels/ops/language/language.h"

namespace tiletune {

std::vector<Op> language_ops() {
  using namespace rowwise;
  std::vector<Op> ops;
  for (const auto family : {add_norm_ops, gate_ops, rotary_ops, quantize_ops, fused_quantize_ops})
    std::ranges::copy(family(), std::back_inserter(ops));
  return ops;
}

}  // namespace tiletune
