#include "planner/space.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/text.h"

namespace tiletune {
namespace {

std::int64_t end_of(const std::vector<UbRegion>& regions) {
  std::int64_t end = 0;
  for (const UbRegion& region : regions) end = std::max(end, region.address + region.bytes);
  return end;
}

}  // namespace

std::optional<Rejection> over_budget(const Candidate& candidate, Budget budget) {
  if (!budget || candidate.stack_bytes <= *budget) return std::nullopt;
  return Rejection{"over the stack budget", candidate.knobs,
                   fmt::format("it needs {} B; the budget is {} B",
                               with_commas(candidate.stack_bytes), with_commas(*budget))};
}

std::vector<std::int64_t> Space::values(std::string_view knob,
                                        std::vector<std::int64_t> usual) const {
  if (is_pinned(knob)) return {options_.pinned.integer(knob)};
  return usual;
}

std::vector<std::string> Space::words(std::string_view knob, std::vector<std::string> usual) const {
  if (is_pinned(knob)) return {options_.pinned.text(knob)};
  return usual;
}

bool Space::allows(std::string_view knob, std::string_view word) const {
  return !is_pinned(knob) || options_.pinned.text(knob) == word;
}

bool Space::pins_only(std::initializer_list<std::string_view> knobs) const {
  return std::ranges::all_of(
      options_.pinned, [&](const Field& pin) { return std::ranges::count(knobs, pin.name) != 0; });
}

std::vector<std::int64_t> Space::ladder(std::int64_t least, std::int64_t most) const {
  const double ratio = options_.dense ? 1.07 : 1.25;
  std::vector<std::int64_t> rungs;
  for (std::int64_t rung = most; rung > least;) {
    rungs.push_back(rung);
    rung = std::min<std::int64_t>(rung - 1, std::llround(static_cast<double>(rung) / ratio));
  }
  rungs.push_back(std::min(least, most));
  std::ranges::reverse(rungs);
  return rungs;
}

bool Space::fits(const Fields& knobs, const std::vector<UbRegion>& regions,
                 std::int64_t reserved_bytes) {
  if (end_of(regions) <= ub_bytes_ - reserved_bytes) return true;
  reject("does not fit UB", knobs,
         ub_arithmetic(regions, ub_bytes_) +
             (reserved_bytes == 0
                  ? ""
                  : fmt::format(", of which {} B are scratch", with_commas(reserved_bytes))));
  return false;
}

void Space::reject(std::string reason, Fields knobs, std::string arithmetic) {
  rejections.push_back({std::move(reason), std::move(knobs), std::move(arithmetic)});
}

void Space::drop_the_slowest_to_emulate() {
  constexpr std::int64_t kAlwaysFine = 1 << 16;
  constexpr std::int64_t kTimesTheFewest = 4;
  if (candidates.empty()) return;
  const std::int64_t fewest = std::ranges::min(candidates, {}, &Candidate::steps).steps;
  const std::int64_t limit = std::max(kAlwaysFine, kTimesTheFewest * fewest);
  std::erase_if(candidates, [&](const Candidate& candidate) {
    if (candidate.steps <= limit) return false;
    reject("too many instructions", candidate.knobs,
           fmt::format("about {} a core, where {} suffice", with_commas(candidate.steps),
                       with_commas(fewest)));
    return true;
  });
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
