// The element types of an OpDef. Some are not ours, and are stored as one of ours.
#pragma once

#include <string_view>

#include "planner/problem/problem.h"

namespace tiletune::project {

struct GraphType {
  int number;        // the graph engine's
  const char* name;  // as --dtype takes it
  const char* macro;
  const char* in_kernel;
  DType stored_as;
  // A complex number takes a last axis of two, and 4-bit integers share a byte.
  enum class Packing : std::uint8_t { kPlain, kPairs, kNibbles } packing = Packing::kPlain;

  [[nodiscard]] Shape stored_shape(Shape shape) const;
  [[nodiscard]] bool is_bool() const { return std::string_view(name) == "bool"; }
};

// Both are null for a type that is not emulated.
const GraphType* graph_type_numbered(int number);
const GraphType* graph_type_named(std::string_view name);

}  // namespace tiletune::project
