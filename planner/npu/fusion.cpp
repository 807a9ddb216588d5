#include "planner/npu/fusion.h"

#include <algorithm>

namespace tiletune {

Family fused_family(Family in_memory, std::int64_t usual_unroll, std::int64_t most_unroll) {
  Values powers;
  for (std::int64_t power = 1; power <= most_unroll; power *= 2) powers.push_back(power);
  in_memory.fixed.set("fuse", 1);
  in_memory.axes.insert(in_memory.axes.begin(),
                        count_axis("unroll", Values{std::min(usual_unroll, most_unroll)}, powers));
  return in_memory;
}

std::uint32_t unroll_of(const Fields& knobs) {
  return knob_or(knobs, "fuse", 0) == 0 ? 0 : knob_or(knobs, "unroll", 1);
}

double fused_cycles(const Device& device, const FusedSteps& steps) {
  constexpr double kUnits = 2;  // of arithmetic, and as many ports of UB
  // A slow instruction holds up only the next of its own kind.
  Cycles busy = steps.casts + std::ssize(steps.arithmetic);
  for (const RegisterCost step : steps.arithmetic)
    busy = std::max(busy, std::ranges::count(steps.arithmetic, step) * device.cost(step).interval);
  return std::max(static_cast<double>(busy), steps.accesses * device.registers.port_cycles) /
         kUnits;
}

}  // namespace tiletune
