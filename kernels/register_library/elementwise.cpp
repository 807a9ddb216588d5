// The element-wise functions that are not formulas of kernels/ascendc/lib/math/: those that compare
// and choose, those on integers, and the activations, which may work in f16.
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "kernels/ascendc/lib/math/sine.h"
#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

// A sum in two floats, of which the second holds what the first has lost.
struct TwoFloats {
  Lanes high, low;

  // Of turns, whose whole ones do not count.
  void add_fraction_of(const Lanes& turns) {
    const Lanes term = turns - whole(turns, RoundMode::CAST_RINT);
    const Lanes sum = high + term, taken = sum - high;
    low = low + ((high - (sum - taken)) + (term - taken));
    high = sum;
  }
};

// x / 2 pi, but for whole turns. With a fused multiply-add, each product is exact in two floats.
TwoFloats turns_of(const Lanes& x) {
  // 2^48 / 2 pi. The scale keeps the last part above the subnormal numbers.
  constexpr float kParts[]{0x1.45f306p+45F,  0x1.b93910p+20F, 0x1.529fc2p-6F,   0x1.d5f47ep-32F,
                           -0x1.659120p-57F, 0x1.b6c52cp-83F, -0x1.9b0ef2p-108F};
  const Lanes scaled = x * 0x1p-48;
  TwoFloats turns{constant(0), constant(0)};
  for (const float part : kParts) {
    const Lanes product = scaled * part;
    turns.add_fraction_of(product);
    turns.add_fraction_of(multiply_add(scaled, part, -product));
  }
  return turns;
}

// The sine of so many turns and a number of quarters more.
Lanes sine_of(const TwoFloats& turns, int quarters) {
  const Lanes halves = whole(turns.high * 2 + quarters / 2.0, RoundMode::CAST_RINT);
  const Lanes rest = (turns.high - (halves * 0.5 - quarters / 4.0)) + turns.low;
  const Lanes angle = rest * (2 * std::numbers::pi), square = angle * angle;
  const auto& series = ascendc::lib::math::kSineOverAngle;
  Lanes sum = constant(series[std::size(series) - 1]);
  for (std::size_t i = std::size(series) - 1; i-- > 0;) sum = multiply_add(sum, square, series[i]);
  const Mask is_even = equals(whole(halves * 0.5, RoundMode::CAST_FLOOR) * 2, halves);
  return sum * choose(is_even, angle, -angle);
}

void run_wide_sine(const FunctionCall& call) {
  const Argument &sine = call.operands[0], &cosine = call.operands[1];
  in_strips({call.columns}, [&](const Strip& s) {
    const Lanes x = load_floats(call.operands[2], s.at, s);
    const TwoFloats turns = turns_of(x);
    // The scaling would lose a tiny angle, which is its own sine.
    if (sine.is_given()) store(sine, s.at, choose(magnitude(x) < 0x1p-20, x, sine_of(turns, 0)), s);
    if (cosine.is_given()) store(cosine, s.at, sine_of(turns, 1), s);
  });
}

Lanes with_sign_of(const Lanes& size, const Lanes& signed_value) {
  const Lanes sign = reinterpreted(signed_value, DType::kU32) & 0x80000000U;
  return reinterpreted(reinterpreted(magnitude(size), DType::kU32) | sign, DType::kF32);
}

// Each step takes 23 bits off the quotient, exactly. With none, a quotient from 2^24 on leaves a
// remainder below the dividend's last place, and 0 stands for that.
Lanes remainder_of(const Lanes& a, const Lanes& b, int steps) {
  const Lanes divisor = magnitude(b);
  Lanes rest = magnitude(a);
  for (int step = steps; step >= 0; --step) {
    Lanes multiple = divisor;
    for (int bits = 23 * step; bits > 0; bits -= 115)
      multiple = multiple * std::ldexp(1, std::min(bits, 115));
    const Lanes quotient = whole(rest / multiple, RoundMode::CAST_RINT);
    const Lanes next = multiply_add(-quotient, lesser(multiple, FLT_MAX), rest);
    rest = step > 0 ? next : choose(magnitude(quotient) > 0x1p24, rest * 0, next);
  }
  rest = choose(rest < 0, rest + divisor, rest);
  return with_sign_of(choose(equals(divisor, 0), NAN, rest), a);
}

