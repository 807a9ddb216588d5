#include "readers/project/attributes.h"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "readers/project/names.h"

namespace tiletune::project {
namespace {

using enum framework::AttributeType;

std::int64_t whole_in(std::string_view text, const std::string& field) {
  if (const auto whole = to_whole(text)) return *whole;
  throw InputError(field, fmt::format("'{}' is no whole number", text), "Give one such as 8");
}

void read_numbers(std::string_view text, const std::string& field, framework::Attribute& to) {
  for (const std::string_view word : split(text, "[](), ")) {
    if (word.empty()) continue;
    if (to.type == kFloat || to.type == kFloats) {
      const std::optional<double> real = real_in(word);
      if (!real || std::isfinite(*real) != std::isfinite(static_cast<float>(*real)))
        throw InputError(field, fmt::format("'{}' is no float", word), "Give one such as 0.5");
      to.reals.push_back(static_cast<float>(*real));
    } else {
      to.wholes.push_back(to.type == kBool || to.type == kBools
                              ? std::int64_t{parse_switch(word, field)}
                              : whole_in(word, field));
    }
  }
}

void read_value(std::string_view text, framework::Attribute& to) {
  const std::string field = "--attr " + to.name;
  to = {to.name, to.type, to.is_required, true};
  if (to.type == kString) {
    to.text = text;
  } else if (to.type == kIntLists) {
    for (const std::string_view list : split(text, "]")) {
      read_numbers(list, field, to);
      if (!to.wholes.empty()) to.lists.push_back(std::exchange(to.wholes, {}));
    }
  } else {
    read_numbers(text, field, to);
  }
  if (to.type <= kInt && to.wholes.size() + to.reals.size() != 1)
    throw InputError(field, fmt::format("'{}' is not one value", text), "Give one");
}

// One flag may hold several, as in a=1,b=2. Elsewhere a comma belongs to a list or a string.
std::vector<std::string> one_by_one(const std::vector<std::string>& flags,
                                    const std::vector<std::string>& names) {
  std::vector<std::string> assignments;
  for (const std::string_view text : flags) {
    std::size_t start = 0;
    for (std::size_t at = text.find_first_of(",;"); at != std::string_view::npos;
         at = text.find_first_of(",;", at + 1)) {
      const std::size_t end = text.find_first_of(",;=", at + 1);
      if (end == std::string_view::npos || text[end] != '=' ||
          find_name(text.substr(at + 1, end - at - 1), names) == names.size())
        continue;
      assignments.emplace_back(text.substr(start, at - start));
      start = at + 1;
    }
    assignments.emplace_back(text.substr(start));
  }
  return assignments;
}

}  // namespace

std::optional<double> real_in(std::string_view text) {
  const std::string word = canonical(text);
  if (word == "inf" || word == "-inf") return word == "inf" ? INFINITY : -INFINITY;
  return word == "nan" ? std::optional<double>(NAN) : to_real(word);
}

std::vector<framework::Attribute> read_attributes(const framework::Definition& op,
                                                  const std::vector<std::string>& assignments) {
  std::vector<framework::Attribute> attributes = op.attributes;
  std::vector<std::string> names;
  for (const framework::Attribute& attribute : attributes) names.push_back(attribute.name);
  std::set<std::size_t> given;
  for (const std::string& assignment : one_by_one(assignments, names)) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || names.empty())
      throw InputError("--attr",
                       names.empty() ? op.name + " has no attributes"
                                     : fmt::format("'{}' has no value", assignment),
                       names.empty() ? "Leave it out" : "Write KEY=VALUE");
    const std::size_t index =
        find_name(name_among(assignment.substr(0, equals), "--attr", names), names);
    if (!given.insert(index).second)
      throw InputError("--attr", names[index] + " is given twice", "Give it once");
    read_value(trim(std::string_view(assignment).substr(equals + 1)), attributes[index]);
  }
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    framework::Attribute& attribute = attributes[i];
    if (attribute.is_required && !given.contains(i))
      throw InputError("--attr", fmt::format("the OpDef requires {}", attribute.name),
                       fmt::format("Give --attr {}=VALUE", attribute.name));
    if (!attribute.has_value) read_value(attribute.type <= kInt ? "0" : "", attribute);
  }
  return attributes;
}

}  // namespace tiletune::project
