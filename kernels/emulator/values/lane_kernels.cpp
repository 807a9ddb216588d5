#include "kernels/emulator/values/lane_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/emulator/values/lane_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "kernels/emulator/values/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tiletune::emu::HWY_NAMESPACE {
namespace {

void widen(DType type, const std::byte* from, float* to, std::size_t count) {
  const Tag<float> d;
  const auto* bits = reinterpret_cast<const std::uint16_t*>(from);
  if (type == DType::kBf16) {
    const hn::Rebind<std::uint16_t, decltype(d)> d16;
    const hn::RebindToUnsigned<decltype(d)> d32;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto wide = hn::ShiftLeft<16>(hn::PromoteTo(d32, hn::LoadU(d16, bits + i)));
      hn::StoreU(hn::BitCast(d, wide), d, to + i);
    }
  } else {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d))
      hn::StoreU(load_floats(bits + i), d, to + i);
  }
}

template <DType kType, bool kSaturate>
void narrow_to(const float* from, std::byte* to, std::size_t count) {
  const Tag<float> d;
  auto* bits = reinterpret_cast<std::uint16_t*>(to);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto v = hn::LoadU(d, from + i);
    if (kSaturate) v = saturated(d, v, kType == DType::kF16 ? kLargestHalf : 0x1.fep127F);
    if (kType == DType::kBf16) {
      const hn::RebindToSigned<decltype(d)> d32;
      const hn::Rebind<std::uint16_t, decltype(d)> d16;
      const hn::RebindToUnsigned<decltype(d)> du;
      const auto wide = hn::BitCast(du, hn::IfThenElse(hn::IsNaN(v), hn::Set(d, NAN), v));
      const auto odd = hn::And(hn::ShiftRight<16>(wide), hn::Set(du, 1));
      const auto rounded = hn::ShiftRight<16>(hn::Add(wide, hn::Add(odd, hn::Set(du, 0x7fff))));
      hn::StoreU(hn::DemoteTo(d16, hn::BitCast(d32, rounded)), d16, bits + i);
    } else if (kHostConvertsHalf) {
      const hn::Rebind<hwy::float16_t, decltype(d)> d16;
      hn::StoreU(hn::DemoteTo(d16, v), d16, reinterpret_cast<hwy::float16_t*>(to) + i);
    } else {
      float lanes[kLaneGranule];
      hn::StoreU(v, d, lanes);
      std::transform(lanes, lanes + hn::Lanes(d), bits + i, HalfFormat::encode);
    }
  }
}

void narrow(DType type, const float* from, std::byte* to, std::size_t count, bool saturate) {
  using enum DType;
  (type == kF16 ? (saturate ? narrow_to<kF16, true> : narrow_to<kF16, false>)
                : (saturate ? narrow_to<kBf16, true> : narrow_to<kBf16, false>))(from, to, count);
}

// Stores rule(a, b, dst) to dst, lane by lane.
template <class T, class Rule>
HWY_INLINE void for_each_lane(const LaneOperands& op, Rule rule) {
  const Tag<T> d;
  T scalar;
  std::memcpy(&scalar, &op.scalar_bits, sizeof scalar);
  auto* dst = static_cast<T*>(op.dst);
  const auto* a = static_cast<const T*>(op.a);
  const auto* b = static_cast<const T*>(op.b);
  const std::size_t count = op.count;
  const auto sweep = [&](auto second) HWY_ATTR {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
      hn::StoreU(rule(hn::LoadU(d, a + i), second(i), hn::LoadU(d, dst + i)), d, dst + i);
    }
  };
  if (b != nullptr) {
    sweep([=](std::size_t i) HWY_ATTR { return hn::LoadU(d, b + i); });
  } else {
    sweep([=](std::size_t) HWY_ATTR { return hn::Set(d, scalar); });
  }
}

// The targets' own Max and Min disagree about NaN.
template <class T, class V>
HWY_INLINE V pick(V a, V b, V left, V right) {
  const V chosen = hn::IfThenElse(hn::Lt(left, right), b, a);
  if constexpr (std::is_floating_point_v<T>) {
    return hn::IfThenElse(hn::IsNaN(b), b, chosen);
  } else {
    return chosen;
  }
}

template <class T>
void arithmetic(Opcode opcode, const LaneOperands& op) {
  using V = hn::Vec<Tag<T>>;
  switch (opcode) {
    case Opcode::kAdd:
    case Opcode::kAdds:
      return for_each_lane<T>(op, [](V a, V b, V) HWY_ATTR { return hn::Add(a, b); });
    case Opcode::kSub:
      return for_each_lane<T>(op, [](V a, V b, V) HWY_ATTR { return hn::Sub(a, b); });
    case Opcode::kMul:
    case Opcode::kMuls:
      return for_each_lane<T>(op, [](V a, V b, V) HWY_ATTR { return hn::Mul(a, b); });
    case Opcode::kMin:
    case Opcode::kMins:
      return for_each_lane<T>(op, [](V a, V b, V) HWY_ATTR { return pick<T>(a, b, b, a); });
    default:  // Max, Maxs, and Relu, whose scalar is 0
      return for_each_lane<T>(op, [](V a, V b, V) HWY_ATTR { return pick<T>(a, b, a, b); });
  }
}

