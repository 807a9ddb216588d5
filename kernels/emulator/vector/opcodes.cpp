#include "kernels/emulator/vector/opcodes.h"

#include <algorithm>
#include <array>

namespace tiletune::emu {
namespace {

using enum DType;

constexpr TypeSet kArithmetic{kF16, kF32, kI16, kI32};
constexpr TypeSet kBits16{kI16, kU16};
constexpr TypeSet kShiftable{kI16, kU16, kI32, kU32};

constexpr TypeSet kFloats{kF16, kBf16, kF32};
constexpr TypeSet kIntegers{kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64};
constexpr TypeSet kNumbers{kF16, kBf16, kF32, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64};
constexpr TypeSet kFrom16{kF16, kBf16, kF32, kI16, kU16, kI32, kU32, kI64, kU64};
constexpr TypeSet kSigned{kF16, kF32, kI8, kI16, kI32, kI64};
constexpr TypeSet kFloatsAnd64{kF16, kF32, kI64, kU64};
constexpr TypeSet kFused{kF16, kBf16, kF32, kI64, kU64};
constexpr TypeSet kRectified{kF16, kF32, kI16, kI64, kU64};
constexpr TypeSet kScaled{kF16, kBf16, kF32, kI16, kI32, kI64, kU64};
constexpr TypeSet kScaledAnd8{kF16, kBf16, kF32, kI8, kU8, kI16, kI32, kI64, kU64};
constexpr TypeSet kBitScalars{kI16, kU16, kI64, kU64};

// In the order of Opcode.
constexpr std::array<OpcodeInfo, static_cast<std::size_t>(Opcode::kDuplicate) + 1> kOpcodes{{
    {"Exp", CostClass::kExp, 1, kHalfAndFloat, kHalfAndFloat},
    {"Ln", CostClass::kLn, 1, kHalfAndFloat, kHalfAndFloat},
    {"Abs", CostClass::kSimple, 1, kHalfAndFloat, kSigned},
    {"Sqrt", CostClass::kSqrt, 1, kHalfAndFloat, kHalfAndFloat},
    {"Rsqrt", CostClass::kReciprocal, 1, kHalfAndFloat, kHalfAndFloat},
    {"Reciprocal", CostClass::kReciprocal, 1, kHalfAndFloat, kFloatsAnd64},
    {"Relu", CostClass::kSimple, 1, {kF16, kF32, kI32}, {kF16, kF32, kI32, kI64}},
    {"Not",
     CostClass::kBitwise,
     1,
     kBits16,
     {kF16, kF32, kI8, kU8, kI16, kU16, kI32, kU32, kI64, kU64}},
    {"Neg", CostClass::kSimple, 1, {}, kSigned},
    {"Truncate", CostClass::kCast, 1, {}, kFloats},
    {"Cast", CostClass::kCast, 1, {}, {}},
    {"Copy", CostClass::kMove, 1, kAny16Or32, kNumbers},
    {"Add", CostClass::kAdd, 2, kArithmetic, kNumbers},
    {"Sub", CostClass::kAdd, 2, kArithmetic, kNumbers},
    {"Mul", CostClass::kMul, 2, kArithmetic, kFrom16},
    {"Div", CostClass::kDiv, 2, kHalfAndFloat, {kF16, kF32, kI16, kU16, kI32, kU32, kI64, kU64}},
    {"Max", CostClass::kSimple, 2, kArithmetic, kNumbers},
    {"Min", CostClass::kSimple, 2, kArithmetic, kNumbers},
    {"And", CostClass::kBitwise, 2, kBits16, kIntegers},
    {"Or", CostClass::kBitwise, 2, kBits16, kIntegers},
    {"MulAddDst", CostClass::kMulAdd, 2, kHalfAndFloat, kFloatsAnd64, true},
    {"FusedMulAdd", CostClass::kMulAdd, 2, kHalfAndFloat, kFused, true},
    {"AddRelu", CostClass::kAdd, 2, {kF16, kF32, kI16}, kRectified},
    {"SubRelu", CostClass::kAdd, 2, {kF16, kF32, kI16}, kRectified},
    {"MulAddRelu", CostClass::kMulAdd, 2, kHalfAndFloat, kFloatsAnd64, true},
    {"Prelu", CostClass::kMul, 2, {}, kHalfAndFloat},
    {"AbsSub", CostClass::kAdd, 2, {}, kHalfAndFloat},
    {"ExpSub", CostClass::kExp, 2, {}, kHalfAndFloat},
    {"ShiftLeft", CostClass::kBitwise, 2, {}, kIntegers},
    {"ShiftRight", CostClass::kBitwise, 2, {}, kIntegers},
    {"Adds", CostClass::kAdd, 1, kArithmetic, kScaledAnd8},
    {"Muls", CostClass::kMul, 1, kArithmetic, kScaled},
    {"Maxs", CostClass::kSimple, 1, kArithmetic, kScaledAnd8},
    {"Mins", CostClass::kSimple, 1, kArithmetic, kScaledAnd8},
    {"ShiftLeft", CostClass::kBitwise, 1, kShiftable, kIntegers},
    {"ShiftRight", CostClass::kBitwise, 1, kShiftable, kIntegers},
    {"Axpy", CostClass::kMul, 1, kHalfAndFloat, kFused, true},
    {"LeakyRelu", CostClass::kMul, 1, kHalfAndFloat, kHalfAndFloat},
    {"Subs", CostClass::kAdd, 1, {}, kScaled},
    {"Divs", CostClass::kDiv, 1, {}, kFloatsAnd64},
    {"Subs", CostClass::kAdd, 1, {}, kScaled},
    {"Divs", CostClass::kDiv, 1, {}, kFloatsAnd64},
    {"Ands", CostClass::kBitwise, 1, {}, kBitScalars},
    {"Ors", CostClass::kBitwise, 1, {}, kBitScalars},
    {"MulsCast", CostClass::kMul, 1, {}, {kF16}},
    {"CreateVecIndex", CostClass::kAdd, 0, kArithmetic, kSigned},
    {"Duplicate", CostClass::kDuplicate, 0, kAny16Or32, kNumbers},
}};

constexpr unsigned mode(Rounding rounding) { return 1U << static_cast<unsigned>(rounding); }
constexpr unsigned kNone = mode(Rounding::kNone);
constexpr unsigned kRint = mode(Rounding::kRint);
constexpr unsigned kOdd = mode(Rounding::kOdd);
constexpr unsigned kFive = kRint | mode(Rounding::kFloor) | mode(Rounding::kCeil) |
                           mode(Rounding::kRound) | mode(Rounding::kTrunc);

struct CastPair {
  DType from;
  DType to;
  unsigned all_modes;
  unsigned basic_modes;         // without Features::all_casts
  unsigned extended_modes = 0;  // besides, with Features::extended_calls
};

constexpr auto kCastPairs = std::to_array<CastPair>({
    {kF16, kF32, kNone, kNone},
    {kF32, kF16, kNone | kOdd | kFive, kNone | kOdd},
    {kBf16, kF32, kNone, 0},
    {kF32, kBf16, kFive, 0},
    {kF32, kF32, kFive, 0},
    {kF32, kI32, kFive, kFive},
    {kF16, kI32, kFive, kFive},
    {kBf16, kI32, kFive, 0},
    {kF32, kI16, kFive, 0},
    {kF32, kI64, kFive, 0},
    {kF16, kI16, kFive, kRint},
    {kF16, kI8, kNone | kFive, (kNone | kFive) & ~kRint},
    {kF16, kU8, kNone | kFive, (kNone | kFive) & ~kRint},
    {kI8, kF16, kNone, kNone},
    {kU8, kF16, kNone, kNone},
    {kI16, kF16, kNone | kFive, kNone},
    {kI16, kF32, kNone, 0},
    {kI32, kF32, kNone | kFive, kNone},
    {kI32, kF16, kNone | kOdd | kFive, kNone | kOdd | kFive},
    {kI32, kI16, kNone, kNone},
    {kI32, kI64, kNone, 0},
    {kI64, kI32, kNone, 0},
    {kI64, kF32, kFive, 0},
    {kF16, kBf16, 0, 0, kFive},
    {kBf16, kF16, 0, 0, kFive},
    {kI8, kI16, 0, 0, kNone},
    {kI8, kI32, 0, 0, kNone},
    {kU8, kU16, 0, 0, kNone},
    {kU8, kU32, 0, 0, kNone},
    {kI16, kU8, 0, 0, kNone},
    {kI16, kI32, 0, 0, kNone},
    {kI16, kU32, 0, 0, kNone},
    {kU16, kU8, 0, 0, kNone},
    {kU16, kU32, 0, 0, kNone},
    {kI32, kU8, 0, 0, kNone},
    {kI32, kU16, 0, 0, kNone},
    {kU32, kU8, 0, 0, kNone},
    {kU32, kI16, 0, 0, kNone},
    {kU32, kU16, 0, 0, kNone},
    {kI64, kF64, 0, 0, kFive},
    {kF64, kBf16, 0, 0, kFive},
    {kF64, kF32, 0, 0, kFive},
    {kF64, kI32, 0, 0, mode(Rounding::kTrunc)},
    {kF64, kI64, 0, 0, mode(Rounding::kTrunc)},
});

constexpr auto kCastTable = [] {
  constexpr std::size_t kTypes = static_cast<std::size_t>(kF64) + 1;
  std::array<std::array<CastPair, kTypes>, kTypes> table{};
  for (const CastPair& pair : kCastPairs) {
    table[static_cast<std::size_t>(pair.from)][static_cast<std::size_t>(pair.to)] = pair;
  }
  return table;
}();

bool is_extended_call(const Elementwise& in) {
  const unsigned modes = in.opcode == Opcode::kTruncate ? kFive : kNone;
  const bool widens = in.src_type == kF16 && in.dst_type == kF32 &&
                      (in.opcode == Opcode::kAxpy || in.opcode == Opcode::kMulAddDst ||
                       in.opcode == Opcode::kExpSub);
  const DType source = in.opcode == Opcode::kMulsCast ? kF32 : in.dst_type;
  return (modes & mode(in.rounding)) != 0 && info(in.opcode).extended_types.has(in.dst_type) &&
         (in.src_type == source || widens);
}

}  // namespace

const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<std::size_t>(opcode)]; }

