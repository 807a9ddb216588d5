#include "readers/spec/spec_fields.h"

#include <cmath>
#include <set>

#include "base/text.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::user {
namespace {

bool is_code(std::string_view text, std::string_view also) {
  return !text.empty() && is_identifier(text.substr(0, 1)) &&
         std::ranges::all_of(text, [&](char c) {
           return is_identifier(std::string{'_', c}) || also.find(c) != std::string_view::npos;
         });
}

// Of the last one outside all brackets.
std::size_t dividing_slash(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 1;) {
    depth += text[at] == ')' ? 1 : text[at] == '(' ? -1 : 0;
    if (depth == 0 && (text[at] == '+' || (text[at] == '-' && text[at - 1] != 'e'))) break;
    if (depth == 0 && text[at] == '*') break;
    if (depth == 0 && text[at] == '/') return text[at - 1] == '/' ? std::string_view::npos : at;
  }
  return std::string_view::npos;
}

}  // namespace

void Node::allow(const std::vector<std::string>& keys) const {
  if (!json_->is_object())
    throw error("it is no map of keys and values", "Write it as in docs/own-kernels.md");
  std::set<std::size_t> seen;
  for (const auto& [key, value] : json_->items()) {
    if (!seen.insert(parse_choice(key, where_, keys)).second)
      throw error(fmt::format("'{}' is given twice", key), "Remove one");
  }
}

std::optional<Node> Node::find(std::string_view key) const {
  for (const auto& [given, value] : json_->items()) {
    if (canonical(given) == key && !value.is_null())
      return Node(value, fmt::format("{}: {}", where_, key));
  }
  return std::nullopt;
}

Node Node::at(std::string_view key) const {
  if (auto node = find(key)) return *node;
  throw InputError(fmt::format("{}: {}", where_, key), "it is missing or empty", "Fill it in");
}

std::vector<Node> Node::list() const {
  if (!json_->is_array()) return {*this};
  std::vector<Node> nodes;
  for (const Json& item : *json_) {
    const bool named = item.is_object() && item.contains("name");
    nodes.emplace_back(item, fmt::format("{}: {}", where_,
                                         named ? text_of(item["name"])
                                               : fmt::format("item {}", nodes.size() + 1)));
  }
  return nodes;
}

std::vector<std::pair<std::string, Node>> Node::entries(bool of_members) const {
  if (!json_->is_object()) throw error("it is no map", "Write it as {name: value, ...}");
  std::vector<std::pair<std::string, Node>> all;
  for (const auto& [key, value] : json_->items()) {
    if (!is_code(key, of_members ? ".[]" : ""))
      throw error(fmt::format("'{}' is no name", key), "Use letters, digits and _");
    all.emplace_back(key, Node(value, fmt::format("{}: {}", where_, key)));
  }
  return all;
}

std::string Node::text() const {
  if (json_->is_null()) throw error("it is empty", "Fill it in");
  if (!json_->is_primitive())
    throw error("it is a list or a map", "Give one value, in quotes if it has commas or colons");
  return json_->is_boolean() ? (*json_ == true ? "1" : "0") : std::string(trim(text_of(*json_)));
}

std::string Node::code(std::string_view also) const {
  if (is_code(text(), also)) return text();
  throw error(fmt::format("'{}' is no name", text()), "Write it as the kernel's source does");
}

double Node::real() const {
  if (const auto number = to_real(text()); number && std::isfinite(*number)) return *number;
  throw error(fmt::format("'{}' is no number", text()), "Write one such as 0.5");
}

Expression Node::expression(const Names& names) const { return {text(), names.wholes, where_}; }

std::int64_t Node::constant(const Names& names) const {
  const Expression value = expression(names);
  if (value.names_needed() > names.constants.size())
    throw error("it depends on a knob", "Use only constants here");
  return value(names.constants);
}

Formula Node::formula(const Names& names, bool is_real) const {
  const auto term = [&](std::string_view part) -> Formula::Term {
    part = trim(part);
    if (const auto known = names.reals.find(part); known != names.reals.end()) return known->second;
    if (const auto number = to_real(part);
        number && !to_integer(part) && std::ranges::count(names.wholes, part) == 0)
      return *number;
    return Expression(part, names.wholes, where_);
  };
  const std::string whole = text();
  const std::size_t slash = dividing_slash(whole);
  Formula formula{term(whole.substr(0, slash))};
  if (slash != std::string::npos) formula.divisor = term(whole.substr(slash + 1));
  formula.is_real = is_real || formula.dividend.index() == 1 ||
                    (formula.divisor && formula.divisor->index() == 1);
  if (formula.is_real) return formula;
  return {.dividend = expression(names), .rounds_down = formula.divisor.has_value()};
}

}  // namespace tiletune::user
