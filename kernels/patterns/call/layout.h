// One problem of a library call, as the planner, the kernel and the reference all see it.
#pragma once

#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {

struct Matrix {
  // It refers to both arguments.
  Matrix(const Descriptor& descriptor, const Problem& asked);

  // The inputs, and then the outputs.
  [[nodiscard]] const Tensor& tensor(std::size_t index) const;
  [[nodiscard]] DType dtype_of(std::size_t index) const;
  [[nodiscard]] std::vector<TensorSpec> specs() const;

  [[nodiscard]] Tile tile(std::int64_t rows, std::int64_t columns, const Features& chip) const;
  [[nodiscard]] Tile tile_of(std::int64_t units, const Features& chip) const;
  [[nodiscard]] host::TempNeed need_of(const Tile& tile) const;

  const Descriptor& op;
  const Problem& problem;
  Signature signature;
  std::size_t row_axes;
  Dims dims{};
  Form form{};
};

}  // namespace tiletune::call
