#include "cli/values.h"

#include <algorithm>

#include "planner/errors.h"
#include "planner/text.h"

namespace tiletune::cli {

std::size_t parse_choice(std::string_view text, std::string_view field,
                         const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, canonical(text));
  if (found == words.end())
    throw InputError(field, fmt::format("'{}' is unknown", text), suggest(text, words));
  return found - words.begin();
}

std::int64_t parse_count(std::string_view text, std::string_view field, std::int64_t most) {
  if (const auto count = to_integer(text); count && *count >= 1 && *count <= most) return *count;
  throw InputError(field, fmt::format("'{}' is out of range", text),
                   fmt::format("Give a whole number from 1 to {}", with_commas(most)));
}

}  // namespace tiletune::cli
