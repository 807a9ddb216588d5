#pragma once

#include "planner/concat/layout.h"
#include "planner/gpu/launch.h"

namespace tiletune::concat {

const gpu::Planner& planner();

// A problem with its attributes worked out.
struct Concat {
  explicit Concat(const Problem& problem);  // throws InputError

  [[nodiscard]] std::size_t rank() const { return destination.extents.size(); }
  // Which a float cannot carry.
  [[nodiscard]] bool copies_integers() const {
    return conversion.to == DType::kI32 && conversion.is_raw();
  }
  [[nodiscard]] double moved_bytes() const {
    return static_cast<double>(element_count(destination.extents) * size_bytes(conversion.from) +
                               element_count(destination.padded) * size_bytes(conversion.to));
  }

  std::size_t axis;
  std::vector<TensorLayout> sources;
  TensorLayout destination;
  gpu::Conversion conversion;
  std::int64_t scales_mask = 0;
};

}  // namespace tiletune::concat