HWY_INLINE Floats rough_reciprocal(Floats v) {
  const Tag<float> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  constexpr std::uint32_t kLastKeptBit = 1U << 15;
  const Floats exact = hn::Div(hn::Set(d, 1), v);
  const auto rounded = hn::Add(hn::BitCast(du, exact), hn::Set(du, kLastKeptBit / 2));
  const Floats cut = hn::BitCast(d, hn::AndNot(hn::Set(du, kLastKeptBit - 1), rounded));
  return hn::IfThenElse(hn::IsNaN(exact), exact, cut);
}

void float_arithmetic(Opcode opcode, const LaneOperands& op) {
  using V = Floats;
  const auto run = [&](auto rule) HWY_ATTR { for_each_lane<float>(op, rule); };
  switch (opcode) {
    case Opcode::kAbs:
      return run([](V a, V, V) HWY_ATTR { return hn::Abs(a); });
    case Opcode::kSqrt:
      return run([](V a, V, V) HWY_ATTR { return hn::Sqrt(a); });
    case Opcode::kRsqrt:
      return run([](V a, V, V) HWY_ATTR { return rough_reciprocal(hn::Sqrt(a)); });
    case Opcode::kReciprocal:
      return run([](V a, V, V) HWY_ATTR { return rough_reciprocal(a); });
    case Opcode::kDiv:
      return run([](V a, V b, V) HWY_ATTR { return hn::Div(a, b); });
    case Opcode::kAxpy:
    case Opcode::kMulAddDst:
      return run([](V a, V b, V dst) HWY_ATTR { return hn::Add(dst, hn::Mul(a, b)); });
    case Opcode::kFusedMulAdd:
      return run([](V a, V b, V dst) HWY_ATTR { return hn::Add(hn::Mul(dst, a), b); });
    default:
      return arithmetic<float>(opcode, op);
  }
}

template <class T>
void integer_arithmetic(Opcode opcode, Rounding rounding, const LaneOperands& op) {
  using V = hn::Vec<Tag<T>>;
  const Tag<T> d;
  const auto run = [&](auto rule) HWY_ATTR { for_each_lane<T>(op, rule); };
  // Two steps, because hosts do not shift by the whole width.
  const int bits = static_cast<int>(op.scalar_bits & 63);
  const int first = std::max(bits - 1, 0);
  const int second = bits - first;
  switch (opcode) {
    case Opcode::kDuplicate:
      return run([](V, V b, V) HWY_ATTR { return b; });
    case Opcode::kNot:
      return run([](V a, V, V) HWY_ATTR { return hn::Not(a); });
    case Opcode::kAnd:
      return run([](V a, V b, V) HWY_ATTR { return hn::And(a, b); });
    case Opcode::kOr:
      return run([](V a, V b, V) HWY_ATTR { return hn::Or(a, b); });
    case Opcode::kShiftLeft:
      return run([&](V a, V, V) HWY_ATTR {
        const V sign = hn::Set(d, std::numeric_limits<T>::min());  // 0 if unsigned
        const V shifted = hn::ShiftLeftSame(hn::ShiftLeftSame(a, first), second);
        return hn::Or(hn::And(sign, a), hn::AndNot(sign, shifted));
      });
    case Opcode::kShiftRight:
      return run([&](V a, V, V) HWY_ATTR {
        const V nearly = hn::ShiftRightSame(a, first);
        const V carry = hn::Set(d, static_cast<T>(rounding == Rounding::kNone ? 0 : second));
        return hn::Add(hn::ShiftRightSame(nearly, second), hn::And(nearly, carry));
      });
    default:
      if constexpr (std::is_signed_v<T>) arithmetic<T>(opcode, op);
  }
}

void compute(Opcode opcode, DType type, Rounding rounding, const LaneOperands& op) {
  switch (type) {
    case DType::kF32:
      return float_arithmetic(opcode, op);
    case DType::kI16:
      return integer_arithmetic<std::int16_t>(opcode, rounding, op);
    case DType::kU16:
      return integer_arithmetic<std::uint16_t>(opcode, rounding, op);
    case DType::kI32:
      return integer_arithmetic<std::int32_t>(opcode, rounding, op);
    default:
      return integer_arithmetic<std::uint32_t>(opcode, rounding, op);
  }
}

