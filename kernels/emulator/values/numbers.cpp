#include "kernels/emulator/values/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/emulator/values/float_formats.h"

namespace tiletune::emu {
namespace {

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof value);
}

template <class Visitor>
auto visit_integer(DType type, Visitor visit) {
  switch (type) {
    case DType::kI8:
      return visit(std::int8_t{});
    case DType::kU8:
    case DType::kBool:
      return visit(std::uint8_t{});
    case DType::kI16:
      return visit(std::int16_t{});
    case DType::kU16:
      return visit(std::uint16_t{});
    case DType::kI32:
      return visit(std::int32_t{});
    case DType::kU32:
      return visit(std::uint32_t{});
    case DType::kI64:
      return visit(std::int64_t{});
    default:
      return visit(std::uint64_t{});
  }
}

struct FloatGrid {
  int fraction_bits;
  int least_exponent;
  Number largest;
};
constexpr FloatGrid kHalfGrid{10, -14, 65504};
constexpr FloatGrid kBfloat16Grid{7, -126, 0x1.fep127L};
constexpr FloatGrid kFloatGrid{23, -126, 0x1.fffffep127L};

double round_to_grid(Number value, FloatGrid grid, Narrowing how) {
  if (how.saturate) value = std::isnan(value) ? 0 : std::clamp(value, -grid.largest, grid.largest);
  if (!std::isfinite(value) || value == 0) return static_cast<double>(value);

  const int step = std::max(std::ilogb(value), grid.least_exponent) - grid.fraction_bits;
  const Number rounded =
      std::scalbn(round_to_integral(std::scalbn(value, -step), how.rounding), step);
  if (std::abs(rounded) <= grid.largest) return static_cast<double>(rounded);

  const bool towards_zero = how.rounding == Rounding::kTrunc || how.rounding == Rounding::kOdd ||
                            how.rounding == (value > 0 ? Rounding::kFloor : Rounding::kCeil);
  return static_cast<double>(std::copysign(towards_zero ? grid.largest : HUGE_VALL, value));
}

// E4M3 has no infinity, and only its last code is NaN.
Number decode_f8(DType type, int code, bool as_if_finite = false) {
  const bool e4m3 = type == DType::kF8E4M3;
  const int fraction_bits = e4m3 ? 3 : 2;
  const int size = code & 0x7f;
  const int exponent = size >> fraction_bits;
  const int significand = size - (std::max(exponent - 1, 0) << fraction_bits);
  Number value =
      std::ldexp(Number(significand), std::max(exponent, 1) - (e4m3 ? 7 : 15) - fraction_bits);
  if (!as_if_finite && size >= (e4m3 ? 0x7f : 0x7c)) value = size == 0x7c ? HUGE_VAL : NAN;
  return code < 0x80 ? value : -value;
}

std::uint8_t encode_f8(DType type, Number value) {
  if (std::isnan(value)) return type == DType::kF8E4M3 ? 0x7f : 0x7e;
  const int past_finite = type == DType::kF8E4M3 ? 0x7f : 0x7c;
  int code = 0;
  for (int step = 64; step != 0; step /= 2) {
    const int next = code + step;
    if (next > past_finite) continue;
    const Number border = (decode_f8(type, next - 1, true) + decode_f8(type, next, true)) / 2;
    if (std::abs(value) > border || (std::abs(value) == border && next % 2 == 0)) code = next;
  }
  return static_cast<std::uint8_t>(code == 0x7f || !std::signbit(value) ? code : code | 0x80);
}

}  // namespace

Number round_to_integral(Number value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kFloor:
      return std::floor(value);
    case Rounding::kCeil:
      return std::ceil(value);
    case Rounding::kRound:
      return std::round(value);
    case Rounding::kTrunc:
      return std::trunc(value);
    case Rounding::kOdd: {
      const Number cut = std::trunc(value);
      return cut == value || std::fmod(cut, 2) != 0 ? cut : cut + std::copysign(1.0L, value);
    }
    default:
      return std::rint(value);
  }
}

Number load_number(DType type, const std::byte* from) {
  if (type > DType::kF64) return decode_f8(type, load<std::uint8_t>(from));
  switch (type) {
    case DType::kF16:
      return HalfFormat::decode(load<std::uint16_t>(from));
    case DType::kBf16:
      return Bfloat16Format::decode(load<std::uint16_t>(from));
    case DType::kF32:
      return load<float>(from);
    case DType::kF64:
      return load<double>(from);
    default:
      return visit_integer(type, [&]<class T>(T) { return static_cast<Number>(load<T>(from)); });
  }
}

void store_number(DType type, Number value, Narrowing how, std::byte* to) {
  if (type > DType::kF64) return store(encode_f8(type, value), to);
  switch (type) {
    case DType::kF16:
      return store(HalfFormat::encode(round_to_grid(value, kHalfGrid, how)), to);
    case DType::kBf16:
      return store(Bfloat16Format::encode(round_to_grid(value, kBfloat16Grid, how)), to);
    case DType::kF32:
      return store(static_cast<float>(round_to_grid(value, kFloatGrid, {how.rounding, false})), to);
    case DType::kF64:
      return store(static_cast<double>(value), to);
    case DType::kBool:
      return store(value != 0, to);
    default:
      return visit_integer(type, [&]<class T>(T) {
        const Number whole = std::isnan(value) ? 0 : round_to_integral(value, how.rounding);
        using Limits = std::numeric_limits<T>;
        store(static_cast<T>(std::clamp<Number>(whole, Limits::min(), Limits::max())), to);
      });
  }
}

}  // namespace tiletune::emu
