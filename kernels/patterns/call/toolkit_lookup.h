// For the rules that ask the host functions of the vendor's library. C++11.
#pragma once

#include <tiling/tiling_api.h>

#include <vector>

#include "kernels/patterns/call/call_lookup.h"

namespace tiletune {
namespace call {
namespace rules {

inline ge::Shape shape(const std::vector<int64_t>& extents) { return ge::Shape(extents); }

template <class Struct>
void save(const Struct& tiling, uint32_t* words) {
  static_assert(sizeof tiling <= kLibraryWords * sizeof *words, "the toolkit's struct has grown");
  std::memcpy(words, &tiling, sizeof tiling);
}

}  // namespace rules
}  // namespace call
}  // namespace tiletune
