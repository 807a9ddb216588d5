// The functions that a user's formula may call, and what each means.
#pragma once

#include <span>
#include <string_view>

#include "kernels/patterns/fused/real.h"

namespace tiletune::formula {

struct Meaning {
  enum class Gives {
    kNumber,
    kTruth,
    kTruthOfTruths,  // if the operands after the first are
  };

  std::string_view name;
  std::size_t operands;
  fused::Real (*of)(const fused::Real* operands);
  Gives gives = Gives::kNumber;
};

inline constexpr std::size_t kMostOperands = 3;

// Those of one name differ in their number of operands.
std::span<const Meaning> meanings();

}  // namespace tiletune::formula
