#include "kernels/emulator/values/elementwise_values.h"

#include <bit>
#include <cmath>

#include "kernels/emulator/values/extended_values.h"
#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/lane_kernels.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/emulator/values/packed_repeat.h"
#include "kernels/emulator/vector/opcodes.h"

namespace tiletune::emu {
namespace {

constexpr std::size_t kChunkLanes = 512;
using FloatChunk = std::array<float, kChunkLanes>;

const std::byte* bytes_of(const void* lanes) { return static_cast<const std::byte*>(lanes); }

// There are so few halves that each result can be worked out once.
using HalfTable = std::vector<std::uint16_t>;

template <Opcode kOpcode, bool kSaturate>
const HalfTable& table_of() {
  static const HalfTable kTable = [] {
    HalfTable table(1 << 16);
    for (std::size_t bits = 0; bits < table.size(); ++bits) {
      const double x = HalfFormat::decode(static_cast<std::uint16_t>(bits));
      const double y = kOpcode == Opcode::kExp ? std::exp(x) : std::log(x);
      table[bits] = HalfFormat::encode(!kSaturate      ? y
                                       : std::isnan(y) ? 0
                                                       : std::clamp(y, -65504.0, 65504.0));
    }
    return table;
  }();
  return kTable;
}

// Packed lanes in, packed lanes out.
class Evaluator {
 public:
  Evaluator(const CoreState& core, const Elementwise& instruction)
      : core_(core),
        in_(instruction),
        // Left to its own trait, the vendor's Cast saturates.
        saturate_(core.saturation ||
                  (instruction.opcode == Opcode::kCast && !core.modes.overrides_traits)) {}

  void operator()(const LaneOperands& op) const {
    if (core_.features().calls_use_registers() && compute_extended(core_, in_, op)) return;
    if (in_.opcode == Opcode::kCast) {
      cast(op);
    } else if (in_.opcode == Opcode::kLeakyRelu) {
      leak(op);
    } else if (in_.opcode == Opcode::kCopy) {
      std::memmove(op.dst, op.a, op.count * size_bytes(in_.dst_type));
    } else if (in_.opcode == Opcode::kDuplicate) {
      compute_lanes(in_.opcode, size_bytes(in_.dst_type) == 2 ? DType::kU16 : DType::kU32, {}, op);
    } else if (in_.opcode == Opcode::kExp || in_.opcode == Opcode::kLn) {
      transcend(op);
    } else if (in_.src_type == DType::kF16) {
      if (in_.dst_type == DType::kF16 && !saturate_ && compute_half_lanes(in_.opcode, op)) return;
      for (std::size_t at = 0; at < op.count; at += kChunkLanes) through_float(chunk(op, at));
    } else {
      compute_lanes(in_.opcode, in_.dst_type, in_.rounding, op);
    }
  }

 private:
  void transcend(const LaneOperands& op) const {
    if (in_.src_type == DType::kF32) {
      return transcend_lanes(in_.opcode, static_cast<const float*>(op.a),
                             static_cast<float*>(op.dst), op.count);
    }
    const HalfTable& table =
        in_.opcode == Opcode::kExp
            ? (saturate_ ? table_of<Opcode::kExp, true>() : table_of<Opcode::kExp, false>())
            : (saturate_ ? table_of<Opcode::kLn, true>() : table_of<Opcode::kLn, false>());
    const auto* from = static_cast<const std::uint16_t*>(op.a);
    std::transform(from, from + op.count, static_cast<std::uint16_t*>(op.dst),
                   [&](std::uint16_t bits) { return table[bits]; });
  }

  [[nodiscard]] LaneOperands chunk(const LaneOperands& op, std::size_t at) const {
    const std::size_t offset = at * size_bytes(in_.src_type);
    return {static_cast<std::byte*>(op.dst) + at * size_bytes(in_.dst_type),
            bytes_of(op.a) + offset, op.b == nullptr ? nullptr : bytes_of(op.b) + offset,
            op.scalar_bits, std::min(kChunkLanes, op.count - at)};
  }