bool is_supported(const Elementwise& instruction, const Features& features) {
  const Opcode opcode = instruction.opcode;
  const DType from = instruction.src_type;
  const DType to = instruction.dst_type;
  if (instruction.rounding > Rounding::kOdd) return false;
  if (opcode == Opcode::kCast) {
    const CastPair& pair = kCastTable[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)];
    const unsigned modes = (features.all_casts ? pair.all_modes : pair.basic_modes) |
                           (features.extended_calls ? pair.extended_modes : 0);
    return (modes & mode(instruction.rounding)) != 0;
  }
  if (features.extended_calls) return is_extended_call(instruction);
  if (to == kBf16 && !features.bf16) return false;
  if (opcode == Opcode::kCopy && !features.vector_copy) return false;
  if ((opcode == Opcode::kShiftLeft || opcode == Opcode::kShiftRight) && !features.shifts)
    return false;
  return info(opcode).types.has(to) && (from == to || (from == kF16 && to == kF32));
}

bool may_feed_back(Opcode opcode, DType type) {
  const bool plain = opcode >= Opcode::kAdd && opcode <= Opcode::kMin && opcode != Opcode::kDiv;
  return (plain || opcode == Opcode::kAddRelu || opcode == Opcode::kSubRelu) && type != kI16;
}

}  // namespace tiletune::emu
