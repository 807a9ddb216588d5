// The planning of Power, whose own methods and passes sit in the Map pattern's flat loop.
#pragma once

#include "kernels/ops/power/plan/power_tiling.h"
#include "kernels/ops/power/plan/stock_rule.h"
#include "planner/op_planner.h"
#include "planner/search/bounds.h"

namespace tiletune::power {

inline constexpr std::array kMethodNames{"general", "ones", "chain", "root", "log",
                                         "exp",     "bits", "units", "api",  "shortcut"};

const OpPlanner& planner();

Dims dims_of(const Problem& problem);
StockRule rule_of(const Problem& problem, const Device& device);
inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

// The integer exponents that a problem is costed for. The vendor's call squares for each bit of an
// exponent and then multiplies for what is left, so two of them are the costliest.
struct Exponents {
  std::int64_t least;
  std::int64_t most;

  [[nodiscard]] std::int64_t longest() const { return -least > most ? least : most; }
  [[nodiscard]] std::int64_t furthest_from_a_power_of_two() const;
};
Exponents exponents_of(const Problem& problem);

// Of candidates.cpp.
std::unique_ptr<Space> make_space(const Problem& problem, const Device& device);
Baseline stock_call(const Problem& problem, const Device& device, Budget budget);
Baseline stock_operator(const Problem& problem, const Device& device);
Work whole_work(const Problem& problem);
std::vector<UbRegion> regions_of(const Tiling& tiling);

}  // namespace tiletune::power
