// The steps of a fused kernel, in order, each with the places of its values.
#pragma once

#include <string>

#include "planner/formula/graph.h"
#include "planner/patterns/fused/fused_tiling.h"

namespace tiletune::fused {

struct Step {
  formula::Node node;  // what it does; its operands are `from`
  Phases due = 0;
  Value to = none();
  std::vector<Value> from{};
  Value spare = none();  // for a conversion in two goes
  formula::NodeId id = 0;
};

struct Program {
  Form form;
  std::vector<Step> steps;
  bool in_integers = false;  // on the scalar unit, and exactly
};

// `form` has the ports, but for when they are due. Throws InputError if too many values are live.
Program schedule(const formula::Graph& graph, const std::vector<formula::NodeId>& stores,
                 const Form& form, bool in_integers);

}  // namespace tiletune::fused