Lanes float_power(const Lanes& x, const Lanes& y) {
  const Lanes base = magnitude(x), size = e_to_the(y * ln(base)), half = y * 0.5;
  const Mask is_whole = equals(whole(y, RoundMode::CAST_FLOOR), y);
  const Mask is_odd = is_whole & differs(whole(half, RoundMode::CAST_FLOOR), half);
  const Lanes of_negative = choose(is_whole | equals(base, kInfinity), size, NAN);
  const Lanes result = choose(is_odd, with_sign_of(size, x), choose(x < 0, of_negative, size));
  const Mask stays_one = equals(base, 1) & equals(magnitude(y), kInfinity);
  return choose(equals(y, 0) | equals(x, 1) | stays_one, 1, result);
}

// By squaring, once for each bit that the exponent may have. Products wrap.
Lanes integer_power(const Lanes& x, const Lanes& y, const Argument& exponent) {
  const int bytes = size_bytes(x.type);
  const DType work = unsigned_type(std::max(bytes, 2));
  const int bits = exponent.is_tensor() ? 8 * bytes : std::bit_width(exponent.bits);
  Lanes power = constant(1, work), square = reinterpreted(x, work);
  repeat(bits, [&](std::uint32_t bit) {
    power = choose(differs(reinterpreted(y, work) & (1U << bit), 0), power * square, power);
    square = square * square;
  });
  power = reinterpreted(power, x.type);
  if (x.type == unsigned_type(bytes)) return power;
  return choose((y < 0) & differs(magnitude(x), 1), 0, power);
}

// Scaled by the larger side, so that no square overflows.
Lanes hypotenuse(const Lanes& a, const Lanes& b) {
  const Lanes first = magnitude(a), second = magnitude(b);
  const Lanes larger = greater(first, second), ratio = lesser(first, second) / larger;
  const Lanes length = choose(equals(larger, 0), 0, larger * root(multiply_add(ratio, ratio, 1)));
  return choose(equals(first, kInfinity) | equals(second, kInfinity), kInfinity, length);
}

// x * sigmoid(z), as x * p / (p + q) with p / q = exp(z) and neither above 1.
Lanes tanh_gelu(const Lanes& x) {
  constexpr double kLinear = 1.5957691216, kCubic = 0.044715 * kLinear;
  const Lanes z = (x * x * kCubic + kLinear) * x;
  const Lanes p = e_to_the(lesser(z, 0)), q = e_to_the(lesser(-z, 0));
  return x * (p / (p + q));
}

// Two arcs of parabolas stand for erf. So that 0 has a sign, it is that of x + 1e-12.
Lanes parabolic_gelu(const Lanes& x) {
  constexpr double kFlatFrom = 1.769;
  const Lanes shifted = x + 1e-12;
  const Lanes short_of_flat = lesser(magnitude(x) * 0.7071, kFlatFrom) - kFlatFrom;
  const Lanes arc = short_of_flat * short_of_flat * -0.1444 + 0.5;
  const Lanes sign =
      shifted / greater(magnitude(shifted), x.type == DType::kF16 ? 0x1p-24 : 0x1p-126);
  return x * (arc * sign + 0.5);
}

// One turn of an element-wise function's loop.
class Turn {
 public:
  Turn(const FunctionCall& call, const Strip& strip) : call_(call), strip_(strip) {}

