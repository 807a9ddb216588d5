// Making masks, and computing with them. The names that start with Mask are the older ones.
#pragma once

#include "kernels/ascendc/reg/operands.h"

namespace tiletune::ascendc::reg {

inline constexpr Interface kCreateMask{"Reg::CreateMask, Reg::UpdateMask", {}, {}, {}, kAnyLane};
inline constexpr Interface kMoveMask{"Reg::MoveMask", {}, {}, {}, kAny16Or32};
inline constexpr Interface kMaskGen{"Reg::MaskGenWithRegTensor", {}, {}, {}, kAny16Or32};
inline constexpr Interface kMaskInterleave{
    "Reg::MaskInterleave, Reg::MaskDeInterleave", {}, {}, {}, kUpTo32Bits};
inline constexpr Interface kMaskLogic{
    "Reg::MaskMov, Reg::MaskNot, Reg::MaskAnd, Reg::MaskOr, Reg::MaskXor, Reg::MaskSel, "
    "Reg::MaskPack, Reg::MaskUnPack",
    {},
    {},
    {},
    kAnyLane,
    "Also Move, Not, And, Or, Xor, Select, Pack and UnPack of masks"};

using MaskOp = emu::MaskInstruction::Kind;

constexpr emu::MaskPattern pattern_of(AscendC::Reg::MaskPattern name, int lane_bytes) {
  using Name = AscendC::Reg::MaskPattern;
  const int all = emu::kVectorBytes / lane_bytes;
  switch (name) {
    case Name::ALL:
      return {lane_bytes, all, 1};
    case Name::M3:
      return {lane_bytes, all, 3};
    case Name::M4:
      return {lane_bytes, all, 4};
    case Name::H:
      return {lane_bytes, all / 2, 1};
    case Name::Q:
      return {lane_bytes, all / 4, 1};
    case Name::ALLF:
      return {lane_bytes, 0, 1};
    default: {
      const int number = static_cast<int>(name);  // VL1 to VL4, and then by doubling
      return {lane_bytes, min(number <= 4 ? number : 4 << (number - 4), all), 1};
    }
  }
}

struct MaskSources {
  const MaskRegister* a;
  const MaskRegister* b;
  const MaskRegister* mask;
};

inline void issue_mask_logic(const char* name, MaskOp op, MaskRegister& dst, MaskSources sources,
                             Site site, bool high_half = false) {
  unit_for(kMaskLogic, DType::kU8, site)
      .execute(emu::MaskInstruction{
          op, high_half, 1, &dst, nullptr, sources.a, sources.b, sources.mask, {name, site}});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
MaskReg CreateMask(TILETUNE_CALLER) {
  constexpr auto kPattern =
      TiletuneReg::pattern_of(mode, sizeof(T) == 8 ? 8 / regTrait.REG_NUM : sizeof(T));
  return TiletuneReg::unit_for(TiletuneReg::kCreateMask, tiletune::ascendc::dtype_of<T>(), site)
      .make_mask(kPattern);
}

template <class T, const RegTrait& regTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& scalarValue, TILETUNE_CALLER) {
  constexpr int kLaneBytes = sizeof(T) == 8 ? 8 / regTrait.REG_NUM : sizeof(T);
  constexpr uint32_t kLanes = tiletune::emu::kVectorBytes / kLaneBytes;
  const uint32_t lanes = scalarValue < kLanes ? scalarValue : kLanes;
  scalarValue -= lanes;
  return TiletuneReg::unit_for(TiletuneReg::kCreateMask, tiletune::ascendc::dtype_of<T>(), site)
      .make_mask({kLaneBytes, static_cast<int>(lanes), 1});
}

template <class T>
MaskReg MoveMask(TILETUNE_CALLER) {
  return TiletuneReg::unit_for(TiletuneReg::kMoveMask, tiletune::ascendc::dtype_of<T>(), site)
      .take_core_mask(sizeof(T));
}

template <class T = DefaultType, int16_t offset, class U>
void MaskGenWithRegTensor(MaskReg& dst, U& srcReg, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  const TypedVector bits = lanes_of<T>(srcReg, site);
  dst = unit_for(kMaskGen, bits.type, site).take_mask(bits, offset, {kMaskGen.name, site});
}

#define TILETUNE_MASK_UNARY(Name, op)                                            \
  inline void Name(MaskReg& dst, MaskReg& src, MaskReg& mask, TILETUNE_CALLER) { \
    TiletuneReg::issue_mask_logic("Reg::" #Name, TiletuneReg::MaskOp::op, dst,   \
                                  {&src, nullptr, &mask}, site);                 \
  }
#define TILETUNE_MASK_MOVE(Name)                                                  \
  TILETUNE_MASK_UNARY(Name, kMove)                                                \
  inline void Name(MaskReg& dst, MaskReg& src, TILETUNE_CALLER) {                 \
    TiletuneReg::issue_mask_logic("Reg::" #Name, TiletuneReg::MaskOp::kMove, dst, \
                                  {&src, nullptr, nullptr}, site);                \
  }
#define TILETUNE_MASK_BINARY(Name, op)                                                           \
  inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask, TILETUNE_CALLER) { \
    TiletuneReg::issue_mask_logic("Reg::" #Name, TiletuneReg::MaskOp::op, dst,                   \
                                  {&src0, &src1, &mask}, site);                                  \
  }
