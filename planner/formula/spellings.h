// The ways in which PyTorch, NumPy, JAX and C write what a formula can say.
#pragma once

#include "planner/formula/syntax.h"

namespace tiletune::formula {

// Such as torch, F or np. A formula ignores them.
bool is_module(std::string_view name);

// An operand that is given by name, as in clamp(x, min=0). A string is held as a name.
struct Keyword {
  std::size_t at;
  std::string name;
  Expression value;
};

// The call with its function's one name, and with all operands in their places. `text` is for the
// InputError that it may throw.
Expression plainly(std::string_view text, Expression call, std::vector<Keyword> keywords);

}  // namespace tiletune::formula
