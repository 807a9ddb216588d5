#include "kernels/ops/power/plan/stock_rule.h"

#include <algorithm>
#include <cmath>

#include "kernels/ascendc/host/power.h"

namespace tiletune::power {
namespace {

ascendc::host::Query query_of(const StockRule& rule) {
  const Shape& shape = rule.tensor.shape;
  return {{shape.begin(), shape.end()}, size_bytes(rule.tensor.dtype), false, rule.chip};
}

ascendc::host::PowerForm form_of(const StockRule& rule) {
  return {.is_integer = rule.tensor.dtype == DType::kI32, .has_scalar = rule.base || rule.exponent};
}

ascendc::host::PowerFactors factors_of(const StockRule& rule) {
  return {query_of(rule), form_of(rule)};
}

}  // namespace

std::int64_t StockRule::live_nodes() const { return factors_of(*this).live_nodes; }
std::int64_t StockRule::extra_bytes() const { return factors_of(*this).extra_bytes; }

SizeRange StockRule::sizes() const {
  const ascendc::host::TempNeed need = power_need(query_of(*this), form_of(*this));
  return {need.min_bytes, need.max_bytes};
}

std::int64_t StockRule::pass_within(std::int64_t temp_bytes) const {
  if (is_in_registers()) return temp_bytes < 0 ? 0 : round_up(element_count(tensor.shape), 32);
  const std::int64_t left = std::max<std::int64_t>(temp_bytes - extra_bytes(), 0);
  return round_down(left / (live_nodes() * size_bytes(tensor.dtype)), 32);
}

std::int64_t StockRule::bytes_for(std::int64_t pass) const {
  return factors_of(*this).bytes_for(pass);
}

std::vector<std::string> StockRule::defects() const {
  const double size = std::abs(exponent.value_or(0));
  std::vector<std::string> defects;
  if (is_in_registers()) return defects;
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

}  // namespace tiletune::power
