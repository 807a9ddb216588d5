// Comparing, selecting, moving and filling registers.
#pragma once

#include "kernels/ascendc/reg/operands.h"

namespace tiletune::ascendc::reg {

inline constexpr Interface kCompare{"Reg::Compare", {}, {}, {}, kAnyLane};
inline constexpr Interface kCompares{"Reg::Compares", {}, {}, {}, kAnyLane, "Also CompareScalar"};
inline constexpr Interface kSelect{"Reg::Select", {}, {}, {}, kAnyLane};
inline constexpr Interface kMove{"Reg::Move", {},       {},
                                 {},          kAnyLane, "Also Copy. With a mask, it merges"};
inline constexpr Interface kDuplicate{"Reg::Duplicate", {}, {}, {}, kAnyLane, "May merge"};
inline constexpr Interface kArange{"Reg::Arange", {}, {}, {}, kAnySigned};

inline void issue_comparison(const Interface& call, AscendC::CMPMODE mode, MaskRegister& dst,
                             const LaneSources& sources, const MaskRegister& mask, Site site) {
  unit_for(call, sources.a.type, site)
      .execute(emu::LaneComparison{static_cast<emu::Relation>(mode),
                                   &dst,
                                   sources.a,
                                   sources.b,
                                   sources.scalar_bits,
                                   &mask,
                                   {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_comparison(kCompare, mode, dst, {values_of<T>(srcReg0, site), lanes_of(srcReg1, site)},
                   mask, site);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
void Compares(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_comparison(kCompares, mode, dst,
                   {values_of<T>(srcReg, site), {}, scalar_for<U>(scalarValue)}, mask, site);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>
void CompareScalar(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask, TILETUNE_CALLER) {
  Reg::Compares<T, mode>(dst, srcReg, scalarValue, mask, site);
}

template <class T = DefaultType, class U>
void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_lanes(kSelect, LaneOp::kSelect, lanes_of<T>(dstReg, site),
              {lanes_of(srcReg0, site), lanes_of(srcReg1, site)}, &mask, {}, site);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>
void Move(U& dstReg, U& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  if (mode != MaskMergeMode::MERGING)
    tiletune::ascendc::core().refuse(tiletune::emu::Refusal::kUnsupported,
                                     "Reg::Move but with MaskMergeMode::MERGING", site);
  issue_lanes(kMove, LaneOp::kMove, lanes_of<T>(dstReg, site), {lanes_of(srcReg, site)}, &mask,
              {mode}, site);
}

template <class T = DefaultType, class U>
void Move(U& dstReg, U& srcReg, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_lanes(kMove, LaneOp::kMove, lanes_of<T>(dstReg, site), {lanes_of(srcReg, site)}, nullptr,
              {}, site);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>
void Copy(U& dstReg, U& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  Reg::Move<T, mode>(dstReg, srcReg, mask, site);
}

template <class T = DefaultType, class U>
void Copy(U& dstReg, U& srcReg, TILETUNE_CALLER) {
  Reg::Move<T>(dstReg, srcReg, site);
}

template <class T = DefaultType, class U, class S>
void Duplicate(S& dstReg, U scalarValue, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  const TypedVector dst = lanes_of<T>(dstReg, site);
  issue_lanes(kDuplicate, LaneOp::kFill, dst, {{}, {}, scalar_for<S>(scalarValue)}, nullptr, {},
              site);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S>
void Duplicate(S& dstReg, U scalarValue, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  const TypedVector dst = lanes_of<T>(dstReg, site);
  issue_lanes(kDuplicate, LaneOp::kFill, dst, {{}, {}, scalar_for<S>(scalarValue)}, &mask, {mode},
              site);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
void Duplicate(S& dstReg, S& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_lanes(kDuplicate, pos == HighLowPart::LOWEST ? LaneOp::kSpreadFirst : LaneOp::kSpreadLast,
              lanes_of<T>(dstReg, site), {lanes_of(srcReg, site)}, &mask, {mode}, site);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
void Arange(S& dstReg, U scalarValue, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  const TypedVector dst = values_of<T>(dstReg, site);
  issue_lanes(kArange, order == IndexOrder::INCREASE_ORDER ? LaneOp::kCountUp : LaneOp::kCountDown,
              dst, {{}, {}, scalar_for<S>(scalarValue)}, nullptr, {}, site);
}

}  // namespace AscendC::Reg
