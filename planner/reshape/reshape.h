#pragma once

#include "planner/gpu/launch.h"

namespace tiletune::reshape {

const gpu::Planner& planner();

// As ACL sees a tensor: planes of rows of columns, with spare elements around each. In elements.
struct Planes {
  Shape shape;
  std::int64_t columns;
  std::int64_t rows;
  std::int64_t planes;
  std::int64_t row_stride;
  std::int64_t plane_stride;
  std::int64_t first;

  [[nodiscard]] bool is_dense() const { return plane_stride == columns * rows; }
};

// Both throw InputError.
Planes source_of(const Problem& problem);
Planes destination_of(const Problem& problem);

}  // namespace tiletune::reshape
