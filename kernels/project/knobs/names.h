// What the name of a number says about its job. It is evidence, never proof.
#pragma once

#include <cstdint>
#include <string_view>

namespace tiletune::project::tuning {

enum class Meaning {
  kLabel,        // an index, a key or the size of a type: nothing that its author could choose
  kMathematics,  // an iteration count, a series length, an axis
  kAlignment,
  kTiling,
  kUnknown,
};

Meaning meaning_of(std::string_view name, std::int64_t value);
// Both are for names that mean tiling.
bool names_cores(std::string_view name);
bool names_a_tile(std::string_view name);

}  // namespace tiletune::project::tuning
