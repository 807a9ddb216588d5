#include "kernels/emulator/registers/arithmetic/integers.h"

#include <algorithm>

namespace tiletune::emu::arithmetic {
namespace {

using Wrapping = std::uint64_t;

// A negative distance shifts the other way, as the vendor's 64-bit shifts need. Its manual says
// that a left shift keeps the sign, but those and its operators count on the sign being shifted
// out.
Wrapping shifted_left(std::int64_t value, std::int64_t distance, bool is_signed) {
  if (distance >= 0) return distance < 64 ? static_cast<Wrapping>(value) << distance : 0;
  if (is_signed) return value >> (distance > -64 ? -distance : 63);
  return distance > -64 ? static_cast<Wrapping>(value) >> -distance : 0;
}

// All bits are set for a divisor of zero.
Wrapping quotient(std::int64_t a, std::int64_t b, bool is_signed) {
  if (b == 0) return UINT64_MAX;
  if (!is_signed) return static_cast<Wrapping>(a) / static_cast<Wrapping>(b);
  return b == -1 ? -static_cast<Wrapping>(a) : a / b;
}

Wrapping size_of(Wrapping value) { return static_cast<std::int64_t>(value) < 0 ? -value : value; }

// Leaves the result in `a`.
void combine(const LaneInstruction& in, PackedIntegers& a, const PackedIntegers& b) {
  const int count = lane_count(in.dst);
  const bool is_signed = !is_unsigned(in.dst.type);
  const auto each = [&](auto rule) {
    for (int i = 0; i < count; ++i) a[i] = static_cast<std::int64_t>(rule(a[i], b[i]));
  };
  const Wrapping bias = is_signed ? Wrapping{1} << 63 : 0;
  using W = Wrapping;
  using I = std::int64_t;
  switch (in.op) {
    case LaneOp::kAbs:
      return each([](W x, W) { return size_of(x); });
    case LaneOp::kNeg:
      return each([](W x, W) { return -x; });
    case LaneOp::kNot:
      return each([](W x, W) { return ~x; });
    case LaneOp::kAdd:
      return each([](W x, W y) { return x + y; });
    case LaneOp::kSub:
      return each([](W x, W y) { return x - y; });
    case LaneOp::kAbsSub:
      return each([](W x, W y) { return size_of(x - y); });
    case LaneOp::kMul:
    case LaneOp::kMulAddDst:
      return each([](W x, W y) { return x * y; });
    case LaneOp::kDiv:
      return each([=](I x, I y) { return quotient(x, y, is_signed); });
    case LaneOp::kMax:
    case LaneOp::kRelu:  // its scalar is 0
      return each([=](W x, W y) { return (x ^ bias) < (y ^ bias) ? y : x; });
    case LaneOp::kMin:
      return each([=](W x, W y) { return (x ^ bias) < (y ^ bias) ? x : y; });
    case LaneOp::kAnd:
      return each([](W x, W y) { return x & y; });
    case LaneOp::kOr:
      return each([](W x, W y) { return x | y; });
    case LaneOp::kXor:
      return each([](W x, W y) { return x ^ y; });
    case LaneOp::kShiftLeft:
      return each([=](I x, I y) { return shifted_left(x, y, is_signed); });
    case LaneOp::kShiftRight:
      return each([=](I x, I y) { return shifted_left(x, -std::max<I>(y, -64), is_signed); });
    default:
      for (int i = 0; i < count; ++i)
        a[i] =
            static_cast<I>(static_cast<W>(b[i]) + (in.op == LaneOp::kCountUp ? i : count - 1 - i));
  }
}

void saturate(const LaneInstruction& in, PackedIntegers& values) {
  const auto [least, greatest] = range_of(in.dst.type);
  const bool only_grows = is_unsigned(in.dst.type) && in.op == LaneOp::kMul;  // even past 63 bits
  for (int i = 0; i < lane_count(in.dst); ++i)
    values[i] = only_grows && values[i] < 0 ? greatest : std::clamp(values[i], least, greatest);
}

}  // namespace

void compute_integers(const LaneInstruction& in, bool saturates, std::byte* to) {
  const int count = lane_count(in.dst);
  PackedIntegers a, b;
  if (in.a.registers != nullptr) extend_integers(in.a, a);
  if (in.b.registers != nullptr) {
    extend_integers(in.b, b);
  } else {
    // The distance of a shift is not of the lanes' type, and has its sign already.
    const bool is_shift = in.op == LaneOp::kShiftLeft || in.op == LaneOp::kShiftRight;
    extend_integers(is_shift ? DType::kI64 : in.dst.type,
                    reinterpret_cast<const std::byte*>(&in.scalar_bits), 1, b);
    std::fill_n(b.begin() + 1, count - 1, b[0]);
  }
  combine(in, a, b);
  if (in.op == LaneOp::kMulAddDst) {
    extend_integers(in.dst, b);
    for (int i = 0; i < count; ++i)
      a[i] = static_cast<std::int64_t>(static_cast<Wrapping>(a[i]) + b[i]);
  }
  if (saturates && size_bytes(in.dst.type) <= 4 && in.op >= LaneOp::kAdd && in.op <= LaneOp::kMul)
    saturate(in, a);
  cut_integers(in.dst.type, a, count, to);
}

}  // namespace tiletune::emu::arithmetic
