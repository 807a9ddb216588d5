// Intrinsics that copy. The third parameter of each is a stream's id, which has no effect.
#pragma once

#include "kernels/ascendc/lib/intrinsics/pointers.h"

namespace tiletune::ascendc::raw {

template <class T>
GlobalTensor<T> global_at(const void* pointer) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<T*>(const_cast<void*>(pointer)));
  return tensor;
}

// An atomic store must know its type, so the pointer's is kept if it has one.
template <class T, class Otherwise>
using ElementOr = std::conditional_t<std::is_void_v<T>, Otherwise, T>;

}  // namespace tiletune::ascendc::raw

#define TILETUNE_BLOCKS \
  uint8_t /*stream*/, uint16_t bursts, uint16_t blocks, uint16_t srcGap, uint16_t dstGap
#define TILETUNE_BYTES                                                                \
  uint8_t /*stream*/, uint16_t bursts, uint32_t bytes, [[maybe_unused]] uint8_t left, \
      [[maybe_unused]] uint8_t right, uint32_t srcGap, uint32_t dstGap

// The padding is what set_mov_pad_val gave.
#define TILETUNE_EXACT_LOAD(name, T)                                            \
  inline void name(void* dst, const void* src, TILETUNE_BYTES, TILETUNE_SITE) { \
    using namespace tiletune::ascendc::raw;                                     \
    DataCopyPad(at<T>(dst), global_at<T>(src),                                  \
                DataCopyExtParams(bursts, bytes, srcGap, dstGap, 0),            \
                DataCopyPadExtParams<T>(false, left, right, 0), site);          \
  }

#define TILETUNE_EXACT_STORE(name, Word)                                    \
  template <class Dst>                                                      \
  void name(Dst* dst, const void* src, TILETUNE_BYTES, TILETUNE_SITE) {     \
    using namespace tiletune::ascendc::raw;                                 \
    using T = ElementOr<Dst, Word>;                                         \
    DataCopyPad(global_at<T>(dst), at<T>(src),                              \
                DataCopyExtParams(bursts, bytes, srcGap, dstGap, 0), site); \
  }

extern "C++" {

inline void copy_gm_to_ubuf(void* dst, const void* src, TILETUNE_BLOCKS, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopy(at<uint8_t>(dst), global_at<uint8_t>(src),
           DataCopyParams(bursts, blocks, srcGap, dstGap), site);
}

template <class Dst>
void copy_ubuf_to_gm(Dst* dst, const void* src, TILETUNE_BLOCKS, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  using T = ElementOr<Dst, uint8_t>;
  DataCopy(global_at<T>(dst), at<T>(src), DataCopyParams(bursts, blocks, srcGap, dstGap), site);
}

inline void copy_ubuf_to_ubuf(void* dst, const void* src, TILETUNE_BLOCKS, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  DataCopy(at<uint8_t>(dst), at<uint8_t>(src), DataCopyParams(bursts, blocks, srcGap, dstGap),
           site);
}

TILETUNE_EXACT_LOAD(copy_gm_to_ubuf_align_b8, uint8_t)
TILETUNE_EXACT_LOAD(copy_gm_to_ubuf_align_b16, uint16_t)
TILETUNE_EXACT_LOAD(copy_gm_to_ubuf_align_b32, uint32_t)
TILETUNE_EXACT_STORE(copy_ubuf_to_gm_align_b8, uint8_t)
TILETUNE_EXACT_STORE(copy_ubuf_to_gm_align_b16, uint16_t)
TILETUNE_EXACT_STORE(copy_ubuf_to_gm_align_b32, uint32_t)

inline void set_mov_pad_val(uint64_t bits, TILETUNE_SITE) {
  tiletune::ascendc::core().set_pad_value(bits, site);
}
}

#undef TILETUNE_BLOCKS
#undef TILETUNE_BYTES
#undef TILETUNE_EXACT_LOAD
#undef TILETUNE_EXACT_STORE
