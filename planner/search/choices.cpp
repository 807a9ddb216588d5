#include "planner/search/choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
namespace {

constexpr std::int64_t kMostChoices = 100'000;

// Empty if the text is no range.
std::vector<std::string> spelt_out(std::string_view text, std::string_view field) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {};
  const std::vector<std::string_view> rest = split(text.substr(dots + 2), ":");
  std::string_view stride = rest.size() > 1 ? rest[1] : "1";
  const bool multiplies = stride.starts_with('x') || stride.starts_with('X');
  if (multiplies) stride.remove_prefix(1);
  const auto from = to_whole(text.substr(0, dots));
  const auto to = to_whole(rest[0]);
  const auto step = to_whole(stride);
  if (!from || !to || !step || rest.size() > 2) {
    throw InputError(field, fmt::format("'{}' is not a range", text),
                     "Write one such as 1..8, 128..4096:128 or 128..4096:x2");
  }
  if (*from > *to || (multiplies ? *step < 2 || *from < 1 : *step < 1)) {
    throw InputError(field, fmt::format("'{}' would never reach its end", text),
                     "Go upwards, by a step of 1 or more, or from 1 or more by x2 or more");
  }
  __extension__ using Wide = __int128;
  std::vector<std::string> values;
  for (Wide value = *from; value <= *to; value = multiplies ? value * *step : value + *step) {
    if (std::ssize(values) == kMostChoices) {
      throw InputError(field,
                       fmt::format("'{}' has more than {} values", text, with_commas(kMostChoices)),
                       "Take larger steps");
    }
    values.push_back(std::to_string(static_cast<std::int64_t>(value)));
  }
  return values;
}

// The knob's own name, and its values.
std::pair<std::string, std::vector<Value>> parse_one_knob(const std::string& assignment,
                                                          std::span<const Parameter> known) {
  const auto parsed = [&](const std::string& text) {
    return *parse_assignments(std::array{text}, known, "knob").begin();
  };
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || !assigns_one_of(assignment, known))
    parsed(assignment);  // which says what is wrong
  const std::string key = assignment.substr(0, equals);
  std::pair<std::string, std::vector<Value>> knob;
  std::set<Value> seen;
  for (const std::string_view piece : split(std::string_view(assignment).substr(equals + 1), ",")) {
    std::vector<std::string> texts = spelt_out(piece, fmt::format("knob '{}'", key));
    if (texts.empty()) texts.emplace_back(piece);
    for (const std::string& text : texts) {
      const Field one = parsed(fmt::format("{}={}", key, text));
      knob.first = one.name;
      if (seen.insert(one.value).second) knob.second.push_back(one.value);
    }
  }
  return knob;
}

}  // namespace

std::vector<std::string> knob_assignments(std::span<const std::string> texts) {
  std::vector<std::string> assignments;
  for (const std::string& text : texts) {
    const std::size_t first = assignments.size();
    for (const std::string_view piece : split(text, ",; []")) {
      if (piece.empty()) continue;
      const bool is_bare = piece.find('=') == std::string_view::npos;
      const bool goes_on = assignments.size() > first &&
                           (piece.starts_with('=') ||
                            (is_bare && assignments.back().find('=') != std::string::npos));
      if (!goes_on) assignments.emplace_back();
      std::string& last = assignments.back();
      if (goes_on && !last.ends_with('=') && !piece.starts_with('=')) last += ',';
      last += piece;
    }
  }
  return assignments;
}

bool assigns_one_of(std::string_view assignment, std::span<const Parameter> known) {
  const std::string key = canonical(assignment.substr(0, assignment.find('=')));
  return !key.empty() && std::ranges::any_of(known, [&](const Parameter& knob) {
    return knob.name == key || knob.alias == key;
  });
}

Choices parse_choices(std::span<const std::string> assignments, std::span<const Parameter> known) {
  Choices choices;
  for (const std::string& assignment : assignments) {
    const auto [name, values] = parse_one_knob(assignment, known);
    if (choices.try_emplace(name, values).first->second != values) {
      throw InputError(fmt::format("knob '{}'", name), "it is given twice",
                       fmt::format("Give all its values at once, as in {}={},{}", name,
                                   to_string(choices[name][0]), to_string(values[0])));
    }
  }
  return choices;
}

bool allows(const Choices& choices, const Fields& knobs) {
  return std::ranges::all_of(choices, [&](const auto& knob) {
    const Value* value = knobs.find(knob.first);
    return value != nullptr && std::ranges::count(knob.second, *value) != 0;
  });
}

std::string to_string(const Choices& choices) {
  constexpr std::size_t kMostShown = 6;
  std::vector<std::string> knobs;
  for (const auto& [name, values] : choices) {
    std::vector<std::string> shown;
    for (const Value& value : values) shown.push_back(to_string(value));
    if (shown.size() > kMostShown) shown = {shown[0], shown[1], "...", shown.back()};
    knobs.push_back(fmt::format("{}={}", name, fmt::join(shown, ",")));
  }
  return fmt::to_string(fmt::join(knobs, " "));
}

}  // namespace tiletune
