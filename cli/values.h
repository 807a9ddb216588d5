// The values of flags. Both throw InputError, naming `field`.
#pragma once

#include <string>
#include <vector>

#include "planner/arithmetic.h"

namespace tiletune::cli {

// Returns the index of the word. Letter case does not matter.
std::size_t parse_choice(std::string_view text, std::string_view field,
                         const std::vector<std::string>& words);

// From 1 to `most`.
std::int64_t parse_count(std::string_view text, std::string_view field, std::int64_t most);

}  // namespace tiletune::cli
