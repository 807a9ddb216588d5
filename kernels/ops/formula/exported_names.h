// The names of a formula's tensors are the user's, and an export makes identifiers of them.
#pragma once

#include "planner/patterns/fused/recipe.h"

namespace tiletune::formula {

// One that C++, Python or the exported files could mistake becomes tensor_N, by its place.
void make_names_exportable(fused::Recipe& recipe);

}  // namespace tiletune::formula
