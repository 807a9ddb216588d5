// The names of an OpDef, as users type them.
#pragma once

#include <string>
#include <vector>

namespace tiletune::project {

// Letter case counts only where two names differ in nothing else. Returns names.size() if none
// fits.
std::size_t find_name(std::string_view typed, const std::vector<std::string>& names);
// Throws InputError.
const std::string& name_among(std::string_view typed, std::string_view flag,
                              const std::vector<std::string>& names);

}  // namespace tiletune::project