  void leak(const LaneOperands& op) const {
    const DType type = in_.dst_type;
    const Number slope = load_number(type, bytes_of(&op.scalar_bits));
    for (std::size_t at = 0; at < op.count * size_bytes(type); at += size_bytes(type)) {
      const Number x = load_number(type, bytes_of(op.a) + at);
      store_number(type, x < 0 ? x * slope : x, {.saturate = saturate_},
                   static_cast<std::byte*>(op.dst) + at);
    }
  }

  void cast(const LaneOperands& op) const {
    const DType from = in_.src_type;
    const DType to = in_.dst_type;
    auto* dst = static_cast<std::byte*>(op.dst);
    const auto is_short_float = [](DType type) { return type <= DType::kBf16; };
    if (is_short_float(from) && to == DType::kF32) {
      return widen_lanes(from, bytes_of(op.a), static_cast<float*>(op.dst), op.count);
    }
    if (from == DType::kF32 && is_short_float(to) && in_.rounding <= Rounding::kRint) {
      return narrow_lanes(to, static_cast<const float*>(op.a), dst, op.count, saturate_);
    }
    if (from == DType::kF32 && is_short_float(to) && in_.rounding == Rounding::kRound) {
      for (std::size_t at = 0; at < op.count; at += kChunkLanes)
        narrow_away_from_zero(chunk(op, at));
      return;
    }
    const bool to_integral = from == DType::kF32 && (to == DType::kF32 || to == DType::kI32) &&
                             in_.rounding != Rounding::kRound;
    if (to_integral ||
        (from == DType::kI32 && to == DType::kF32 && in_.rounding <= Rounding::kRint)) {
      return convert_lanes(from, to, in_.rounding, op);
    }
    const bool scaled = from == DType::kI32 && to == DType::kF16;
    for (std::size_t i = 0; i < op.count; ++i) {
      Number value = load_number(from, bytes_of(op.a) + i * size_bytes(from));
      if (from == to) value = round_to_integral(value, in_.rounding);
      if (scaled) value *= core_.dequant_scale;
      store_number(to, value, {scaled ? Rounding::kRint : in_.rounding, saturate_},
                   dst + i * size_bytes(to));
    }
  }

  // Setting the last bit moves a tie outwards, and changes no other result.
  void narrow_away_from_zero(const LaneOperands& op) const {
    constexpr std::uint32_t kExponentBits = 0x7f800000;
    std::array<std::uint32_t, kChunkLanes> bits{};
    std::memcpy(bits.data(), op.a, op.count * sizeof(float));
    for (std::uint32_t& lane : bits) lane |= (lane & kExponentBits) != kExponentBits ? 1 : 0;
    narrow_lanes(in_.dst_type, reinterpret_cast<const float*>(bits.data()),
                 static_cast<std::byte*>(op.dst), op.count, saturate_);
  }

  // A float has twice the bits of a half and two more, so rounding through it changes nothing.
  void through_float(const LaneOperands& op) const {
    FloatChunk a;
    FloatChunk b;
    FloatChunk result;
    const bool half_result = in_.dst_type == DType::kF16;
    widen_lanes(DType::kF16, bytes_of(op.a), a.data(), op.count);
    if (op.b != nullptr) widen_lanes(DType::kF16, bytes_of(op.b), b.data(), op.count);
    const float scalar = HalfFormat::decode(static_cast<std::uint16_t>(op.scalar_bits));
    const LaneOperands wide{half_result ? result.data() : op.dst, a.data(),
                            op.b == nullptr ? nullptr : b.data(),
                            std::bit_cast<std::uint32_t>(scalar), op.count};
    if (half_result && info(in_.opcode).accumulates) {
      widen_lanes(DType::kF16, bytes_of(op.dst), result.data(), op.count);
      multiply_add_halves(wide, a.data(), static_cast<std::byte*>(op.dst));
    } else {
      compute_lanes(in_.opcode, DType::kF32, {}, wide);
    }
    if (half_result) {
      narrow_lanes(DType::kF16, result.data(), static_cast<std::byte*>(op.dst), op.count,
                   saturate_);
    }
  }

