// What the calls on registers share: from a RegTensor to the operand of an instruction.
#pragma once

#include "kernels/ascendc/lib/language/unemulated_types.h"
#include "kernels/ascendc/reg/types.h"
#include "kernels/emulator/registers/arithmetic_isa.h"

namespace tiletune::ascendc::reg {

using AscendC::Reg::DefaultType;
using AscendC::Reg::MaskMergeMode;
using emu::caller;
using emu::LaneOp;
using emu::MaskRegister;
using emu::Site;
using emu::TypedVector;

inline constexpr TypeSet kAnyLane{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,
                                  DType::kU8,  DType::kI16,  DType::kU16, DType::kI32,
                                  DType::kU32, DType::kI64,  DType::kU64};
inline constexpr TypeSet kAnyInteger{DType::kI8,  DType::kU8,  DType::kI16, DType::kU16,
                                     DType::kI32, DType::kU32, DType::kI64, DType::kU64};
inline constexpr TypeSet kAnyFloat{DType::kF16, DType::kBf16, DType::kF32};
inline constexpr TypeSet kAnySigned{DType::kF16, DType::kF32, DType::kI8,
                                    DType::kI16, DType::kI32, DType::kI64};
inline constexpr TypeSet kUpTo32Bits{DType::kF16, DType::kBf16, DType::kF32, DType::kI8, DType::kU8,
                                     DType::kI16, DType::kU16,  DType::kI32, DType::kU32};
inline constexpr TypeSet kFrom16BitsButBf16{DType::kF16, DType::kF32, DType::kI16, DType::kU16,
                                            DType::kI32, DType::kU32, DType::kI64, DType::kU64};

template <class T, class... Others>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Others> || ...);

// For a call that only moves lanes, which it can do with fp8 and fp4 too. `Named` is the type in
// the call's template arguments.
template <class Named = DefaultType, class Register>
TypedVector lanes_of(const Register& tensor, Site site) {
  using T = typename Register::ActualT;
  static_assert(kIsOneOf<Named, DefaultType, T>, "the type must be that of the RegTensor");
  if constexpr (sizeof(T) > 1 && kNameIfUnemulated<T> != nullptr) refuse_unemulated<T>(site);
  if constexpr (sizeof(T) != 8 && Register::REG_NUM != 1)
    core().refuse(emu::Refusal::kUnsupported, "RegTraitNumTwo for types under 64 bits", site);
  return {const_cast<emu::VectorRegister*>(tensor.reg), dtype_of<T>(), Register::REG_NUM == 2};
}

// For a call that computes.
template <class Named = DefaultType, class Register>
TypedVector values_of(const Register& tensor, Site site) {
  using T = typename Register::ActualT;
  if constexpr (kNameIfUnemulated<T> != nullptr) refuse_unemulated<T>(site);
  return lanes_of<Named>(tensor, site);
}

template <class Register, class Scalar>
std::uint64_t scalar_for(Scalar value) {
  return bits_of(static_cast<typename Register::ActualT>(value));
}

// Refuses a type that the call does not take.
inline emu::ArithmeticUnit& unit_for(const Interface& call, DType type, Site site) {
  emu::RegisterUnit& unit = register_unit(site);
  offered(call, type, site);
  return unit.arithmetic();
}

// Most calls only zero the lanes that are off, and the vendor's headers insist on that mode.
inline void require_zeroing(MaskMergeMode mode, Site site) {
  if (mode != MaskMergeMode::ZEROING)
    core().refuse(emu::Refusal::kUnsupported, "form of this call but with MaskMergeMode::ZEROING",
                  site);
}

inline bool merges(MaskMergeMode mode, Site site) {
  if (mode == MaskMergeMode::UNKNOWN)
    core().refuse(emu::Refusal::kUnsupported, "MaskMergeMode::UNKNOWN; say ZEROING or MERGING",
                  site);
  return mode == MaskMergeMode::MERGING;
}

struct LaneSources {
  TypedVector a{};
  TypedVector b{};
  std::uint64_t scalar_bits = 0;
};

struct LaneMode {
  MaskMergeMode merging = MaskMergeMode::ZEROING;
  emu::LanePrecision precision{};
};

inline void issue_lanes(const Interface& call, LaneOp op, TypedVector dst,
                        const LaneSources& sources, const MaskRegister* mask, LaneMode mode,
                        Site site) {
  const bool may_merge = op <= LaneOp::kSpreadLast ||
                         (sources.b.registers != nullptr &&
                          (op == LaneOp::kAdd || op == LaneOp::kMax || op == LaneOp::kMin));
  emu::ArithmeticUnit& unit = unit_for(call, dst.type, site);
  if (!may_merge) require_zeroing(mode.merging, site);
  unit.execute(emu::LaneInstruction{op,
                                    merges(mode.merging, site),
                                    mode.precision,
                                    dst,
                                    sources.a,
                                    sources.b,
                                    sources.scalar_bits,
                                    mask,
                                    {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

// The calls themselves must be members of Reg, since kernels find them by their arguments.
namespace AscendC::Reg {
namespace TiletuneReg = tiletune::ascendc::reg;
}

#define TILETUNE_CALLER tiletune::emu::Site site = tiletune::emu::caller()
