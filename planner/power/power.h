#pragma once

#include "planner/op_planner.h"
#include "planner/power/power_tiling.h"

namespace tiletune::power {

const OpPlanner& planner();

Dims dims_of(const Problem& problem);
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

}  // namespace tiletune::power
