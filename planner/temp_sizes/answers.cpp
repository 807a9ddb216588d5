#include "planner/temp_sizes/answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "planner/search/axes.h"

namespace tiletune {
namespace {

// That one pass takes within the budget, and that UB could hold at all.
std::int64_t largest_tile(const SizeRule& rule, std::int64_t most_elements, std::int64_t budget) {
  // Some rules answer only for multiples of so many rows or elements.
  constexpr std::int64_t kCoarsestGrain = 8;
  const std::int64_t unit = rule.tiles_are_rows ? rule.columns : 1;
  const auto need_of = [&](std::int64_t units) {
    return rule.tiles_are_rows ? rule.need(units, unit) : rule.need(1, units);
  };
  return unit * largest_passing(most_elements / unit, [&](std::int64_t units) {
           if (need_of(units).refusal != nullptr) units = round_up(units, kCoarsestGrain);
           return useful_sizes(need_of(units)).max_bytes <= budget;
         });
}

}  // namespace

SizeRange sound_sizes(const TempNeed& need) {
  const std::int64_t least = std::max(need.min_bytes, need.really_min_bytes);
  return {least, std::max(least, need.max_bytes)};
}

SizeRange useful_sizes(const TempNeed& need) {
  const SizeRange sound = sound_sizes(need);
  return {sound.min_bytes, need.is_fixed ? sound.min_bytes : sound.max_bytes};
}

void require_answer(std::string_view op, const TempNeed& need) {
  if (need.refusal == nullptr) return;
  throw InputError(op, std::string("the vendor refuses this call: ") + need.refusal,
                   "Change the shape, the attribute or the device");
}

void warn_if_wrapped(SizeRange stock, std::vector<std::string>& warnings) {
  const std::int64_t largest = std::max(stock.min_bytes, stock.max_bytes);
  if (largest <= UINT32_MAX) return;
  warnings.push_back(fmt::format("the vendor computes in 32 bits, so its {} B overflow to {} B",
                                 with_commas(largest), with_commas(u32(largest))));
}

TempSizes temp_sizes_of(const SizeRule& rule, const Problem& problem, const Device& device,
                        Budget budget) {
  const TempNeed need = rule.need(rule.rows, rule.columns);
  require_answer(problem.op, need);
  TempSizes sizes;
  sizes.stock = {need.min_bytes, need.max_bytes};
  sizes.sound = sound_sizes(need);
  sizes.live_nodes = need.live_nodes;
  sizes.warnings.assign(need.warnings.begin(), need.warnings.end());
  if (sizes.sound.min_bytes > sizes.stock.min_bytes)
    sizes.warnings.emplace_back(need.is_fixed
                                    ? "the vendor's kernel writes beyond its own min_bytes"
                                    : "the vendor's own tiling refuses its min_bytes");
  if (need.is_fixed && sizes.sound.max_bytes > sizes.sound.min_bytes)
    sizes.warnings.emplace_back("on this chip the call gains nothing from more than min_bytes");
  if (sizes.stock.max_bytes < sizes.stock.min_bytes)
    sizes.warnings.emplace_back("the vendor's max_bytes is below its min_bytes");
  warn_if_wrapped(sizes.stock, sizes.warnings);
  const std::int64_t element_bytes = size_bytes(problem.dtype());
  warn_if_beyond_ub(device, rule.rows * rule.columns * element_bytes, sizes.sound.min_bytes,
                    sizes.warnings);
  if (budget)
    sizes.max_tile_elements = largest_tile(rule, device.ub_bytes / element_bytes, *budget);
  return sizes;
}

}  // namespace tiletune
