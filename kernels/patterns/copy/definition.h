// What a copy means: for each element of an output, where it comes from. An op says so in its own
// terms, one index at a time, and knows nothing of the kernel's boxes.
#pragma once

#include "kernels/judge/reference.h"

namespace tiletune::copying {

// One number for each axis.
using Index = std::span<const std::int64_t>;

struct Origin {
  std::size_t input;
  std::int64_t position;  // in the order of memory
};

// The element is the attribute `value`, or zero if the op has none.
inline constexpr Origin kFilling{SIZE_MAX, 0};

using Definition = std::function<Origin(std::size_t output, Index at)>;

// Of the element whose index on each axis is along(axis).
template <class Along>
std::int64_t position_in(const Shape& shape, Along along) {
  std::int64_t position = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    position = position * shape[axis] + along(axis);
  return position;
}

// `tensors` are the inputs and then the outputs.
std::unique_ptr<Reference> make_reference(const Problem& problem, std::vector<TensorSpec> tensors,
                                          Definition definition, InputReader read);

// Every element is unrelated to its neighbours. Hard data also has the bits that arithmetic loses.
Generator make_generator(DType type, DataKind kind);

}  // namespace tiletune::copying
