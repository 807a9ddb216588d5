#include "kernels/emulator/values/extended_values.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/emulator/values/lane_ieee.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

__extension__ using Whole = __int128;

const std::byte* lane_at(const void* lanes, std::size_t lane, DType type) {
  return static_cast<const std::byte*>(lanes) + lane * size_bytes(type);
}

Whole load_whole(DType type, const void* from) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, size_bytes(type));
  const int unused = 64 - 8 * size_bytes(type);
  return is_signed_integer(type) ? Whole{static_cast<std::int64_t>(bits << unused) >> unused}
                                 : Whole{bits};
}

void store_low_bits(DType type, Whole value, void* to) {
  const auto bits = static_cast<std::uint64_t>(value);
  std::memcpy(to, &bits, size_bytes(type));
}

// Of 64-bit integers, only the low half of the product is right, and only that is kept.
Whole product(Whole a, Whole b) {
  Whole result = 0;
  static_cast<void>(__builtin_mul_overflow(a, b, &result));
  return result;
}

Whole low_sum(Whole a, Whole b) {
  return static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b);
}

Whole quotient(Whole a, Whole b) { return b == 0 ? -1 : a / b; }

Whole integer_result(Opcode opcode, Whole a, Whole b, Whole dst) {
  using enum Opcode;
  const int bits = b < 0 || b > 64 ? 64 : static_cast<int>(b);
  switch (opcode) {
    case kAbs:
      return a < 0 ? -a : a;
    case kNeg:
      return -a;
    case kNot:
      return ~a;
    case kReciprocal:
      return quotient(1, a);
    case kAdd:
    case kAdds:
      return a + b;
    case kSub:
    case kSubs:
      return a - b;
    case kScalarSub:
      return b - a;
    case kMul:
    case kMuls:
      return product(a, b);
    case kDiv:
    case kDivs:
      return quotient(a, b);
    case kScalarDiv:
      return quotient(b, a);
    case kMin:
    case kMins:
      return std::min(a, b);
    case kAnd:
    case kAnds:
      return a & b;
    case kOr:
    case kOrs:
      return a | b;
    case kShiftLeft:
    case kShiftLeftByLane:
      return a << bits;  // the manual has the sign stay, but the vendor's own code shifts it out
    case kShiftRight:
    case kShiftRightByLane:
      return a >> bits;
    case kAxpy:
    case kMulAddDst:
      return low_sum(product(a, b), dst);
    case kFusedMulAdd:
      return low_sum(product(a, dst), b);
    case kDuplicate:
      return b;
    default:
      return std::max(a, b);  // Max, Maxs, and Relu, whose scalar is 0
  }
}

bool is_shift(Opcode opcode) {
  return opcode == Opcode::kShiftLeft || opcode == Opcode::kShiftRight;
}

// Results wrap around, unless the control register has arithmetic saturate.
void compute_integers(const CoreState& core, const Elementwise& in, const LaneOperands& op) {
  const DType type = in.dst_type;
  const bool saturates = core.modes.integers_saturate && size_bytes(type) < 8 &&
                         info(in.opcode).cost <= CostClass::kSimple;
  for (std::size_t lane = 0; lane < op.count; ++lane) {
    std::byte* to = static_cast<std::byte*>(op.dst) + lane * size_bytes(type);
    const void* second =
        op.b != nullptr ? static_cast<const void*>(lane_at(op.b, lane, type)) : &op.scalar_bits;
    const Whole result = integer_result(in.opcode, load_whole(type, lane_at(op.a, lane, type)),
                                        load_whole(type, second), load_whole(type, to));
    if (saturates) {
      store_number(type, static_cast<std::int64_t>(std::clamp<Whole>(result, INT64_MIN, INT64_MAX)),
                   {}, to);
    } else {
      store_low_bits(type, result, to);
    }
  }
}

void cast_wrapping(const Elementwise& in, const LaneOperands& op) {
  for (std::size_t lane = 0; lane < op.count; ++lane) {
    std::byte* to = static_cast<std::byte*>(op.dst) + lane * size_bytes(in.dst_type);
    const Number whole =
        round_to_integral(load_number(in.src_type, lane_at(op.a, lane, in.src_type)), in.rounding);
    if (std::isfinite(whole)) {
      store_low_bits(in.dst_type, static_cast<Whole>(std::fmod(whole, 0x1p64L)), to);
    } else {
      store_number(in.dst_type, whole, {}, to);
    }
  }
}

// Some lanes of a call on floats, which are worked out as f32.
class FloatLanes {
 public:
  static constexpr std::size_t kMost = 512;

  FloatLanes(const CoreState& core, const Elementwise& in, const LaneOperands& op,
             std::size_t first)
      : in_(in),
        count_(std::min(kMost, op.count - first)),
        dst_(static_cast<std::byte*>(op.dst) + first * size_bytes(in.dst_type)),
        saturates_(core.saturation && in.dst_type == DType::kF16),
        flushes_(core.features().flushes_subnormals && !in.keeps_subnormals) {
    widen(in.src_type, lane_at(op.a, first, in.src_type), a_);
    if (op.b != nullptr) {
      widen(in.src_type, lane_at(op.b, first, in.src_type), b_);
    } else {
      std::fill_n(
          b_.begin(), count_,
          static_cast<float>(load_number(in.src_type, lane_at(&op.scalar_bits, 0, in.src_type))));
    }
  }

