// A call of GroupNorm, checked and described. C++11.
#pragma once

#include "kernels/ops/groupnorm/groupnorm_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

inline Described<groupnorm::Dims> describe_groupnorm(const Operands& inputs, int64_t groups,
                                                     float eps) {
  const Extents& x = inputs[0].shape;
  require(x.size() >= 2, "x must be N x C and any further axes, not ", x);
  require(x[1] % groups == 0, x[1], " channels are not divisible by ", groups, " groups");
  require_shape(inputs[1], {x[1]});
  require_shape(inputs[2], {x[1]});
  const Extents each_group{x[0], groups};
  return {groupnorm::make_dims(x.data(), x.size(), bytes_of(inputs[0].type), groups, eps),
          {x, each_group, each_group}};
}

}  // namespace operators
}  // namespace tiletune
