// What host code gets in place of the headers that it includes and that tiletune cannot have: those
// of the vendor's toolkit, and those of the repository that an operator was copied out of.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "kernels/user/source/tokens.h"

namespace tiletune::project {

// A repository may hold stubs of these names for its tests, which must not be taken.
bool is_toolkits(std::string_view header);

// The text of the stand-in, which is mostly empty: framework.h has declared it all.
std::optional<std::string> stand_in_for(std::string_view header);

// The parts of the toolkit that are too slow to read, or too free with names, for every file to get
// them. Their paths are from the root of the tree.
std::set<std::string> parts_named_in(const user::Tokens& source);

}  // namespace tiletune::project
