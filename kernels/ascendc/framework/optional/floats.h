// The 16-bit floats of host code, util/fp16.h and util/bfloat16.h.
#pragma once

#include "kernels/emulator/values/float_formats.h"

namespace Ops::Base {

struct fp16_t {
  using Format = tiletune::emu::Float16Format<10>;

  fp16_t() = default;
  fp16_t(uint16_t bits) : val(bits) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  fp16_t(Number number) : val(Format::encode(number)) {}

  operator float() const { return Format::decode(val); }
  float toFloat() const { return *this; }

  uint16_t val = 0;
};

struct bfloat16 {
  using Format = tiletune::emu::Float16Format<7>;

  bfloat16(double number = 0) : value(Format::encode(number)) {}

  operator float() const { return Format::decode(value); }

  uint16_t value;
};

}  // namespace Ops::Base
