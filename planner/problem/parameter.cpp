#include "planner/problem/parameter.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/errors.h"
#include "base/text.h"
#include "planner/npu/common_tiling.h"
#include "planner/problem/problem.h"

namespace tiletune {
namespace {

Value parse_value(const Parameter& parameter, std::string_view text, std::string_view field) {
  const auto whole = to_whole(text);
  const std::string word = canonical(text);
  const auto refuse = [&](std::string_view expected, std::string_view remedy) {
    return InputError(field, fmt::format("'{}' is not {}", text, expected), remedy);
  };
  switch (parameter.kind) {
    case Parameter::Kind::kInteger:
      if (whole && *whole >= parameter.least && *whole <= parameter.most) return *whole;
      throw refuse(
          fmt::format("a whole number from {} to {}", parameter.least, with_commas(parameter.most)),
          fmt::format("Give the {}", parameter.meaning));
    case Parameter::Kind::kSwitch:
      return parse_switch(text, field) ? 1 : 0;
    case Parameter::Kind::kPositiveReal:
      if (const auto x = to_real(word); x && *x >= FLT_MIN && *x <= FLT_MAX) return *x;
      throw refuse("a positive number that f32 can hold", "Write one such as 1e-5");
    case Parameter::Kind::kReal:
      // JSON has no number for inf and NaN.
      if (const auto x = to_real(word))
        return std::isfinite(*x) ? Value(*x) : Value(fmt::format("{}", *x));
      throw refuse("a number", "Write one such as 2.5, or inf or nan");
    case Parameter::Kind::kText:
      return whole ? std::to_string(*whole) : std::string(text);
    case Parameter::Kind::kChoice:
      if (std::ranges::count(parameter.choices, word) != 0) return word;
      for (const std::string& choice : parameter.choices) {
        if (const auto type = dtype_named(word); type && choice == name(*type)) return choice;
      }
      break;
  }
  throw refuse("one of its values", suggest(word, parameter.choices));
}

}  // namespace

Parameter choice_of(std::string name, std::string meaning, std::vector<std::string> words) {
  const Value first = words[0];
  return {.name = std::move(name),
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kChoice,
          .choices = std::move(words),
          .fallback = first};
}

Parameter switch_of(std::string name, std::string meaning, std::int64_t fallback) {
  return {.name = std::move(name),
          .meaning = std::move(meaning),
          .kind = Parameter::Kind::kSwitch,
          .fallback = fallback};
}

Parameter cores_knob() { return {.name = "cores", .meaning = "most cores to use", .most = 1024}; }
Parameter tile_knob() {
  return {.name = "tile", .meaning = "elements worked on at a time", .most = 1 << 20};
}
Parameter buffers_knob() {
  return {.name = "buffers", .meaning = "input buffers in flight", .most = 4};
}
Parameter bypass_knob() {
  return {.name = "bypass_l2",
          .meaning = "sixteenths of the input that are loaded past L2",
          .least = 0,
          .most = tiling::kBypassPeriod,
          .fallback = 0};
}
Parameter fuse_knob() {
  Parameter knob = switch_of("fuse", "fusion of the arithmetic in registers");
  knob.needs_registers = true;
  return knob;
}
Parameter unroll_knob(std::int64_t most) {
  return {.name = "unroll",
          .meaning = "vectors worked on side by side, if fused",
          .most = most,
          .fallback = 1,
          .needs_registers = true};
}

Fields parse_assignments(std::span<const std::string> assignments, std::span<const Parameter> known,
                         std::string_view noun) {
  std::vector<std::string> names;
  for (const Parameter& parameter : known) names.push_back(parameter.name);

  Fields given;
  for (const std::string_view assignment : assignments) {
    const auto equals = assignment.find('=');
    std::string key = canonical(assignment.substr(0, equals));
    if (const auto other = std::ranges::find(known, key, &Parameter::alias);
        !key.empty() && other != known.end()) {
      key = other->name;
    }
    const std::string field = fmt::format("{} '{}'", noun, key);
    const auto parameter = std::ranges::find(known, key, &Parameter::name);
    if (parameter == known.end()) {
      throw InputError(field, fmt::format("this op has no such {}", noun), suggest(key, names));
    }
    if (equals == std::string_view::npos) {
      throw InputError(field, "it has no value", fmt::format("Write {}=VALUE", key));
    }
    Value value = parse_value(*parameter, trim(assignment.substr(equals + 1)), field);
    if (const Value* earlier = given.find(key); earlier != nullptr && *earlier != value) {
      throw InputError(
          field,
          fmt::format("it is given as both {} and {}", to_string(*earlier), to_string(value)),
          "Give it once");
    }
    given.set(key, std::move(value));
  }

  Fields ordered;
  for (const std::string& name : names) {
    if (const Value* value = given.find(name)) ordered.set(name, *value);
  }
  return ordered;
}

}  // namespace tiletune
