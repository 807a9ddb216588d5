// An op's `*_host.h` checks and describes a call for its export. Through these, its planner asks
// the same code, so that the two cannot disagree.
#pragma once

#include "base/errors.h"
#include "planner/npu/common_host.h"
#include "planner/problem/problem.h"

namespace tiletune {

// kUndefined if no exported operator takes it.
operators::Element element_of(DType type);

// The operands refer to the names.
operators::Operands operands_of(const Problem& problem, const std::vector<std::string>& names);

// The numbers that an attribute lists, as in "0:2", "0,2" or "[0, 2]". Throws InputError.
operators::Extents list_in(const Problem& problem, std::string_view attribute);

// Gives describe()'s result, and turns its Refusal into an InputError.
template <class Describe>
auto described(const Problem& problem, Describe describe) {
  try {
    return describe();
  } catch (const operators::Refusal& refusal) {
    throw InputError(shape_field(problem), refusal.what(),
                     fmt::format("See `tiletune list {}`", problem.op));
  }
}

}  // namespace tiletune
