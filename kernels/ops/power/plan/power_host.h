// A call of Power, checked and described. C++11.
#pragma once

#include "kernels/ops/power/plan/power_lookup.h"
#include "planner/npu/common_host.h"

namespace tiletune {
namespace operators {

inline float nearest_f16(float value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const float step = std::ldexp(1.0F, std::max(std::ilogb(value), -14) - 10);
  const float rounded = std::nearbyint(value / step) * step;
  return std::fabs(rounded) > 65504 ? std::copysign(HUGE_VALF, value) : rounded;
}

// `base` stands in for an x that is left out, and `exponent` for a y.
inline Described<power::Dims> describe_power(const Operands& inputs, float exponent, float base,
                                             const std::string& named_mode) {
  const Operand &x = inputs[0], &y = inputs[1], &tensor = first_given(inputs);
  require(!x.is_given || base == 0, "it takes either x or base; the tensor of exponents is y");
  require(!y.is_given || exponent == 0, "it takes either y or exponent");
  if (y.is_given) require_shape(y, tensor.shape);
  const power::Mode mode = !y.is_given  ? power::kTensorScalar
                           : x.is_given ? power::kTensorTensor
                                        : power::kScalarTensor;
  const char* const modes[] = {"tt", "ts", "st"};
  require(named_mode.empty() || named_mode == modes[mode], "the inputs make the mode ", modes[mode],
          ", not ", named_mode);
  const float scalar = x.is_given ? exponent : base;
  // A larger one may have been rounded on its way here.
  require(tensor.type != kI32 || (scalar == std::floor(scalar) && std::fabs(scalar) < 1 << 24),
          "with i32, the scalar must be a whole number below 2^24, not ", scalar);
  return {power::make_dims(tensor.shape.data(), tensor.shape.size(), bytes_of(tensor.type),
                           tensor.type == kI32, mode,
                           tensor.type == kF16 ? nearest_f16(scalar) : scalar),
          std::vector<Extents>(1, tensor.shape)};
}

}  // namespace operators
}  // namespace tiletune
