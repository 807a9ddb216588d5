// The order of mask and repeat count differs between the families, as it does on the chip.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

using Over = emu::Reduction::Over;
using Fold = emu::Reduction::Kind;

struct ReductionStrides {
  int32_t dst_repeat;
  int32_t src_block;
  int32_t src_repeat;
};

template <class T>
void reduce(Over over, Fold fold, Local<T> dst, Local<T> src, emu::MaskArgument mask,
            int32_t repeats, ReductionStrides strides, Site site,
            AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE,
            emu::UbView work = {}) {
  core().execute(emu::Reduction{over,
                                fold,
                                dtype_of<T>(),
                                static_cast<emu::SlotOrder>(order),
                                dst.view(),
                                strides.dst_repeat,
                                {src.view(), strides.src_block, strides.src_repeat},
                                work,
                                mask,
                                repeats,
                                site});
}

template <AscendC::ReduceType kType, class Dst, class Src>
void reduce_as(Over over, Local<Dst> dst, Local<Src> src, emu::MaskArgument mask, int32_t repeats,
               ReductionStrides strides, Site site,
               AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  constexpr bool kWidens = kType == AscendC::ReduceType::SUM && std::is_integral_v<Src>;
  static_assert(kWidens ? sizeof(Dst) == 4 : std::is_same_v<Dst, Src>,
                "a sum of integers has 32 bits, and any other result has its source's type");
  reduce(over, static_cast<Fold>(kType), AscendC::LocalTensor<Src>(dst.view()), src, mask, repeats,
         strides, site, order);
}

inline AscendC::ReduceOrder order_for(bool with_index) {
  using AscendC::ReduceOrder;
  return with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
}

}  // namespace tiletune::ascendc

#define TILETUNE_PART_REDUCTION(Name, over, fold)                                         \
  template <class T, bool isSetMask = true>                                               \
  void Name(Local<T> dst, Local<T> src, int32_t repeats, Mask mask, int32_t dstRepStride, \
            int32_t srcBlkStride, int32_t srcRepStride, Site site = emu::caller()) {      \
    reduce(over, fold, dst, src, mask.argument(isSetMask), repeats,                       \
           {dstRepStride, srcBlkStride, srcRepStride}, site);                             \
  }

#define TILETUNE_EXTREME_REDUCTIONS(Name)                                                       \
  template <class T, bool isSetMask = true>                                                     \
  void WholeReduce##Name(Local<T> dst, Local<T> src, Mask mask, int32_t repeats,                \
                         int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,      \
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX,                    \
                         Site site = emu::caller()) {                                           \
    reduce(Over::kRepeat, Fold::k##Name, dst, src, mask.argument(isSetMask), repeats,           \
           {dstRepStride, srcBlkStride, srcRepStride}, site, order);                            \
  }                                                                                             \
  template <class T>                                                                            \
  void Reduce##Name(Local<T> dst, Local<T> src, Local<T> work, int32_t count,                   \
                    bool calIndex = false, Site site = emu::caller()) {                         \
    reduce(Over::kAll, Fold::k##Name, dst, src, counted<T>(count).mask, 1, {1, 1, 8}, site,     \
           order_for(calIndex), work.view());                                                   \
  }                                                                                             \
  template <class T>                                                                            \
  void Reduce##Name(Local<T> dst, Local<T> src, Local<T> work, Mask mask, int32_t repeats,      \
                    int32_t srcRepStride, bool calIndex = false, Site site = emu::caller()) {   \
    reduce(Over::kAll, Fold::k##Name, dst, src, mask.argument(), repeats, {1, 1, srcRepStride}, \
           site, order_for(calIndex), work.view());                                             \
  }