// In one pass, with no floats in memory. Returns false for what it leaves to the general route.
bool compute_halves(Opcode opcode, const LaneOperands& op) {
  const Tag<float> d;
  const hn::Rebind<hwy::float16_t, decltype(d)> d16;
  const bool adds = opcode == Opcode::kAdd;
  if (!kHostConvertsHalf || (!adds && opcode != Opcode::kMul)) return false;
  const auto* a = static_cast<const hwy::float16_t*>(op.a);
  const auto* b = static_cast<const hwy::float16_t*>(op.b);
  auto* dst = static_cast<hwy::float16_t*>(op.dst);
  for (std::size_t i = 0, count = op.count; i < count; i += hn::Lanes(d)) {
    const Floats x = hn::PromoteTo(d, hn::LoadU(d16, a + i));
    const Floats y = hn::PromoteTo(d, hn::LoadU(d16, b + i));
    hn::StoreU(hn::DemoteTo(d16, adds ? hn::Add(x, y) : hn::Mul(x, y)), d16, dst + i);
  }
  return true;
}

void convert(DType from, DType to, Rounding rounding, const LaneOperands& op) {
  using V = Floats;
  const Tag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  const auto integral = [&](V v) HWY_ATTR {
    if (rounding == Rounding::kFloor) return hn::CopySign(hn::Floor(v), v);
    if (rounding == Rounding::kCeil) return hn::CopySign(hn::Ceil(v), v);
    return rounding == Rounding::kTrunc ? hn::CopySign(hn::Trunc(v), v) : hn::Round(v);
  };
  for_each_lane<float>(op, [&](V v, V, V) HWY_ATTR {
    if (from == DType::kI32) return hn::ConvertTo(d, hn::BitCast(di, v));
    if (to == DType::kF32) return integral(v);
    return hn::BitCast(d, hn::ConvertTo(di, hn::IfThenZeroElse(hn::IsNaN(v), integral(v))));
  });
}

std::uint64_t compare(Relation relation, DType type, const void* first, const void* second) {
  const Tag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < kLaneGranule; i += hn::Lanes(d)) {
    const Floats a = hn::LoadU(d, static_cast<const float*>(first) + i);
    const Floats b = hn::LoadU(d, static_cast<const float*>(second) + i);
    auto holds = type == DType::kF32
                     ? hn::Eq(a, b)
                     : hn::RebindMask(d, hn::Eq(hn::BitCast(di, a), hn::BitCast(di, b)));
    if (relation == Relation::kNe) holds = hn::Not(holds);
    if (relation == Relation::kLt) holds = hn::Lt(a, b);
    if (relation == Relation::kGt) holds = hn::Gt(a, b);
    if (relation == Relation::kLe) holds = hn::Le(a, b);
    if (relation == Relation::kGe) holds = hn::Ge(a, b);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, holds, reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << i;
  }
  return all;
}

template <class T>
void blend(std::uint64_t choices, const void* from, void* to) {
  const Tag<T> d;
  for (std::size_t i = 0; i < kLaneGranule; i += hn::Lanes(d)) {
    const std::uint64_t bits = choices >> i;
    T* at = static_cast<T*>(to) + i;
    hn::StoreU(hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits)),
                              hn::LoadU(d, static_cast<const T*>(from) + i), hn::LoadU(d, at)),
               d, at);
  }
}

void choose(int lane_bytes, std::uint64_t choices, const void* from, void* to) {
  (lane_bytes == 2 ? blend<std::uint16_t> : blend<std::uint32_t>)(choices, from, to);
}

}  // namespace
}  // namespace tiletune::emu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tiletune::emu {

HWY_EXPORT(widen);
HWY_EXPORT(narrow);
HWY_EXPORT(compute);
HWY_EXPORT(compute_halves);
HWY_EXPORT(convert);
HWY_EXPORT(compare);
HWY_EXPORT(choose);

void widen_lanes(DType type, const std::byte* from, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(widen)(type, from, to, count);
}

void narrow_lanes(DType type, const float* from, std::byte* to, std::size_t count, bool saturate) {
  HWY_DYNAMIC_DISPATCH(narrow)(type, from, to, count, saturate);
}

void compute_lanes(Opcode opcode, DType type, Rounding rounding, const LaneOperands& operands) {
  HWY_DYNAMIC_DISPATCH(compute)(opcode, type, rounding, operands);
}

bool compute_half_lanes(Opcode opcode, const LaneOperands& operands) {
  return HWY_DYNAMIC_DISPATCH(compute_halves)(opcode, operands);
}

void convert_lanes(DType from, DType to, Rounding rounding, const LaneOperands& operands) {
  HWY_DYNAMIC_DISPATCH(convert)(from, to, rounding, operands);
}

std::uint64_t compare_lanes(Relation relation, DType type, const void* a, const void* b) {
  return HWY_DYNAMIC_DISPATCH(compare)(relation, type, a, b);
}

void choose_lanes(int lane_bytes, std::uint64_t choices, const void* from, void* to) {
  HWY_DYNAMIC_DISPATCH(choose)(lane_bytes, choices, from, to);
}

}  // namespace tiletune::emu
#endif
