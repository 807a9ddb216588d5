#include "kernels/emulator/registers/arithmetic/floats.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <numbers>

#include "kernels/emulator/values/lane_ieee.h"

namespace tiletune::emu::arithmetic {
namespace {

constexpr float kLeastNormalHalf = 0x1p-14F;

struct FloatOperands {
  const float* a;
  const float* b;
  const float* old;  // of the destination
  float* to;
  std::size_t count;
};

void apply(Opcode opcode, const float* a, const float* b, float* to, std::size_t count) {
  compute_lanes(opcode, DType::kF32, Rounding::kNone, {to, a, b, 0, count});
}

// Exp, Div, Sqrt and the logarithms, which take subnormals for zero, and give zero for them.
void approximate(const LaneInstruction& in, FloatOperands x) {
  const bool is_logarithm_of_base = in.op == LaneOp::kLog2 || in.op == LaneOp::kLog10;
  // Those two work in f32 whatever the type.
  const float least =
      in.dst.type == DType::kF16 && !is_logarithm_of_base ? kLeastNormalHalf : FLT_MIN;
  const bool flushes = !in.precision.keeps_subnormals;
  alignas(64) PackedFloats divisor;
  if (flushes && in.op != LaneOp::kExp) {
    flush_lanes(least, x.a, x.to, x.count);
    x.a = x.to;
  }
  if (flushes && in.op == LaneOp::kDiv) {
    flush_lanes(least, x.b, divisor.data(), x.count);
    x.b = divisor.data();
  }
  if (in.op == LaneOp::kDiv || in.op == LaneOp::kSqrt) {
    apply(in.op == LaneOp::kDiv ? Opcode::kDiv : Opcode::kSqrt, x.a, x.b, x.to, x.count);
  } else {
    transcend_lanes(in.op == LaneOp::kExp ? Opcode::kExp : Opcode::kLn, x.a, x.to, x.count);
  }
  if (is_logarithm_of_base) {
    const float factor =
        in.op == LaneOp::kLog2 ? std::numbers::log2e_v<float> : std::numbers::log10e_v<float>;
    std::transform(x.to, x.to + x.count, x.to, [=](float ln) { return ln * factor; });
  }
  if (flushes && (in.op == LaneOp::kExp || in.op == LaneOp::kDiv))
    flush_lanes(least, x.to, x.to, x.count);
}

void compute_in_f32(const LaneInstruction& in, const FloatOperands& x) {
  const auto fuse = in.dst.type == DType::kF32 ? fuse_lanes : fuse_narrow_lanes;
  switch (in.op) {
    case LaneOp::kAdd:
      return apply(Opcode::kAdd, x.a, x.b, x.to, x.count);
    case LaneOp::kSub:
      return apply(Opcode::kSub, x.a, x.b, x.to, x.count);
    case LaneOp::kMul:
      return apply(Opcode::kMul, x.a, x.b, x.to, x.count);
    case LaneOp::kAbs:
      return apply(Opcode::kAbs, x.a, nullptr, x.to, x.count);
    case LaneOp::kAbsSub:
      apply(Opcode::kSub, x.a, x.b, x.to, x.count);
      return apply(Opcode::kAbs, x.to, nullptr, x.to, x.count);
    case LaneOp::kMax:
    case LaneOp::kRelu:  // its scalar is 0
      return extreme_lanes(Opcode::kMax, x.a, x.b, x.to, x.count);
    case LaneOp::kMin:
      return extreme_lanes(Opcode::kMin, x.a, x.b, x.to, x.count);
    case LaneOp::kMulAddDst:
      return fuse({x.a, x.b, x.old}, x.to, x.count);
    case LaneOp::kMulDstAdd:
      return fuse({x.old, x.a, x.b}, x.to, x.count);
    case LaneOp::kNeg:
      std::transform(x.a, x.a + x.count, x.to, std::negate());
      return;
    case LaneOp::kPrelu:
      std::transform(x.a, x.a + x.count, x.b, x.to,
                     [](float a, float slope) { return std::signbit(a) ? a * slope : a; });
      return;
    case LaneOp::kCountUp:
    case LaneOp::kCountDown:
      for (std::size_t i = 0; i < x.count; ++i)
        x.to[i] = x.b[i] + static_cast<float>(in.op == LaneOp::kCountUp ? i : x.count - 1 - i);
      return;
    default:
      return approximate(in, x);
  }
}

const std::byte* lanes_in(TypedVector vector) {
  return vector.registers != nullptr ? reinterpret_cast<const std::byte*>(vector.registers->bytes)
                                     : nullptr;
}

// The commonest instructions need no copies. Returns false for any other.
bool compute_in_one_pass(const LaneInstruction& in, std::byte* to) {
  if (in.op < LaneOp::kAdd || in.op > LaneOp::kMul) return false;
  const Opcode opcode = in.op == LaneOp::kAdd   ? Opcode::kAdd
                        : in.op == LaneOp::kSub ? Opcode::kSub
                                                : Opcode::kMul;
  const LaneOperands operands{to, lanes_in(in.a), lanes_in(in.b), in.scalar_bits,
                              static_cast<std::size_t>(lane_count(in.dst))};
  if (in.dst.type != DType::kF32)
    return in.dst.type == DType::kF16 && operands.b != nullptr &&
           compute_half_lanes(opcode, operands);
  compute_lanes(opcode, DType::kF32, Rounding::kNone, operands);
  return true;
}

}  // namespace

void compute_floats(const LaneInstruction& in, bool saturates, std::byte* to) {
  const DType type = in.dst.type;
  const int count = lane_count(in.dst);
  saturates &= type == DType::kF16;
  if (!saturates && compute_in_one_pass(in, to)) return;

  alignas(64) PackedFloats a, b, old, result;
  FloatOperands x{nullptr, b.data(), nullptr,
                  type == DType::kF32 ? reinterpret_cast<float*>(to) : result.data(),
                  static_cast<std::size_t>(count)};
  if (in.a.registers != nullptr) x.a = floats_of(type, lanes_in(in.a), count, a);
  if (in.b.registers != nullptr) {
    x.b = floats_of(type, lanes_in(in.b), count, b);
  } else {
    std::fill_n(b.data(), count, float_of(type, in.scalar_bits));
  }
  if (in.op == LaneOp::kMulAddDst || in.op == LaneOp::kMulDstAdd)
    x.old = floats_of(type, lanes_in(in.dst), count, old);
  compute_in_f32(in, x);
  if (type != DType::kF32) narrow_lanes(type, x.to, to, count, saturates);
}

void exponentiate(float* values, int count) {
  transcend_lanes(Opcode::kExp, values, values, count);
  flush_lanes(FLT_MIN, values, values, count);
}

}  // namespace tiletune::emu::arithmetic
