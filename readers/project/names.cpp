#include "readers/project/names.h"

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune::project {

std::size_t find_name(std::string_view typed, const std::vector<std::string>& names) {
  auto found = std::ranges::find(names, trim(typed));
  if (found == names.end()) found = std::ranges::find(names, canonical(typed), canonical);
  return found - names.begin();
}

const std::string& name_among(std::string_view typed, std::string_view flag,
                              const std::vector<std::string>& names) {
  const std::size_t index = find_name(typed, names);
  if (index < names.size()) return names[index];
  throw InputError(flag, fmt::format("'{}' is unknown", trim(typed)),
                   names.empty() ? "Leave it out" : suggest(trim(typed), names));
}

}  // namespace tiletune::project
