// The calls of top_k and of the gating of experts, checked and described. C++11.
#pragma once

#include "kernels/ops/routing/top_k_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

inline Described<top_k::Dims> describe_top_k(const Operand& x, int64_t k, bool largest) {
  require(!x.shape.empty(), "x must have an axis");
  const int64_t columns = x.shape.back();
  require_within("the last extent", columns, 1, int64_t{1} << 30);
  require_within("k", k, 1, std::min<int64_t>(columns, top_k::kMostK));
  top_k::Dims d = top_k::Dims();
  d.rows = elements_in(x.shape) / columns;
  d.columns = static_cast<uint32_t>(columns);
  d.k = static_cast<uint32_t>(k);
  d.element_bytes = bytes_of(x.type);
  d.smallest = largest ? 0 : 1;
  d.scale = 1;
  Extents result = x.shape;
  result.back() = k;
  return {d, {result, result}};
}

struct Gating {
  int64_t k;
  std::string scoring;
  bool renormalize;
  float scale;
  float eps;
  std::string extra;
};

// The inputs are the logits, and perhaps a bias.
inline Described<top_k::Dims> describe_gating(const Operands& inputs, const Gating& how) {
  Described<top_k::Dims> made = describe_top_k(inputs[0], how.k, true);
  top_k::Dims& d = made.dims;
  require_within("the number of experts", d.columns, 1, top_k::kMostExperts);
  require_within("k", how.k, 1, top_k::kMostChosenExperts);
  require(d.rows * d.k <= INT32_MAX, "it makes more than 2^31 choices");
  if (inputs.size() > 1) require_shape(inputs[1], Extents(1, d.columns));
  d.has_bias = inputs.size() > 1 ? 1 : 0;
  d.scoring =
      1 + static_cast<uint32_t>(require_among("scoring", how.scoring, {"softmax", "sigmoid"}));
  d.extra = static_cast<uint32_t>(require_among("extra", how.extra, {"none", "scores", "places"}));
  d.renormalizes = how.renormalize ? 1 : 0;
  d.scale = how.scale;
  d.eps = how.eps;
  if (d.extra != top_k::kNothing)
    made.outputs.push_back(d.extra == top_k::kAllScores ? inputs[0].shape
                                                        : Extents(made.outputs[0]));
  return made;
}

}  // namespace operators
}  // namespace tiletune