  [[nodiscard]] Lanes result() const {
    switch (call_.function) {
      case Function::kLog:
        return ln(in(1));
      case Function::kRound:
        return whole(in(1), call_.rounding);
      case Function::kSign:
        return sign(in(1));
      case Function::kFmod:
        return remainder_of(work(1), work(2), static_cast<int>(call_.operands[3].bits));
      case Function::kPower:
        return is_float(call_.operands[0].type) ? float_power(work(1), work(2))
                                                : integer_power(in(1), in(2), call_.operands[2]);
      case Function::kHypot:
        return hypotenuse(work(1), work(2));
      case Function::kFma:
        return multiply_add(in(1), in(2), in(3));
      case Function::kClamp:
        return lesser(greater(in(1), in(2)), in(3));
      case Function::kWhere:
        return choose(is_true(3), in(1), in(2));
      case Function::kBitwiseAnd:
        return in(1) & in(2);
      case Function::kBitwiseOr:
        return in(1) | in(2);
      case Function::kBitwiseXor:
        return in(1) ^ in(2);
      case Function::kBitwiseNot:
        return apply(LaneOp::kNot, in(1));
      case Function::kSigmoid:
        return sigmoid(work(1));
      case Function::kSwish:
        return gated(swish(work(1)), 3);
      case Function::kGelu:
        return gated(tanh_gelu(work(1)), 2);
      case Function::kParabolicGelu:
        return parabolic_gelu(work(1));
      case Function::kRelu:
        return gated(greater(work(1), 0), 2);
      default:
        return choose(truth(), constant(1, call_.operands[0].type), 0);
    }
  }

 private:
  [[nodiscard]] Lanes in(int index) const { return load(call_.operands[index], strip_.at, strip_); }
  [[nodiscard]] Lanes work(int index) const { return converted(in(index), call_.work_type); }
  [[nodiscard]] Mask is_true(int index) const { return differs(in(index), 0); }

  [[nodiscard]] Mask truth() const {
    switch (call_.function) {
      case Function::kLogicalAnd:
        return is_true(1) & is_true(2);
      case Function::kLogicalOr:
        return is_true(1) | is_true(2);
      case Function::kLogicalXor:
        return is_true(1) ^ is_true(2);
      case Function::kLogicalNot:
        return equals(in(1), 0);
      default:
        return test(in(1));
    }
  }
  [[nodiscard]] Mask test(const Lanes& x) const {
    if (call_.function == Function::kIsNan) return differs(x, x);
    if (call_.function == Function::kIsInf) return equals(magnitude(x), kInfinity);
    return (x < kInfinity) & (x > -kInfinity);
  }

  static Lanes sign(const Lanes& x) { return choose(x > 0, 1, choose(x < 0, -1, x)); }

  // It keeps the smallest results, and is 1 before the exponential overflows.
  static Lanes sigmoid(const Lanes& x) {
    const Lanes power = e_to_the(lesser(x, 80));
    return power / (power + 1);
  }
  [[nodiscard]] Lanes swish(const Lanes& x) const {
    return x / (e_to_the(x * -number_of(call_.operands[2])) + 1);
  }
  [[nodiscard]] Lanes gated(const Lanes& gate, int factor) const {
    return call_.operands[factor].is_given() ? work(factor) * gate : gate;
  }

  const FunctionCall& call_;
  const Strip& strip_;
};

int lane_bytes_of(const FunctionCall& call) {
  const Function function = call.function;
  const int own = std::max(size_bytes(call.operands[0].type), size_bytes(call.operands[1].type));
  if (function == Function::kPower && !is_float(call.operands[0].type)) return std::max(own, 2);
  const bool converts = function == Function::kFmod || function == Function::kPower ||
                        function == Function::kHypot || function >= Function::kSigmoid;
  return converts ? size_bytes(call.work_type) : own;
}

}  // namespace

void run_elementwise(const FunctionCall& call) {
  if (call.function == Function::kWideSine) return run_wide_sine(call);
  in_strips({call.columns, lane_bytes_of(call)}, [&](const Strip& strip) {
    store(call.operands[0], strip.at, Turn(call, strip).result(), strip);
  });
}

}  // namespace tiletune::register_library
