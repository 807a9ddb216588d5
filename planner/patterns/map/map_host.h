// A call of an element-wise op, checked and described. C++11.
#pragma once

#include "planner/npu/common_host.h"
#include "planner/patterns/map/map_lookup.h"

namespace tiletune {
namespace operators {

// The scalar stands in for a last input that is left out.
inline Described<map::Dims> describe_map(const Operands& inputs, float scalar,
                                         const std::vector<float>& numbers, std::size_t outputs) {
  require(!inputs.back().is_given || scalar == 0, "it takes either ", inputs.back().name,
          " or scalar");
  std::vector<map::Input> given;
  Extents whole;
  for (const Operand& input : inputs) {
    if (!input.is_given) continue;
    const Extents& shape = input.shape;
    given.push_back({shape.data(), shape.size(),
                     input.type == kF32    ? map::kF32
                     : input.type == kBf16 ? map::kBf16
                                           : map::kF16});
    if (shape.size() > whole.size()) whole.insert(whole.begin(), shape.size() - whole.size(), 1);
    for (std::size_t back = 1; back <= shape.size(); ++back) {
      const int64_t own = shape[shape.size() - back];
      int64_t& extent = whole[whole.size() - back];
      require(own == 1 || extent == 1 || own == extent, "the shape ", shape, " of ", input.name,
              " does not broadcast with ", inputs[0].shape);
      extent = std::max(extent, own);
    }
  }
  map::Dims dims = map::make_dims(given.data(), given.size());
  if (!inputs.back().is_given) dims = map::with_scalar(dims, scalar);
  std::copy(numbers.begin(), numbers.end(), dims.attributes);
  return {dims, std::vector<Extents>(outputs, whole)};
}

}  // namespace operators
}  // namespace tiletune
