// From the statements of a formula to a graph. The functions that the vector unit lacks are
// formulas themselves, in functions.formula.
#pragma once

#include "planner/formula/graph.h"
#include "planner/formula/syntax.h"

namespace tiletune::formula {

using Names = std::map<std::string, NodeId, std::less<>>;

struct Setting {
  bool has_groups = false;  // so that it may reduce
  bool in_integers = false;
  bool has_pairs = false;
};

// Adds each name that the text assigns to `names`. Throws InputError.
void expand(std::string_view text, Setting setting, Names& names, Graph& graph);

}  // namespace tiletune::formula
