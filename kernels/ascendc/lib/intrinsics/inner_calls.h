// The layer of the vendor's headers between its calls and the intrinsics, as far as its own
// operators use it. It takes pointers.
#pragma once

#include "kernels/ascendc/lib/intrinsics/copies.h"
#include "kernels/ascendc/lib/intrinsics/reductions.h"

#define TILETUNE_BLOCK_FOLD(Name, intrinsic)                                                 \
  template <class T>                                                                         \
  void Name(T* dst, T* src, int32_t repeats, int32_t dstRep, int32_t srcBlk, int32_t srcRep, \
            TILETUNE_SITE) {                                                                 \
    intrinsic(dst, src, repeats, dstRep, srcBlk, srcRep, site);                              \
  }

namespace AscendC {

template <class T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopy(at<T>(dst), global_at<T>(src), params, site);
}

template <class T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopy(global_at<T>(dst), at<T>(src), params, site);
}

template <class T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyParams& params,
                          const DataCopyPadParams& pad, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopyPad(at<T>(dst), global_at<T>(src), params, pad, site);
}

template <class T>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& params,
                          const DataCopyPadExtParams<T>& pad, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopyPad(at<T>(dst), global_at<T>(src), params, pad, site);
}

template <class T>
void DataCopyPadUB2GMImpl(T* dst, T* src, const DataCopyParams& params, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopyPad(global_at<T>(dst), at<T>(src), params, site);
}

template <class T>
void DataCopyPadUB2GMImpl(T* dst, T* src, const DataCopyExtParams& params, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopyPad(global_at<T>(dst), at<T>(src), params, site);
}

template <class T>
void TransDataTo5HDImpl(uint64_t* dstList, uint64_t* srcList, const TransDataTo5HDParams& params,
                        TILETUNE_SITE) {
  TransDataTo5HD<T>(dstList, srcList, params, site);
}

template <class T>
void TransDataTo5HDImpl(T** dstList, T** srcList, const TransDataTo5HDParams& params,
                        TILETUNE_SITE) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], src[NCHW_CONV_ADDR_LIST_SIZE];
  __builtin_memcpy(dst, dstList, sizeof dst);
  __builtin_memcpy(src, srcList, sizeof src);
  TransDataTo5HD<T>(dst, src, params, site);
}

TILETUNE_BLOCK_FOLD(BlockReduceSumIntrinsicsImpl, vcgadd)
TILETUNE_BLOCK_FOLD(BlockReduceMaxIntrinsicsImpl, vcgmax)
TILETUNE_BLOCK_FOLD(BlockReduceMinIntrinsicsImpl, vcgmin)

}  // namespace AscendC

#undef TILETUNE_BLOCK_FOLD
