// The library's host rule as it applies to one Power call, and the conditions under which the
// vendor's kernel (CANN asc-devkit 9.1.0) goes wrong.
#pragma once

#include "planner/op_planner.h"

namespace tiletune::power {

struct StockRule {
  // Compare counts its repeats in 8 bits.
  static constexpr std::int64_t kLongestPass = 16320;

  TensorType tensor;
  std::optional<double> base;  // if it is a scalar
  std::optional<double> exponent;
  const Features& chip;

  // GetPowerTmpBufferFactorSize: the temp buffer holds so many passes, and a few constants.
  [[nodiscard]] std::int64_t live_nodes() const;
  [[nodiscard]] std::int64_t extra_bytes() const;
  // GetPowerMaxMinTmpSize, which takes a tensor of shape [1] for a scalar.
  [[nodiscard]] SizeRange sizes() const;
  [[nodiscard]] bool is_ambiguous() const { return !base && !exponent && tensor.shape == Shape{1}; }

  // Then the call is one vector function, which has no passes and uses no temp buffer.
  [[nodiscard]] bool is_in_registers() const { return chip.vector_registers > 0; }
  [[nodiscard]] std::int64_t longest_pass() const {
    return is_in_registers() ? INT32_MAX : kLongestPass;
  }

  // Passes count elements. None fits if the result is 0.
  [[nodiscard]] std::int64_t pass_within(std::int64_t temp_bytes) const;
  [[nodiscard]] std::int64_t bytes_for(std::int64_t pass) const;

  // What the call would get wrong, or never finish, for some data.
  [[nodiscard]] std::vector<std::string> defects() const;
};

}  // namespace tiletune::power
