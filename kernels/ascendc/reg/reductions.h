// Sums, maxima and minima of a register, of each of its blocks, or of neighbours.
#pragma once

#include "kernels/ascendc/reg/operands.h"

namespace tiletune::ascendc::reg {

inline constexpr Interface kReduce{
    "Reg::Reduce",
    {},
    {},
    {},
    kFrom16BitsButBf16,
    "Also ReduceSum, ReduceMax and ReduceMin. Sums of 16-bit integers have 32 bits"};
inline constexpr Interface kReduceDataBlock{
    "Reg::ReduceDataBlock",
    {},
    {},
    {},
    {DType::kF16, DType::kF32, DType::kI16, DType::kU16, DType::kI32, DType::kU32},
    "Also ReduceSumWithDataBlock, ReduceMaxWithDataBlock and ReduceMinWithDataBlock"};
inline constexpr Interface kPairReduceElem{"Reg::PairReduceElem", {}, {}, {}, kHalfAndFloat,
                                           "Also PairReduceSum"};

using Over = emu::Reduction::Over;

struct ReductionForm {
  Over over;
  AscendC::ReduceType type;
  MaskMergeMode mode;
};

inline void issue_reduction(ReductionForm form, TypedVector dst, TypedVector src,
                            const MaskRegister& mask, Site site) {
  const Interface& call = form.over == Over::kPair    ? kPairReduceElem
                          : form.over == Over::kBlock ? kReduceDataBlock
                                                      : kReduce;
  emu::ArithmeticUnit& unit = unit_for(call, src.type, site);
  require_zeroing(form.mode, site);
  unit.execute(emu::LaneReduction{
      form.over, static_cast<emu::Reduction::Kind>(form.type), dst, src, &mask, {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
void Reduce(S& dstReg, const V& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_reduction({Over::kRepeat, type, mode}, values_of<T>(dstReg, site),
                  values_of<U>(srcReg, site), mask, site);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
void ReduceDataBlock(U& dstReg, const U& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_reduction({Over::kBlock, type, mode}, values_of<T>(dstReg, site), lanes_of(srcReg, site),
                  mask, site);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
void ReduceDataBlock(S& dstReg, const V& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_reduction({Over::kBlock, type, mode}, values_of<T>(dstReg, site),
                  values_of<U>(srcReg, site), mask, site);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
void PairReduceElem(U& dstReg, const U& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_reduction({Over::kPair, ReduceType::SUM, mode}, values_of<T>(dstReg, site),
                  lanes_of(srcReg, site), mask, site);
}

// The older names.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S, class V>
void ReduceSum(S& dstReg, const V& srcReg, const MaskReg& mask, TILETUNE_CALLER) {
  Reg::Reduce<ReduceType::SUM, T, U, mode>(dstReg, srcReg, mask, site);
}

#define TILETUNE_REG_REDUCTION(Name, over, type)                                         \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U> \
  void Name(U& dstReg, const U& srcReg, const MaskReg& mask, TILETUNE_CALLER) {          \
    using namespace TiletuneReg;                                                         \
    issue_reduction({Over::over, ReduceType::type, mode}, values_of<T>(dstReg, site),    \
                    lanes_of(srcReg, site), mask, site);                                 \
  }
TILETUNE_REG_REDUCTION(ReduceMax, kRepeat, MAX)
TILETUNE_REG_REDUCTION(ReduceMin, kRepeat, MIN)
TILETUNE_REG_REDUCTION(ReduceSumWithDataBlock, kBlock, SUM)
TILETUNE_REG_REDUCTION(ReduceMaxWithDataBlock, kBlock, MAX)
TILETUNE_REG_REDUCTION(ReduceMinWithDataBlock, kBlock, MIN)
TILETUNE_REG_REDUCTION(PairReduceSum, kPair, SUM)
#undef TILETUNE_REG_REDUCTION

}  // namespace AscendC::Reg
