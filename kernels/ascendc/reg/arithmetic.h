// Arithmetic and logic on registers, lane by lane.
#pragma once

#include "kernels/ascendc/reg/operands.h"

namespace tiletune::ascendc::reg {

inline constexpr TypeSet kFrom16Bits{DType::kF16, DType::kBf16, DType::kF32,
                                     DType::kI16, DType::kU16,  DType::kI32,
                                     DType::kU32, DType::kI64,  DType::kU64};
inline constexpr TypeSet kIntegers32{DType::kI32, DType::kU32};

inline constexpr Interface kAbs{"Reg::Abs", {}, {}, {}, kAnySigned};
inline constexpr Interface kNeg{"Reg::Neg", {}, {}, {}, kAnySigned};
inline constexpr Interface kRelu{
    "Reg::Relu", {}, {}, {}, {DType::kF16, DType::kF32, DType::kI32, DType::kI64}};
inline constexpr Interface kNot{"Reg::Not",
                                {},
                                {},
                                {},
                                {DType::kF16, DType::kF32, DType::kI8, DType::kU8, DType::kI16,
                                 DType::kU16, DType::kI32, DType::kU32, DType::kI64, DType::kU64}};
inline constexpr Interface kExp{"Reg::Exp", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kLn{"Reg::Ln", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kLog{"Reg::Log", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kLog2{"Reg::Log2", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kLog10{"Reg::Log10", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kSqrt{
    "Reg::Sqrt", {}, {}, {}, kHalfAndFloat, "The exact modes take f32"};
inline constexpr Interface kAdd{"Reg::Add", {}, {}, {}, kAnyLane, "May merge"};
inline constexpr Interface kSub{"Reg::Sub", {}, {}, {}, kAnyLane};
inline constexpr Interface kMul{"Reg::Mul", {}, {}, {}, kFrom16Bits};
inline constexpr Interface kDiv{
    "Reg::Div", {}, {}, {}, kFrom16BitsButBf16, "The exact modes take f32"};
inline constexpr Interface kMax{"Reg::Max", {}, {}, {}, kAnyLane, "May merge"};
inline constexpr Interface kMin{"Reg::Min", {}, {}, {}, kAnyLane, "May merge"};
inline constexpr Interface kAnd{"Reg::And", {}, {}, {}, kAnyInteger};
inline constexpr Interface kOr{"Reg::Or", {}, {}, {}, kAnyInteger};
inline constexpr Interface kXor{"Reg::Xor", {}, {}, {}, kAnyInteger};
inline constexpr Interface kShiftLeft{"Reg::ShiftLeft", {}, {}, {}, kAnyInteger};
inline constexpr Interface kShiftRight{"Reg::ShiftRight", {}, {}, {}, kAnyInteger};
inline constexpr Interface kPrelu{"Reg::Prelu", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kAbsSub{
    "Reg::AbsSub", {}, {}, {}, {DType::kF16, DType::kF32, DType::kI64}, "Also FusedAbsSub"};
inline constexpr Interface kMulAddDst{"Reg::MulAddDst", {}, {}, {}, kFrom16Bits, "Also Mula"};
inline constexpr Interface kMulDstAdd{"Reg::MulDstAdd",     {}, {}, {}, kAnyFloat,
                                      "Also FusedMulDstAdd"};
inline constexpr Interface kAdds{"Reg::Adds", {}, {}, {}, kAnyLane};
inline constexpr Interface kMuls{"Reg::Muls", {}, {}, {}, kFrom16BitsButBf16};
inline constexpr Interface kMaxs{"Reg::Maxs", {}, {}, {}, kAnyLane};
inline constexpr Interface kMins{"Reg::Mins", {}, {}, {}, kAnyLane};
inline constexpr Interface kShiftLefts{"Reg::ShiftLefts", {}, {}, {}, kAnyInteger};
inline constexpr Interface kShiftRights{"Reg::ShiftRights", {}, {}, {}, kAnyInteger};
inline constexpr Interface kLeakyRelu{"Reg::LeakyRelu", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kAxpy{
    "Reg::Axpy", {}, {}, {}, {DType::kF16, DType::kF32, DType::kI64, DType::kU64}};
inline constexpr Interface kMull{"Reg::Mull", {}, {}, {}, kIntegers32};
inline constexpr Interface kAddC{
    "Reg::AddC", {}, {}, {}, kIntegers32, "Also AddCarryOuts, AddCarryOut, and Add with a carry"};
inline constexpr Interface kSubC{
    "Reg::SubC", {}, {}, {}, kIntegers32, "Also SubCarryOuts, SubCarryOut, and Sub with a carry"};

constexpr LaneMode mode_of(MaskMergeMode merging) { return {merging}; }

template <class Algo>
constexpr LaneMode mode_of(const AscendC::Reg::SpecificMode<Algo>* mode) {
  return {mode->mrgMode, {mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE, false}};
}

// The manual also calls DIFF_COMPENSATION and FAST_INVERSE exact, but the vendor's headers give
// them the plain instruction.
constexpr LaneMode mode_of(const AscendC::Reg::DivSpecificMode* mode) {
  using Algo = AscendC::DivAlgo;
  const bool is_both = mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  return {mode->mrgMode,
          {is_both || (!mode->precisionMode && mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE),
           is_both || mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_TRUE}};
}

constexpr LaneMode mode_of(const AscendC::Reg::SqrtSpecificMode* mode) {
  using Algo = AscendC::SqrtAlgo;
  const bool is_exact = mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  return {mode->mrgMode, {is_exact || mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE, is_exact}};
}

// Whether the vendor's headers let a scalar of this type go to a call.
template <class Scalar>
constexpr bool takes_scalar(LaneOp op) {
  if (op == LaneOp::kPrelu) return kIsOneOf<Scalar, half, float>;
  if (op == LaneOp::kMulAddDst) return kIsOneOf<Scalar, half, float, int64_t, uint64_t>;
  return !kIsOneOf<Scalar, double, bool>;
}

using Carrying = emu::WideArithmetic::Kind;

template <class T, class U>
void issue_carrying(Carrying kind, MaskRegister& carry, U& dst, U& a, U& b,
                    const MaskRegister* carry_in, const MaskRegister& mask, Site site) {
  const Interface& call = kind == Carrying::kAdd ? kAddC : kSubC;
  const TypedVector result = values_of<T>(dst, site);
  unit_for(call, result.type, site)
      .execute(emu::WideArithmetic{kind,
                                   result,
                                   {},
                                   &carry,
                                   lanes_of(a, site),
                                   lanes_of(b, site),
                                   carry_in,
                                   &mask,
                                   {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

// `Mode` is MaskMergeMode, or `auto` where a pointer to a ...SpecificMode will do too.
#define TILETUNE_REG_UNARY(Name, op, Mode)                                      \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U> \
  void Name(U& dstReg, U& srcReg, MaskReg& mask, TILETUNE_CALLER) {             \
    using namespace TiletuneReg;                                                \
    issue_lanes(TiletuneReg::k##Name, LaneOp::op, values_of<T>(dstReg, site),   \
                {lanes_of(srcReg, site)}, &mask, mode_of(mode), site);          \
  }

#define TILETUNE_REG_BINARY_AS(Name, Op, Mode)                                                   \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>                  \
  void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, TILETUNE_CALLER) {                 \
    using namespace TiletuneReg;                                                                 \
    issue_lanes(TiletuneReg::k##Op, LaneOp::k##Op, values_of<T>(dstReg, site),                   \
                {lanes_of(srcReg0, site), lanes_of(srcReg1, site)}, &mask, mode_of(mode), site); \
  }
#define TILETUNE_REG_BINARY(Name) TILETUNE_REG_BINARY_AS(Name, Name, MaskMergeMode)

#define TILETUNE_REG_SCALAR(Name, op)                                                             \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S> \
  void Name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask, TILETUNE_CALLER) {                \
    using namespace TiletuneReg;                                                                  \
    static_assert(takes_scalar<U>(LaneOp::op), #Name " does not take a scalar of this type");     \
    const TypedVector dst = values_of<T>(dstReg, site);                                           \
    issue_lanes(TiletuneReg::k##Name, LaneOp::op, dst,                                            \
                {lanes_of(srcReg, site), {}, scalar_for<S>(scalarValue)}, &mask, {mode}, site);   \
  }

#define TILETUNE_REG_SHIFT(Name)                                                                  \
  template <class T = DefaultType, class U = DefaultType,                                         \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                        \
  void Name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask, TILETUNE_CALLER) {                  \
    using namespace TiletuneReg;                                                                  \
    issue_lanes(TiletuneReg::k##Name, LaneOp::k##Name, values_of<T>(dstReg, site),                \
                {lanes_of(srcReg0, site), values_of<U>(srcReg1, site)}, &mask, {mode}, site);     \
  }                                                                                               \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S> \
  void Name##s(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask, TILETUNE_CALLER) {             \
    using namespace TiletuneReg;                                                                  \
    static_assert(std::is_same_v<U, int16_t>, #Name "s takes its distance as an int16_t");        \
    issue_lanes(TiletuneReg::k##Name##s, LaneOp::k##Name, values_of<T>(dstReg, site),             \
                {lanes_of(srcReg, site), {}, static_cast<uint64_t>(scalarValue)}, &mask, {mode},  \
                site);                                                                            \
  }

#define TILETUNE_REG_CARRY_OUT(Name, kind)                                                       \
  template <class T = DefaultType, class U>                                                      \
  void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, TILETUNE_CALLER) { \
    TiletuneReg::issue_carrying<T>(TiletuneReg::Carrying::kind, carry, dstReg, srcReg0, srcReg1, \
                                   nullptr, mask, site);                                         \
  }

#define TILETUNE_REG_CARRY_THROUGH(Name, kind)                                                   \
  template <class T = DefaultType, class U>                                                      \
  void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& carrySrc, MaskReg& mask, \
            TILETUNE_CALLER) {                                                                   \
    TiletuneReg::issue_carrying<T>(TiletuneReg::Carrying::kind, carry, dstReg, srcReg0, srcReg1, \
                                   &carrySrc, mask, site);                                       \
  }

namespace AscendC::Reg {

TILETUNE_REG_UNARY(Abs, kAbs, MaskMergeMode)
TILETUNE_REG_UNARY(Neg, kNeg, MaskMergeMode)
TILETUNE_REG_UNARY(Relu, kRelu, MaskMergeMode)
TILETUNE_REG_UNARY(Not, kNot, MaskMergeMode)
TILETUNE_REG_UNARY(Exp, kExp, auto)
TILETUNE_REG_UNARY(Ln, kLn, auto)
TILETUNE_REG_UNARY(Log, kLn, auto)
TILETUNE_REG_UNARY(Log2, kLog2, auto)
TILETUNE_REG_UNARY(Log10, kLog10, auto)
TILETUNE_REG_UNARY(Sqrt, kSqrt, auto)

TILETUNE_REG_BINARY(Add)
TILETUNE_REG_BINARY(Sub)
TILETUNE_REG_BINARY(Mul)
TILETUNE_REG_BINARY_AS(Div, Div, auto)
TILETUNE_REG_BINARY(Max)
TILETUNE_REG_BINARY(Min)
TILETUNE_REG_BINARY(And)
TILETUNE_REG_BINARY(Or)
TILETUNE_REG_BINARY(Xor)
TILETUNE_REG_BINARY(Prelu)
TILETUNE_REG_BINARY(AbsSub)
TILETUNE_REG_BINARY(MulAddDst)
TILETUNE_REG_BINARY(MulDstAdd)
TILETUNE_REG_BINARY_AS(FusedAbsSub, AbsSub, MaskMergeMode)
TILETUNE_REG_BINARY_AS(Mula, MulAddDst, MaskMergeMode)
TILETUNE_REG_BINARY_AS(FusedMulDstAdd, MulDstAdd, MaskMergeMode)

TILETUNE_REG_SCALAR(Adds, kAdd)
TILETUNE_REG_SCALAR(Muls, kMul)
TILETUNE_REG_SCALAR(Maxs, kMax)
TILETUNE_REG_SCALAR(Mins, kMin)
TILETUNE_REG_SCALAR(LeakyRelu, kPrelu)
TILETUNE_REG_SCALAR(Axpy, kMulAddDst)

TILETUNE_REG_SHIFT(ShiftLeft)
TILETUNE_REG_SHIFT(ShiftRight)

TILETUNE_REG_CARRY_OUT(Add, kAdd)
TILETUNE_REG_CARRY_OUT(AddCarryOut, kAdd)
TILETUNE_REG_CARRY_OUT(Sub, kSub)
TILETUNE_REG_CARRY_OUT(SubCarryOut, kSub)
TILETUNE_REG_CARRY_THROUGH(AddC, kAdd)
TILETUNE_REG_CARRY_THROUGH(AddCarryOuts, kAdd)
TILETUNE_REG_CARRY_THROUGH(SubC, kSub)
TILETUNE_REG_CARRY_THROUGH(SubCarryOuts, kSub)

template <class T = DefaultType, class U>
void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  const TypedVector low = values_of<T>(dstReg0, site);
  unit_for(kMull, low.type, site)
      .execute(tiletune::emu::WideArithmetic{Carrying::kMul,
                                             low,
                                             lanes_of(dstReg1, site),
                                             nullptr,
                                             lanes_of(srcReg0, site),
                                             lanes_of(srcReg1, site),
                                             nullptr,
                                             &mask,
                                             {kMull.name, site}});
}

// The size of a complex number.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S, class V, class = std::enable_if_t<!std::is_same_v<S, V>>>
void Abs(S& /*dstReg*/, V& /*srcReg*/, MaskReg& /*mask*/, TILETUNE_CALLER) {
  tiletune::ascendc::refuse_unemulated<typename V::ActualT>(site);
  tiletune::ascendc::core().refuse(tiletune::emu::Refusal::kUnsupported,
                                   "Reg::Abs from one real type to another", site);
}

}  // namespace AscendC::Reg

#undef TILETUNE_REG_UNARY
#undef TILETUNE_REG_BINARY_AS
#undef TILETUNE_REG_BINARY
#undef TILETUNE_REG_SCALAR
#undef TILETUNE_REG_SHIFT
#undef TILETUNE_REG_CARRY_OUT
#undef TILETUNE_REG_CARRY_THROUGH
