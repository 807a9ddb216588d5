// The instructions in which each lane of the result comes from the same lane of the sources.
#include <cstring>

#include "kernels/emulator/registers/arithmetic/expansions.h"
#include "kernels/emulator/registers/arithmetic/floats.h"
#include "kernels/emulator/registers/arithmetic/integers.h"
#include "kernels/emulator/registers/arithmetic/unit.h"
#include "kernels/emulator/values/lane_kernels.h"

namespace tiletune::emu::arithmetic {
namespace {

bool rounds(LaneOp op) {
  return (op >= LaneOp::kExp && op <= LaneOp::kDiv) || op == LaneOp::kMulAddDst ||
         op == LaneOp::kMulDstAdd;
}

void move_bits(const LaneInstruction& in) {
  const int lane_bytes = size_bytes(in.dst.type);
  const int count = lane_count(in.dst);
  alignas(64) PackedBytes room, result;
  if (in.op == LaneOp::kMove) return write_lanes(in.dst, bytes_of(in.a, room), in.mask, in.merges);
  if (in.op == LaneOp::kSelect) {
    std::memcpy(result.data(), bytes_of(in.b, room), static_cast<std::size_t>(count) * lane_bytes);
    copy_lanes(thinned(bits_in(*in.mask), stride_of(in.dst)), lane_bytes, count,
               bytes_of(in.a, room), result.data());
    return write_lanes(in.dst, result.data());
  }
  std::uint64_t bits = in.scalar_bits;
  if (in.op != LaneOp::kFill) {
    const int lane = in.op == LaneOp::kSpreadFirst ? 0 : count - 1;
    std::memcpy(&bits, bytes_of(in.a, room) + lane * lane_bytes, lane_bytes);
  }
  fill_lanes(lane_bytes, bits, count, result.data());
  write_lanes(in.dst, result.data(), in.mask, in.merges);
}

Bits compare_floats(const LaneComparison& in) {
  const DType type = in.a.type;
  const int count = lane_count(in.a);
  PackedBytes unused;
  alignas(64) PackedFloats first, second;
  const float* a = floats_of(type, bytes_of(in.a, unused), count, first);
  const float* b = second.data();
  if (in.b.registers != nullptr) {
    b = floats_of(type, bytes_of(in.b, unused), count, second);
  } else {
    second.fill(float_of(type, in.scalar_bits));
  }
  Bits holds{};
  for (int i = 0; i < count; i += kWordBits)
    holds[i / kWordBits] = compare_lanes(in.relation, DType::kF32, a + i, b + i);
  return holds;
}

Bits compare_integers(const LaneComparison& in) {
  const int count = lane_count(in.a);
  const bool has_scalar = in.b.registers == nullptr;
  PackedIntegers a, b;
  extend_integers(in.a, a);
  if (has_scalar) {
    extend_integers(in.a.type, reinterpret_cast<const std::byte*>(&in.scalar_bits), 1, b);
  } else {
    extend_integers(in.b, b);
  }
  using enum Relation;
  const bool if_less = in.relation == kLt || in.relation == kLe || in.relation == kNe;
  const bool if_equal = in.relation == kEq || in.relation == kLe || in.relation == kGe;
  const bool if_greater = in.relation == kGt || in.relation == kGe || in.relation == kNe;
  const std::int64_t bias = in.a.type == DType::kU64 ? INT64_MIN : 0;
  Bits holds{};
  for (int i = 0; i < count; ++i) {
    const std::int64_t x = a[i] ^ bias;
    const std::int64_t y = b[has_scalar ? 0 : i] ^ bias;
    set_bit(holds, i, x < y ? if_less : x == y ? if_equal : if_greater);
  }
  return holds;
}

// The bits of `holds`, which has one for each lane, where the mask is on. A timing run has none.
void write_condition(MaskRegister& dst, const Bits* holds, const MaskRegister& mask, int stride,
                     Version version) {
  Bits bits = holds != nullptr ? spaced(*holds, stride) : lowest_bits(kVectorBytes);
  Bits bound = bound_of(mask);
  for (std::size_t i = 0; i < bits.size(); ++i) {
    bound[i] &= lane_starts(stride);
    bits[i] &= mask.words[i] & bound[i];
  }
  set_data_mask(dst, bits, bound, version);
}

}  // namespace

void Unit::execute(const LaneInstruction& in) {
  const DType type = in.dst.type;
  if (in.precision.is_exact && type != DType::kF32)
    refuse(in.call, "has its exact modes only for f32, not for {}", name(type));
  if (in.precision.keeps_subnormals && !is_float(type))
    refuse(in.call, "has no mode for subnormals of {}", name(type));
  if (in.b.registers != nullptr && stride_of(in.b) != stride_of(in.dst))
    refuse(in.call, "needs distances as wide as its lanes of {}, not {}", name(type),
           name(in.b.type));

  const int stride = stride_of(in.dst);
  Issue issue(function_, in.call, std::min(stride, 4));
  const int reach = issue.govern(in.mask, stride);
  if (in.op == LaneOp::kSpreadFirst) {
    issue.read(in.a, Flow::kFolded, stride);
  } else if (in.op == LaneOp::kSpreadLast) {
    issue.read(in.a, Flow::kShuffled, kVectorBytes);
  } else {
    issue.read(in.a, Flow::kLanewise, reach);
  }
  if (in.op == LaneOp::kSelect) {
    issue.read(in.b, Flow::kKept, issue.solid_bytes());
  } else {
    issue.read(in.b, Flow::kLanewise, reach);
  }
  if (in.op == LaneOp::kMulAddDst || in.op == LaneOp::kMulDstAdd)
    issue.read(in.dst, Flow::kLanewise, reach);
  if (in.merges) issue.read_merged(in.dst);
  expand(in, issue);
  const Version version = issue.finish(in.dst);

  if (!function_.computes()) return;
  if (in.op <= LaneOp::kSpreadLast) return move_bits(in);
  CoreState& core = function_.core();
  alignas(64) PackedBytes result;
  if (is_float(type) && in.op != LaneOp::kNot) {
    compute_floats(in, core.saturation, result.data());
    if (core.jitter_seed != 0 && rounds(in.op))
      jitter_lanes(core, version, type, lane_count(in.dst), result.data());
  } else {
    compute_integers(in, core.modes.integers_saturate, result.data());
  }
  write_lanes(in.dst, result.data(), in.mask, in.merges);
}

void Unit::execute(const WideArithmetic& in) {
  constexpr int kStride = 4;
  const bool multiplies = in.kind == WideArithmetic::Kind::kMul;
  Issue issue(function_, in.call, kStride);
  const int reach = issue.govern(in.mask, kStride);
  issue.read(in.a, Flow::kLanewise, reach);
  issue.read(in.b, Flow::kLanewise, reach);
  issue.read(in.carry_in, Flow::kLanewise, reach);
  const Version version = issue.then(RegisterCost::kInteger).finish(in.dst);
  // One instruction gives both results.
  if (multiplies) in.high.registers->version = version;
  if (!function_.computes()) {
    if (!multiplies) write_condition(*in.carry, nullptr, *in.mask, kStride, version);
    return;
  }

  constexpr int kLanes = kVectorBytes / kStride;
  const bool subtracts = in.kind == WideArithmetic::Kind::kSub;
  PackedIntegers a, b;
  extend_integers(in.a, a);
  extend_integers(in.b, b);
  PackedBytes low, high;
  Bits carries{};
  for (int i = 0; i < kLanes; ++i) {
    const std::uint64_t carry = in.carry_in != nullptr ? in.carry_in->has(i * kStride) : subtracts;
    const std::uint64_t whole = multiplies
                                    ? static_cast<std::uint64_t>(a[i]) * b[i]
                                    : carry + static_cast<std::uint32_t>(a[i]) +
                                          static_cast<std::uint32_t>(subtracts ? ~b[i] : b[i]);
    set_lane(low.data(), i, static_cast<std::uint32_t>(whole));
    set_lane(high.data(), i, static_cast<std::uint32_t>(whole >> 32));
    set_bit(carries, i, whole >> 32 != 0);
  }
  write_lanes(in.dst, low.data(), in.mask, false);
  if (multiplies) return write_lanes(in.high, high.data(), in.mask, false);
  write_condition(*in.carry, &carries, *in.mask, kStride, version);
}

void Unit::execute(const LaneComparison& in) {
  const int stride = stride_of(in.a);
  Issue issue(function_, in.call, std::min(stride, 4));
  const int reach = issue.govern(in.mask, stride);
  issue.read(in.a, Flow::kLanewise, reach);
  issue.read(in.b, Flow::kLanewise, reach);
  // Of 64-bit lanes, the high halves are compared twice and the low ones once.
  if (size_bytes(in.a.type) == 8)
    issue.then_split(in.a).then_split(in.b).then(RegisterCost::kSimple,
                                                 in.b.registers != nullptr ? 3 : 5);
  const Version version = issue.then(RegisterCost::kSimple, 1, RegisterFile::kMask).finish();

  if (!function_.computes()) return write_condition(*in.dst, nullptr, *in.mask, stride, version);
  const Bits holds = is_float(in.a.type) ? compare_floats(in) : compare_integers(in);
  write_condition(*in.dst, &holds, *in.mask, stride, version);
}

}  // namespace tiletune::emu::arithmetic
