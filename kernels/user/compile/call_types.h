// The element types that fail the vendor's build, even in a branch that never runs. Any other that
// a chip lacks builds there, and is a fault here only when it runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/device/features.h"

namespace tiletune::user {

// The basic calls for which some do.
std::vector<std::string_view> typed_calls();

// For the user. `element` is the destination's type, as C++ spells it.
std::optional<std::string> type_refused_when_built(std::string_view call, std::string_view element,
                                                   const Features& chip);

}  // namespace tiletune::user