  void compute() {
    evaluate();
    if (in_.dst_type != DType::kF32)
      return narrow_lanes(in_.dst_type, a_.data(), dst_, count_, saturates_);
    std::memcpy(dst_, a_.data(), count_ * sizeof(float));
  }

 private:
  using Values = std::array<float, kMost>;

  void widen(DType type, const std::byte* from, Values& to) const {
    if (type != DType::kF32) return widen_lanes(type, from, to.data(), count_);
    std::memcpy(to.data(), from, count_ * sizeof(float));
  }

  void apply(Opcode opcode) {
    compute_lanes(opcode, DType::kF32, {}, {a_.data(), a_.data(), b_.data(), 0, count_});
  }

  void flush(Values& values) const {
    if (flushes_)
      flush_lanes(in_.dst_type == DType::kF16 ? 0x1p-14F : 0x1p-126F, values.data(), values.data(),
                  count_);
  }

  // The instructions that know no subnormals.
  void apply_flushing(Opcode opcode) {
    flush(a_);
    if (opcode == Opcode::kDiv) flush(b_);
    if (opcode == Opcode::kExp || opcode == Opcode::kLn) {
      transcend_lanes(opcode, a_.data(), a_.data(), count_);
    } else {
      apply(opcode);
    }
    flush(a_);
  }

  // Between two instructions, a result is in a register of its type.
  void round() {
    if (in_.dst_type == DType::kF32) return;
    std::array<std::byte, 2 * kMost> narrow;
    narrow_lanes(in_.dst_type, a_.data(), narrow.data(), count_, saturates_);
    widen(in_.dst_type, narrow.data(), a_);
  }

  void invert() {
    std::copy_n(a_.begin(), count_, b_.begin());
    std::fill_n(a_.begin(), count_, 1.0F);
    apply_flushing(Opcode::kDiv);
  }

  void multiply_add() {
    Values held;
    widen(in_.dst_type, dst_, held);
    const MultiplyAdd operands = in_.opcode == Opcode::kFusedMulAdd
                                     ? MultiplyAdd{a_.data(), held.data(), b_.data()}
                                     : MultiplyAdd{a_.data(), b_.data(), held.data()};
    (in_.dst_type == DType::kF32 ? fuse_lanes : fuse_narrow_lanes)(operands, a_.data(), count_);
  }

  template <class Rule>
  void for_each(Rule rule) {
    for (std::size_t lane = 0; lane < count_; ++lane) a_[lane] = rule(a_[lane], b_[lane]);
  }

  // The result takes the place of the first source.
  void evaluate() {
    using enum Opcode;
    if (in_.opcode == kScalarSub || in_.opcode == kScalarDiv)
      std::swap_ranges(a_.begin(), a_.begin() + count_, b_.begin());
    switch (in_.opcode) {
      case kExp:
      case kLn:
      case kSqrt:
        return apply_flushing(in_.opcode);
      case kDiv:
      case kDivs:
      case kScalarDiv:
        return apply_flushing(kDiv);
      case kReciprocal:
        return invert();
      case kRsqrt:
        apply_flushing(kSqrt);
        round();
        return invert();
      case kSubs:
      case kScalarSub:
        return apply(kSub);
      case kMulsCast:
        return apply(kMul);
      case kAbsSub:
        apply(kSub);
        return apply(kAbs);
      case kExpSub:
        apply(kSub);
        return apply_flushing(kExp);
      case kMax:
      case kMaxs:
        return extreme_lanes(kMax, a_.data(), b_.data(), a_.data(), count_);
      case kMin:
      case kMins:
        return extreme_lanes(kMin, a_.data(), b_.data(), a_.data(), count_);
      case kAxpy:
      case kMulAddDst:
      case kFusedMulAdd:
        return multiply_add();
      case kNeg:
        return for_each([](float a, float) { return -a; });
      case kPrelu:
        return for_each([](float a, float b) { return a >= 0 ? a : a * b; });
      case kTruncate:
        return for_each(
            [&](float a, float) { return static_cast<float>(round_to_integral(a, in_.rounding)); });
      default:
        return apply(in_.opcode);
    }
  }

  const Elementwise& in_;
  std::size_t count_;
  std::byte* dst_;
  bool saturates_;
  bool flushes_;
  Values a_;
  Values b_;
};

bool is_as_on_older_chips(const CoreState& core, const Elementwise& in) {
  using enum Opcode;
  if (in.opcode == kCopy) return true;
  if (in.opcode == kCast)
    return is_float(in.dst_type) || !core.modes.casts_wrap || !core.modes.overrides_traits;
  if (!info(in.opcode).types.has(in.dst_type)) return false;
  if (!is_float(in.dst_type)) return !is_shift(in.opcode) && !core.modes.integers_saturate;
  constexpr std::array kPlain{kAdd, kSub, kMul, kAdds, kMuls, kAbs, kRelu, kLeakyRelu, kDuplicate};
  return std::ranges::count(kPlain, in.opcode) != 0;
}

}  // namespace

bool compute_extended(const CoreState& core, const Elementwise& instruction,
                      const LaneOperands& operands) {
  const Elementwise& in = instruction;
  if (is_as_on_older_chips(core, in)) return false;
  if (in.opcode == Opcode::kCast) {
    cast_wrapping(in, operands);
  } else if (!is_float(in.dst_type) || in.opcode == Opcode::kNot) {
    compute_integers(core, in, operands);
  } else {
    for (std::size_t first = 0; first < operands.count; first += FloatLanes::kMost)
      FloatLanes(core, in, operands, first).compute();
  }
  return true;
}

}  // namespace tiletune::emu
