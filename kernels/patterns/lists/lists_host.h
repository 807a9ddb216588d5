// A call of an op on lists of tensors, checked and described. C++11.
#pragma once

#include "kernels/patterns/lists/lists_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

// The input that follows the lists.
enum class Scalars { kNoScalar, kOneScalar, kScalarForEach };

inline Described<lists::Dims> describe_lists(const Operands& inputs, Scalars scalars,
                                             bool reduces) {
  std::size_t members = 1;
  while (members < inputs.size() && !starts_port(inputs, members)) ++members;
  require(members <= lists::kMostMembers, "a list has at most ", lists::kMostMembers, " tensors");
  const std::size_t listed = inputs.size() - (scalars == Scalars::kNoScalar ? 0 : 1);
  require(listed % members == 0, "its lists differ in length");
  for (std::size_t i = members; i < listed; ++i) {
    const Operand& first = inputs[i % members];
    require(starts_port(inputs, i) == (i % members == 0), "its lists differ in length");
    require(elements_in(inputs[i].shape) == elements_in(first.shape), "tensor ", i % members,
            " of ", inputs[i].name, " must have the shape ", first.shape, ", not ",
            inputs[i].shape);
  }
  if (scalars != Scalars::kNoScalar) {
    const uint64_t wanted = scalars == Scalars::kOneScalar ? 1 : members;
    require(elements_in(inputs.back().shape) == wanted, inputs.back().name, " must hold ", wanted,
            ", but its shape is ", inputs.back().shape);
  }
  Described<lists::Dims> made = {lists::Dims(), {}};
  made.dims.members = members;
  for (std::size_t i = 0; i < members; ++i) {
    made.dims.sizes[i] = elements_in(inputs[i].shape);
    made.outputs.push_back(reduces ? Extents(1, 1) : inputs[i].shape);
  }
  return made;
}

}  // namespace operators
}  // namespace tiletune