  // The product is rounded to a half as well. It takes the place of `a`.
  void multiply_add_halves(const LaneOperands& op, float* a, std::byte* spare) const {
    const bool fused = in_.opcode == Opcode::kFusedMulAdd;
    compute_lanes(Opcode::kMul, DType::kF32, {},
                  {a, a, fused ? op.dst : op.b, op.scalar_bits, op.count});
    narrow_lanes(DType::kF16, a, spare, op.count, saturate_);
    widen_lanes(DType::kF16, spare, a, op.count);
    compute_lanes(Opcode::kAdd, DType::kF32, {}, {op.dst, a, fused ? op.b : op.dst, 0, op.count});
  }

  const CoreState& core_;
  const Elementwise& in_;
  bool saturate_;
};

void count_up(CoreState& core, const Elementwise& in, const Lanes& lanes) {
  const Strided dst(in.dst, size_bytes(in.dst_type));
  Number next = load_number(in.dst_type, bytes_of(&in.scalar_bits));
  PackedRepeat packed{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for (int at = 0; at < lanes.per_repeat * dst.lane_bytes; at += dst.lane_bytes) {
      if (in.dst_type == DType::kI8 && next > INT8_MAX) next = INT8_MIN;
      store_number(in.dst_type, next++, {}, &packed[at]);
    }
    unpack(core.ub, dst, lanes, repeat, packed.data());
  }
}

// Repeat by repeat, since a result may be fed back.
void compute_with_relu(CoreState& core, Elementwise in, const Lanes& lanes) {
  in.opcode = in.opcode == Opcode::kAddRelu   ? Opcode::kAdd
              : in.opcode == Opcode::kSubRelu ? Opcode::kSub
                                              : Opcode::kFusedMulAdd;
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    const Lanes one = Lanes::masked(lanes.of(repeat), 1, lanes.per_repeat);
    compute(core, in, one);
    Elementwise relu = in;
    relu.opcode = Opcode::kMaxs;
    relu.src0 = in.dst;
    compute(core, relu, one);
    for (Operand* operand : {&in.dst, &in.src0, &in.src1})
      operand->view.address += std::int64_t{operand->repeat_stride} * kBlockBytes;
  }
}

}  // namespace

void compute(CoreState& core, const Elementwise& instruction, const Lanes& lanes) {
  if (instruction.opcode == Opcode::kCreateVecIndex) return count_up(core, instruction, lanes);
  if (instruction.opcode >= Opcode::kAddRelu && instruction.opcode <= Opcode::kMulAddRelu)
    return compute_with_relu(core, instruction, lanes);
  const OpcodeInfo& opcode = info(instruction.opcode);
  const Evaluator evaluate(core, instruction);
  const Strided dst(instruction.dst, size_bytes(instruction.dst_type));
  const int src_bytes = size_bytes(instruction.src_type);
  const Strided a = opcode.sources >= 1 ? Strided(instruction.src0, src_bytes) : dst;
  const Strided b = opcode.sources == 2 ? Strided(instruction.src1, src_bytes) : a;
  const auto if_binary = [&](const std::byte* data) {
    return opcode.sources == 2 ? data : nullptr;
  };

  std::int64_t repeat = 0;
  if (dst.is_dense(lanes) && a.is_dense(lanes) && b.is_dense(lanes)) {
    repeat = lanes.prefix / lanes.per_repeat;
    evaluate({core.ub.at(dst.address), core.ub.at(a.address), if_binary(core.ub.at(b.address)),
              instruction.scalar_bits, static_cast<std::size_t>(repeat * lanes.per_repeat)});
  }
  if (repeat == lanes.repeats) return;

  PackedRepeat packed_dst{};
  PackedRepeat packed_a{};
  PackedRepeat packed_b{};
  for (; repeat < lanes.repeats; ++repeat) {
    if (opcode.accumulates) pack(core.ub, dst, lanes, repeat, packed_dst.data());
    if (opcode.sources >= 1) pack(core.ub, a, lanes, repeat, packed_a.data());
    if (opcode.sources == 2) pack(core.ub, b, lanes, repeat, packed_b.data());
    evaluate({packed_dst.data(), packed_a.data(), if_binary(packed_b.data()),
              instruction.scalar_bits, static_cast<std::size_t>(lanes.per_repeat)});
    unpack(core.ub, dst, lanes, repeat, packed_dst.data());
  }
}

}  // namespace tiletune::emu
