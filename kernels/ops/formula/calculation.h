// A user's formula as the calls that it makes, in their order. The reference evaluates these, and
// stock launches them. Neither knows how the kernel breaks a function into instructions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/ops/formula/meanings.h"

namespace tiletune::formula {

inline constexpr std::size_t kMostCharacters = 8192;
inline constexpr std::size_t kMostCalls = 256;

// It is an input, a constant or a call.
struct Quantity {
  std::optional<std::size_t> input{};
  std::optional<fused::Real> constant{};
  const Meaning* function = nullptr;
  std::vector<std::size_t> operands{};  // earlier quantities
  bool is_truth = false;
};

struct Calculation {
  struct Result {
    std::string name;  // as the text assigns it, which may be that of an input
    std::size_t quantity;
  };

  std::vector<std::string> inputs;   // in the order of their first use
  std::vector<Quantity> quantities;  // none twice, and no call of constants alone
  std::vector<Result> results;

  // Which of the quantities are needed for one of them.
  [[nodiscard]] std::vector<bool> needed_for(std::size_t quantity) const;
};

// Unless `results` names them, they are whatever is assigned and not read again. Throws InputError.
Calculation calculation_of(std::string_view text, const std::vector<std::string_view>& results);

}  // namespace tiletune::formula
