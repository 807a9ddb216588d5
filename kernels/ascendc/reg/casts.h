// Conversions of registers, and the two fused calls that convert too.
#pragma once

#include "kernels/ascendc/reg/operands.h"

// Two signed 4-bit integers, the first in the low half.
struct int4x2_t {
  uint8_t data;
};

namespace tiletune::ascendc::reg {

inline constexpr Interface kCast{
    "Reg::Cast", {},
    {},          {},
    kAnyLane,    "Between the pairs of types in the vendor's manual, int4x2_t among them"};
inline constexpr Interface kTruncate{"Reg::Truncate", {}, {}, {}, kAnyFloat};
inline constexpr Interface kMulsCast{
    "Reg::MulsCast", {}, {}, {}, {DType::kF32}, "To f16. Also FusedMulsCast"};
inline constexpr Interface kExpSub{
    "Reg::ExpSub", {}, {}, {}, kHalfAndFloat, "To f32. Also FusedExpSub"};

using emu::LaneConversion;

template <class Register>
inline constexpr bool kHoldsInt4 = std::is_same_v<typename Register::ActualT, int4x2_t>;

struct ConversionForm {
  LaneConversion::Kind kind;
  AscendC::Reg::CastTrait trait;
  LaneConversion::Int4 int4 = LaneConversion::Int4::kNeither;
};

inline void issue_conversion(const Interface& call, const ConversionForm& form, TypedVector dst,
                             const LaneSources& sources, const MaskRegister& mask, Site site) {
  const AscendC::Reg::CastTrait& trait = form.trait;
  const bool names_rounding =
      static_cast<unsigned>(trait.roundMode) <= static_cast<unsigned>(emu::Rounding::kOdd);
  emu::ArithmeticUnit& unit = unit_for(call, sources.a.type, site);
  if (form.kind != LaneConversion::Kind::kCast) require_zeroing(trait.mrgMode, site);
  unit.execute(LaneConversion{
      form.kind,
      form.int4,
      static_cast<std::int8_t>(trait.layoutMode),
      static_cast<LaneConversion::Overflow>(static_cast<int>(trait.satMode) + 1),
      names_rounding,
      names_rounding ? static_cast<emu::Rounding>(trait.roundMode) : emu::Rounding::kRint,
      merges(trait.mrgMode, site),
      dst,
      sources.a,
      sources.b,
      from_bits<float>(sources.scalar_bits),
      &mask,
      {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S,
          class V>
void Cast(S& dstReg, V& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  using Int4 = LaneConversion::Int4;
  constexpr Int4 kInt4 = kHoldsInt4<S>   ? Int4::kResult
                         : kHoldsInt4<V> ? Int4::kSource
                                         : Int4::kNeither;
  issue_conversion(TiletuneReg::kCast, {LaneConversion::Kind::kCast, trait, kInt4},
                   values_of<T>(dstReg, site), {values_of<U>(srcReg, site)}, mask, site);
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
void Truncate(S& dstReg, S& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_conversion(
      kTruncate,
      {LaneConversion::Kind::kTruncate, {RegLayout::UNKNOWN, SatMode::UNKNOWN, mode, roundMode}},
      values_of(dstReg, site), {lanes_of(srcReg, site)}, mask, site);
}

template <class T0 = DefaultType, class T1 = DefaultType, class T2,
          RegLayout layout = RegLayout::ZERO, class T3, class T4>
void MulsCast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  static_assert(std::is_same_v<T2, float>, "MulsCast takes its scalar as a float");
  issue_conversion(kMulsCast,
                   {LaneConversion::Kind::kMulsCast,
                    {layout, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_ROUND}},
                   values_of<T0>(dstReg, site),
                   {values_of<T1>(srcReg, site), {}, tiletune::ascendc::bits_of(scalarValue)}, mask,
                   site);
}

template <class T0 = DefaultType, class T1 = DefaultType, class T2,
          RegLayout layout = RegLayout::ZERO, class T3, class T4>
void FusedMulsCast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask, TILETUNE_CALLER) {
  Reg::MulsCast<T0, T1, T2, layout>(dstReg, srcReg, scalarValue, mask, site);
}

template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
void ExpSub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_conversion(
      kExpSub,
      {LaneConversion::Kind::kExpSub, {layout, SatMode::NO_SAT, mode, RoundMode::CAST_NONE}},
      values_of<T>(dstReg, site), {values_of<U>(srcReg0, site), lanes_of(srcReg1, site)}, mask,
      site);
}

template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
void FusedExpSub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask, TILETUNE_CALLER) {
  Reg::ExpSub<T, U, layout, mode>(dstReg, srcReg0, srcReg1, mask, site);
}

}  // namespace AscendC::Reg
