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

void Members::note(const std::string& name, const void* at, std::size_t size,
                   const std::string& literal) {
  std::memcpy(&bytes[static_cast<const char*>(at) - start_], at, size);
  if (literal != "0" && literal != literal_of(0)) literals.emplace_back(name, literal);
}

std::string Members::literal_of(float value) {
  if (std::isfinite(value)) return fmt::format("{:.8e}F", value);
  return std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
}

void Members::add_one(const std::string& name, const tiling::Deal& deal) {
  add_one(name + ".items", deal.items);
  add_one(name + ".per_core", deal.per_core);
  add_one(name + ".cores", deal.cores);
}

void Members::add_one(const std::string& name, const tiling::Area& area) {
  add_one(name + ".at", area.at);
  add_one(name + ".bytes", area.bytes);
}

}  // namespace tiletune
