#include "kernels/ascendc/host/power.h"

#include <algorithm>
#include <cmath>

namespace tiletune::vendor {

std::int64_t PowerRule::live_nodes() const {
  const int scalars = base || exponent ? 1 : 0;
  if (tensor.dtype == DType::kI32) return scalars + (chip.shifts ? 6 : 7);
  const int work = chip.all_casts ? 4 : 5;
  return tensor.dtype == DType::kF32 ? scalars + work : 2 * (3 + work);
}

SizeRange PowerRule::sizes() const {
  PowerRule as_taken = *this;
  if (is_ambiguous()) as_taken.exponent = 1;
  return {as_taken.bytes_for(64),
          as_taken.bytes_for(std::max<std::int64_t>(element_count(tensor.shape), 64))};
}

std::int64_t PowerRule::pass_within(std::int64_t temp_bytes) const {
  const std::int64_t left = std::max<std::int64_t>(temp_bytes - extra_bytes(), 0);
  return round_down(left / (live_nodes() * size_bytes(tensor.dtype)), 32);
}

std::int64_t PowerRule::bytes_for(std::int64_t pass) const {
  return pass * size_bytes(tensor.dtype) * live_nodes() + extra_bytes();
}

std::vector<std::string> PowerRule::defects() const {
  const double size = std::abs(exponent.value_or(0));
  std::vector<std::string> defects;
  if (tensor.dtype == DType::kI32) {
    if (!exponent || *exponent < 0) {
      defects.emplace_back(
          "a negative exponent inverts the wrapped power, so 2147483647^-2 gives 1, not 0");
    }
    if (!exponent || *exponent == INT32_MIN)
      defects.emplace_back("for the exponent INT_MIN it never ends");
    if (!chip.shifts && (!exponent || size >= (1 << 26) - 2)) {
      defects.emplace_back(
          "on v200 its shift is inexact, and from the exponent 2^26 - 2 on it may never end");
    }
  } else if (tensor.dtype == DType::kF32 && (!base || std::signbit(*base))) {
    if (!exponent || (size != 0 && size < 1e-8F)) {
      defects.emplace_back("an exponent under 1e-8 counts as whole, so (-2)^1e-9 gives 1, not NaN");
    }
    if (!chip.all_casts && (!exponent || (size > 0x1p31F && std::isfinite(size)))) {
      defects.emplace_back(
          "on v200 an exponent over 2^31 counts as a fraction, so (-1)^(2^32) gives NaN, not 1");
    }
  }
  return defects;
}

}  // namespace tiletune::vendor
