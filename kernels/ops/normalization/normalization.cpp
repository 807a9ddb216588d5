#include "kernels/ops/normalization/norms.h"

namespace tiletune {

std::vector<Op> normalization_ops() {
  using namespace rowwise;
  std::vector<Op> ops;
  for (const auto family : {softmax_ops, layer_norm_ops, layer_norm_grad_ops, group_norm_ops,
                            batch_norm_ops, batch_norm_grad_ops})
    std::ranges::copy(family(), std::back_inserter(ops));
  return ops;
}

}  // namespace tiletune
