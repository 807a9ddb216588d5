#include "planner/search/space.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace tiletune {
namespace {

std::int64_t end_of(const std::vector<UbRegion>& regions) {
  std::int64_t end = 0;
  for (const UbRegion& region : regions) end = std::max(end, region.address + region.bytes);
  return end;
}

}  // namespace

void Listing::add(Realized realized) {
  if (auto* candidate = std::get_if<Candidate>(&realized)) {
    candidates.push_back(std::move(*candidate));
  } else {
    rejections.push_back(std::get<Rejection>(std::move(realized)));
  }
}

const Family* Space::family_of(const Fields& knobs) const {
  const auto agrees = [&](const Field& fixed) { return std::ranges::count(knobs, fixed) != 0; };
  const auto is_set = [&](const Axis& axis) { return knobs.find(axis.knob) != nullptr; };
  const Family* found = nullptr;
  for (const Family& family : families) {
    if (found != nullptr && family.axes.size() <= found->axes.size()) continue;
    if (std::ranges::all_of(family.fixed, agrees) && std::ranges::all_of(family.axes, is_set))
      found = &family;
  }
  return found;
}

Realized Space::realize(const Fields& knobs) const {
  if (family_of(knobs) != nullptr) return build(knobs);
  return Rejection{"no such kernel", knobs, "none of this problem's kernels has these knobs"};
}

Outline Space::outline(const Fields& knobs) const {
  return std::visit([](auto&& result) { return Outline{std::move(result.knobs)}; }, build(knobs));
}

std::optional<Rejection> beyond_ub(const Fields& knobs, const std::vector<UbRegion>& regions,
                                   const Device& device, std::int64_t reserved_bytes) {
  const std::int64_t room_bytes = reserved_bytes == 0 ? device.usable_ub_bytes() : device.ub_bytes;
  if (end_of(regions) <= std::min(room_bytes - reserved_bytes, device.usable_ub_bytes()))
    return std::nullopt;
  std::string arithmetic = ub_arithmetic(regions, room_bytes);
  if (reserved_bytes != 0)
    arithmetic += fmt::format(", of which {} B are scratch", with_commas(reserved_bytes));
  return Rejection{"does not fit UB", knobs, std::move(arithmetic)};
}

std::vector<CoreClass> classify_cores(std::int64_t cores,
                                      const std::function<CoreKey(std::int64_t)>& key_of) {
  std::vector<CoreClass> classes;
  std::map<CoreKey, std::size_t> index;
  for (std::int64_t core = 0; core < cores; ++core) {
    const auto [entry, is_new] = index.try_emplace(key_of(core), classes.size());
    if (is_new) classes.push_back({core, 0});
    ++classes[entry->second].size;
  }
  return classes;
}

std::string ub_arithmetic(const std::vector<UbRegion>& regions, std::int64_t ub_bytes) {
  constexpr std::int64_t kWorthNaming = 20;  // a twentieth of the whole
  const std::int64_t total = end_of(regions);
  std::int64_t rest = total;
  std::vector<std::string> terms;
  for (const UbRegion& region : regions) {
    if (region.bytes < total / kWorthNaming) continue;
    terms.push_back(fmt::format("{} {}", region.name, with_commas(region.bytes)));
    rest -= region.bytes;
  }
  if (rest != 0) terms.push_back("the rest " + with_commas(rest));
  return fmt::format("{} = {} B; UB holds {} B", fmt::join(terms, " + "), with_commas(total),
                     with_commas(ub_bytes));
}

}  // namespace tiletune
