// A vector register of f32 lanes, to and from a tensor of any type in UB. Only chips with vector
// registers see any of it.
#pragma once

#include "kernels/ops/common/generations.asc.h"

#ifdef TILETUNE_REGISTERS

// It stands before each loop of a vector function, so that tiletune can time the way into it.
#ifndef TILETUNE_LOOP
#define TILETUNE_LOOP()
#endif

namespace tiletune::asc {

using Vector = Reg::RegTensor<float>;
using Mask = Reg::MaskReg;

constexpr uint32_t kVectorFloats = 64;

// A narrow value lies in the low bytes of its lane. The modes of saturation are also those that
// hold when a kernel starts, so it does not matter whether the chip heeds the trait or those.
constexpr Reg::CastTrait kWidened = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                     Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr Reg::CastTrait kNarrowed = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                      Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr Reg::CastTrait kNarrowedToOdd = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                           Reg::MaskMergeMode::ZEROING, RoundMode::CAST_ODD};
constexpr Reg::CastTrait kCutToByte = {Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                       Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait kCutToWord = {Reg::RegLayout::UNKNOWN, Reg::SatMode::SAT,
                                       Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait kFromWord = {Reg::RegLayout::UNKNOWN, Reg::SatMode::UNKNOWN,
                                      Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

// As a vector function takes a tensor.
template <class T>
__aicore__ inline __ubuf__ T* address_of(const LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();  // NOLINT(performance-no-int-to-ptr)
}

// 64 elements from the start of a block. Only the lanes of the mask are sure to have theirs.
template <class T>
__simd_callee__ inline void load_floats(Vector& to, __ubuf__ T* from, Mask& mask) {
  if constexpr (IsSameType<T, float>::value) {
    Reg::LoadAlign(to, from);
  } else if constexpr (sizeof(T) == 4) {
    Reg::RegTensor<T> words;
    Reg::LoadAlign(words, from);
    Reg::Cast<float, T, kFromWord>(to, words, mask);
  } else if constexpr (sizeof(T) == 2) {
    Reg::RegTensor<T> narrow;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
    Reg::Cast<float, T, kWidened>(to, narrow, mask);
  } else {
    Reg::RegTensor<T> bytes;
    Reg::RegTensor<half> narrow;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK4_B8>(bytes, from);
    Reg::Cast<half, T, kWidened>(narrow, bytes, mask);
    Reg::Cast<float, half, kWidened>(to, narrow, mask);
  }
}

// The lanes of the mask, to the start of a block. Floats are rounded to the nearest. Integers are
// cut towards zero, and saturate.
template <class T>
__simd_callee__ inline void store_floats(__ubuf__ T* to, Vector& from, Mask& mask) {
  if constexpr (IsSameType<T, float>::value) {
    Reg::StoreAlign(to, from, mask);
  } else if constexpr (sizeof(T) == 4) {
    Reg::RegTensor<T> words;
    Reg::Cast<T, float, kCutToWord>(words, from, mask);
    Reg::StoreAlign(to, words, mask);
  } else if constexpr (sizeof(T) == 2) {
    Reg::RegTensor<T> narrow;
    Reg::Cast<T, float, kNarrowed>(narrow, from, mask);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(to, narrow, mask);
  } else {
    // Rounding to odd keeps a fraction from becoming the next whole number.
    Reg::RegTensor<half> narrow;
    Reg::RegTensor<T> bytes;
    Reg::Cast<half, float, kNarrowedToOdd>(narrow, from, mask);
    Reg::Cast<T, half, kCutToByte>(bytes, narrow, mask);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK4_B32>(to, bytes, mask);
  }
}

}  // namespace tiletune::asc

#endif
