#include "planner/search/axes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.h"
#include "planner/npu/common_tiling.h"
#include "planner/problem/parameter.h"
#include "planner/search/bounds.h"

namespace tiletune {

std::uint32_t knob_or(const Fields& knobs, std::string_view name, std::uint32_t otherwise) {
  const Value* value = knobs.find(name);
  if (value == nullptr) return otherwise;
  return u32(std::min<std::int64_t>(std::get<std::int64_t>(*value), UINT32_MAX));
}

Values every_count(std::int64_t least, std::int64_t most) {
  Values counts(std::max<std::int64_t>(most - least + 1, 1));
  std::iota(counts.begin(), counts.end(), least);
  return counts;
}

Values ladder(std::int64_t least, std::int64_t most) {
  Values rungs;
  for (std::int64_t rung = most; rung > least;) {
    rungs.push_back(rung);
    rung = std::min<std::int64_t>(rung - 1, std::llround(static_cast<double>(rung) / 1.25));
  }
  rungs.push_back(std::min(least, most));
  std::ranges::reverse(rungs);
  return rungs;
}

std::int64_t even_size(std::int64_t total, std::int64_t wish, std::int64_t grain) {
  return round_up(ceil_div(total, ceil_div(total, wish)), grain);
}

std::int64_t largest_passing(std::int64_t most, const std::function<bool(std::int64_t)>& passes) {
  std::int64_t least = 0;
  while (least < most) {
    const std::int64_t middle = most - (most - least) / 2;
    if (passes(middle)) {
      least = middle;
    } else {
      most = middle - 1;
    }
  }
  return least;
}

std::int64_t largest_size(const Space& space, Fields knobs, std::string_view knob, const Cut& cut,
                          Budget budget) {
  constexpr std::int64_t kLargestKnob = 1 << 20;
  const std::int64_t unit = cut.grains[0];
  const auto fits = [&](std::int64_t units) {
    knobs.set(knob, units * unit);
    const Outline outline = space.outline(knobs);
    return outline.fits_ub && outline.stack_bytes <= budget.value_or(INT64_MAX);
  };
  // Small pieces can take more memory than large ones, as when each leaves a sum in a list. So
  // this comes down from above, where halving the whole range would miss those in between.
  std::int64_t above = std::min(ceil_div(cut.total, unit), kLargestKnob / unit) + 1;
  for (std::int64_t units = above - 1; units > 0; above = units, units = units * 3 / 4) {
    if (!fits(units)) continue;
    const auto fits_more = [&](std::int64_t more) { return fits(units + more); };
    return unit * (units + largest_passing(above - units - 1, fits_more));
  }
  return 0;
}

Values core_counts(const Device& device, const Work& whole, std::int64_t items) {
  // Even work of T us is done soonest by sqrt(T / launch cost of a core) cores, unless fewer
  // already use up the memory's bandwidth.
  constexpr double kLeeway = 2;
  const double per_core_us = device.launch.per_core_us + device.launch.framework_per_core_us;
  const auto balanced = [&](double cycles) {
    return std::sqrt(device.to_us(cycles) / per_core_us);
  };
  const double core_rate = device.load.requests_in_flight *
                           static_cast<double>(device.memory.line_bytes) / device.miss_cycles();
  const double memory_cycles = whole.loaded_bytes / device.memory_bytes_per_cycle();
  const double busy_cycles = std::max(whole.vector_cycles, whole.loaded_bytes / core_rate);
  const std::int64_t most = std::min(items, device.cores);
  const double likely =
      std::min({balanced(busy_cycles), busy_cycles / memory_cycles, static_cast<double>(most)});

  Values counts;
  // Where the launch of all cores is under 2% of the time, using few cannot gain more than that.
  const bool launch_is_nothing =
      device.to_us(memory_cycles) > 50 * (device.launch_us(most) + device.framework_us(most, true));
  const auto least = std::max<std::int64_t>(
      launch_is_nothing ? most * 4 / 5 : static_cast<std::int64_t>(likely / kLeeway), 1);
  for (const std::int64_t cores : ladder(least, most)) {
    const std::int64_t used = ceil_div(items, ceil_div(items, cores));
    if (counts.empty() || counts.back() != used) counts.push_back(used);
  }
  return counts;
}

Axis count_axis(std::string knob, UsualValues usual, Values counts) {
  const auto as_values = [usual = std::move(usual)](const Fields& knobs) {
    const Values numbers = usual(knobs);
    return std::vector<Value>(numbers.begin(), numbers.end());
  };
  return {std::move(knob), as_values, std::move(counts)};
}

Axis count_axis(std::string knob, Values usual, Values counts) {
  return count_axis(
      std::move(knob), [usual = std::move(usual)](const Fields&) { return usual; },
      std::move(counts));
}

Axis size_axis(std::string knob, UsualValues usual,
               std::function<std::vector<Cut>(const Fields&)> cuts) {
  Axis axis = count_axis(std::move(knob), std::move(usual));
  axis.cuts = std::move(cuts);
  return axis;
}

Axis cores_axis(const Device& device, UsualValues usual) {
  return count_axis("cores", std::move(usual), every_count(1, device.cores));
}

Axis cores_axis(const Device& device, const Work& whole, std::int64_t items) {
  return count_axis("cores", core_counts(device, whole, items), every_count(1, device.cores));
}

Axis parts_axis(Values usual, std::int64_t most) {
  Axis axis = count_axis("parts", std::move(usual), every_count(1, most));
  axis.makes_items = true;
  return axis;
}

Axis buffers_axis(UsualValues usual) {
  return count_axis("buffers", std::move(usual), every_count(1, buffers_knob().most));
}

Axis buffers_axis(Values usual) {
  return count_axis("buffers", std::move(usual), every_count(1, buffers_knob().most));
}

Axis bypass_axis(const Device& device, const Work& whole) {
  const double overflow =
      (whole.loaded_bytes + whole.stored_bytes - static_cast<double>(device.memory.l2_bytes)) /
      whole.loaded_bytes;
  const bool may_pay = overflow > 0 || whole.l2 == L2State::kDirty;
  if (!may_pay || whole.loaded_bytes == 0 || !device.features().l2_hints)
    return count_axis("bypass_l2", Values{0});
  Values usual{0};
  if (overflow > 0 && overflow < 1)
    usual.push_back(std::llround(std::ceil(overflow * tiling::kBypassPeriod)));
  usual.push_back(tiling::kBypassPeriod);
  return count_axis("bypass_l2", usual, every_count(0, tiling::kBypassPeriod));
}

}  // namespace tiletune