#define TILETUNE_MASK_PACKING(Name, op)                                                          \
  template <HighLowPart part = HighLowPart::LOWEST>                                              \
  void Name(MaskReg& dst, MaskReg& src, TILETUNE_CALLER) {                                       \
    TiletuneReg::issue_mask_logic("Reg::" #Name, TiletuneReg::MaskOp::op, dst,                   \
                                  {&src, nullptr, nullptr}, site, part == HighLowPart::HIGHEST); \
  }
#define TILETUNE_MASK_WEAVING(Name, op)                                                         \
  template <class T>                                                                            \
  void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1, TILETUNE_CALLER) {      \
    TiletuneReg::unit_for(TiletuneReg::kMaskInterleave, tiletune::ascendc::dtype_of<T>(), site) \
        .execute(tiletune::emu::MaskInstruction{TiletuneReg::MaskOp::op,                        \
                                                false,                                          \
                                                sizeof(T),                                      \
                                                &dst0,                                          \
                                                &dst1,                                          \
                                                &src0,                                          \
                                                &src1,                                          \
                                                nullptr,                                        \
                                                {"Reg::" #Name, site}});                        \
  }

TILETUNE_MASK_MOVE(Move)
TILETUNE_MASK_MOVE(MaskMov)
TILETUNE_MASK_UNARY(Not, kNot)
TILETUNE_MASK_UNARY(MaskNot, kNot)
TILETUNE_MASK_BINARY(And, kAnd)
TILETUNE_MASK_BINARY(MaskAnd, kAnd)
TILETUNE_MASK_BINARY(Or, kOr)
TILETUNE_MASK_BINARY(MaskOr, kOr)
TILETUNE_MASK_BINARY(Xor, kXor)
TILETUNE_MASK_BINARY(MaskXor, kXor)
TILETUNE_MASK_BINARY(Select, kSelect)
TILETUNE_MASK_BINARY(MaskSel, kSelect)
TILETUNE_MASK_PACKING(Pack, kPack)
TILETUNE_MASK_PACKING(MaskPack, kPack)
TILETUNE_MASK_PACKING(UnPack, kUnpack)
TILETUNE_MASK_PACKING(MaskUnPack, kUnpack)
TILETUNE_MASK_WEAVING(Interleave, kInterleave)
TILETUNE_MASK_WEAVING(MaskInterleave, kInterleave)
TILETUNE_MASK_WEAVING(DeInterleave, kDeInterleave)
TILETUNE_MASK_WEAVING(MaskDeInterleave, kDeInterleave)

#undef TILETUNE_MASK_UNARY
#undef TILETUNE_MASK_MOVE
#undef TILETUNE_MASK_BINARY
#undef TILETUNE_MASK_PACKING
#undef TILETUNE_MASK_WEAVING

}  // namespace AscendC::Reg
