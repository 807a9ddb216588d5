#include "planner/npu/members.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace tiletune {

std::string Members::next_name(std::string_view& names) {
  const std::size_t comma = std::min(names.find(','), names.size());
  std::string name(trim(names.substr(0, comma)));
  names.remove_prefix(std::min(comma + 1, names.size()));
  return name;
}

void Members::note(const std::string& name, std::int64_t value, const std::string& literal) {
  numbers.set(name.substr(2), value);
  if (value != 0) literals.emplace_back(name, literal);
}

void Members::note(const std::string& name, float value) {
  numbers.set(name.substr(2), to_decimal(value));
  if (value != 0 || std::signbit(value)) literals.emplace_back(name, literal_of(value));
}

std::string Members::literal_of(float value) {
  if (std::isfinite(value)) return fmt::format("{:.8e}F", value);
  return std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
}

Members members_of(const tiling::Deal& t) {
  return TILETUNE_MEMBERS(t, t.items, t.per_core, t.cores);
}
Members members_of(const tiling::Area& t) { return TILETUNE_MEMBERS(t, t.at, t.bytes); }

}  // namespace tiletune
