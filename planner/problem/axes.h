#pragma once

#include "base/arithmetic.h"
#include "planner/problem/problem.h"

namespace tiletune {

// The neighbouring axes that an attribute lists, such as "-1" or "2:3". Throws InputError.
Range axes_of(const Problem& problem, std::string_view attribute);

// The product of some extents.
std::int64_t extent_of(const Shape& shape, Range axes);

// A shape as the products of the extents before, of and after some axes.
struct Slabs {
  std::uint64_t outer, length, inner;
};
Slabs slabs_of(const Shape& shape, Range axes);

}  // namespace tiletune