namespace tiletune::ascendc::api {

TILETUNE_PART_REDUCTION(PairReduceSum, Over::kPair, Fold::kSum)
TILETUNE_PART_REDUCTION(BlockReduceSum, Over::kBlock, Fold::kSum)
TILETUNE_PART_REDUCTION(BlockReduceMax, Over::kBlock, Fold::kMax)
TILETUNE_PART_REDUCTION(BlockReduceMin, Over::kBlock, Fold::kMin)
TILETUNE_EXTREME_REDUCTIONS(Max)
TILETUNE_EXTREME_REDUCTIONS(Min)

template <class T, bool isSetMask = true>
void WholeReduceSum(Local<T> dst, Local<T> src, Mask mask, int32_t repeats, int32_t dstRepStride,
                    int32_t srcBlkStride, int32_t srcRepStride, Site site = emu::caller()) {
  reduce(Over::kRepeat, Fold::kSum, dst, src, mask.argument(isSetMask), repeats,
         {dstRepStride, srcBlkStride, srcRepStride}, site);
}

template <class T, bool isSetMask = true>
void RepeatReduceSum(Local<T> dst, Local<T> src, int32_t repeats, int32_t mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride,
                     int32_t srcRepStride, Site site = emu::caller()) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride,
                               site);
}

template <class T, bool isSetMask = true>
void ReduceSum(Local<T> dst, Local<T> src, Local<T> work, int32_t count,
               Site site = emu::caller()) {
  const emu::MaskArgument mask = counted<T>(count, isSetMask || __CCE_AICORE__ != 220).mask;
  emu::running_core.summed_halves = sizeof(T) == 2;
  reduce(Over::kAll, Fold::kSum, dst, src, mask, 1, {1, 1, 8}, site, order_for(false), work.view());
}

template <class T>
void ReduceSum(Local<T> dst, Local<T> src, Local<T> work, Mask mask, int32_t repeats,
               int32_t srcRepStride, Site site = emu::caller()) {
  reduce(Over::kAll, Fold::kSum, dst, src, mask.argument(), repeats, {1, 1, srcRepStride}, site,
         order_for(false), work.view());
}

// The newer names.
template <ReduceType kType, class Dst, class Src, bool isSetMask = true>
void ReduceRepeat(Local<Dst> dst, Local<Src> src, Mask mask, int32_t repeats, int32_t dstRepStride,
                  int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, Site site = emu::caller()) {
  reduce_as<kType>(Over::kRepeat, dst, src, mask.argument(isSetMask), repeats,
                   {dstRepStride, srcBlkStride, srcRepStride}, site, order);
}

template <ReduceType kType, class Dst, class Src, bool isSetMask = true>
void ReduceDataBlock(Local<Dst> dst, Local<Src> src, Mask mask, int32_t repeats,
                     int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                     Site site = emu::caller()) {
  reduce_as<kType>(Over::kBlock, dst, src, mask.argument(isSetMask), repeats,
                   {dstRepStride, srcBlkStride, srcRepStride}, site);
}

template <ReduceType kType, class Dst, class Src, bool isSetMask = true>
void ReducePairElem(Local<Dst> dst, Local<Src> src, Mask mask, int32_t repeats,
                    int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                    Site site = emu::caller()) {
  static_assert(kType == ReduceType::SUM, "ReducePairElem only sums");
  reduce_as<kType>(Over::kPair, dst, src, mask.argument(isSetMask), repeats,
                   {dstRepStride, srcBlkStride, srcRepStride}, site);
}

template <class T>
T GetAccVal(Site site = emu::caller()) {
  return core().last_sum(site);
}

template <class T>
T GetReduceRepeatSumSpr(Site site = emu::caller()) {
  return core().last_sum(site);
}

// The register's bits, which are those of a float or a half.
inline int64_t GetAccVal(Site site = emu::caller()) {
  const float sum = core().last_sum(site);
  return static_cast<int64_t>(emu::running_core.summed_halves ? bits_of(half(sum)) : bits_of(sum));
}
inline int64_t GetReduceRepeatSumSpr(Site site = emu::caller()) { return GetAccVal(site); }

}  // namespace tiletune::ascendc::api

#undef TILETUNE_PART_REDUCTION
#undef TILETUNE_EXTREME_REDUCTIONS
