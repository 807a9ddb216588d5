// Intrinsics that reduce pairs, blocks and repeats.
#pragma once

#include "kernels/ascendc/lib/intrinsics/pointers.h"

#define TILETUNE_FOLD(name, over, fold)                                              \
  template <class T>                                                                 \
  void name(T* dst, const T* src, uint8_t repeats, uint16_t dstRep, uint16_t srcBlk, \
            uint16_t srcRep, TILETUNE_SITE) {                                        \
    using namespace tiletune::ascendc;                                               \
    reduce<T>(Over::over, Fold::fold, raw::at<T>(dst), raw::at<T>(src), {}, repeats, \
              {dstRep, srcBlk, srcRep}, site);                                       \
  }

#define TILETUNE_EXTREME(name, fold)                                                     \
  template <class T>                                                                     \
  void name(T* dst, const T* src, uint8_t repeats, uint16_t dstRep, uint16_t srcBlk,     \
            uint16_t srcRep, Order_t order = VALUE_INDEX, TILETUNE_SITE) {               \
    using namespace tiletune::ascendc;                                                   \
    reduce<T>(Over::kRepeat, Fold::fold, raw::at<T>(dst), raw::at<T>(src), {}, repeats,  \
              {dstRep, srcBlk, srcRep}, site, static_cast<AscendC::ReduceOrder>(order)); \
  }

extern "C++" {

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

TILETUNE_FOLD(vcpadd, kPair, kSum)
TILETUNE_FOLD(vcgadd, kBlock, kSum)
TILETUNE_FOLD(vcgmax, kBlock, kMax)
TILETUNE_FOLD(vcgmin, kBlock, kMin)
TILETUNE_EXTREME(vcmax, kMax)
TILETUNE_EXTREME(vcmin, kMin)

template <class T>
void vcadd(T* dst, const T* src, uint8_t repeats, uint16_t dstRep, uint16_t srcBlk, uint16_t srcRep,
           bool accumulates = false, TILETUNE_SITE) {
  using namespace tiletune::ascendc;
  if (accumulates)
    core().refuse(tiletune::emu::Refusal::kUnsupported, "emulation of vcadd into the accumulator",
                  site);
  reduce<T>(Over::kRepeat, Fold::kSum, raw::at<T>(dst), raw::at<T>(src), {}, repeats,
            {dstRep, srcBlk, srcRep}, site);
}
}

#undef TILETUNE_FOLD
#undef TILETUNE_EXTREME
