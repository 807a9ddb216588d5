// Intrinsics that compare and select.
#pragma once

#include "kernels/ascendc/lib/intrinsics/pointers.h"

#define TILETUNE_STRIDES                                                             \
  uint8_t repeats, uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, \
      uint8_t src0Rep, uint8_t src1Rep
#define TILETUNE_SWEEP (Sweep{{}, repeats, {dstBlk, src0Blk, src1Blk}, {dstRep, src0Rep, src1Rep}})

#define TILETUNE_INTO_BITS(name, relation)                                               \
  template <class T>                                                                     \
  void name(void* dst, const T* src0, const T* src1, TILETUNE_STRIDES, TILETUNE_SITE) {  \
    using namespace tiletune::ascendc;                                                   \
    compare<T>(AscendC::CMPMODE::relation, TILETUNE_SWEEP, raw::at<uint8_t>(dst).view(), \
               raw::at<T>(src0), {raw::at<T>(src1)}, site);                              \
  }

#define TILETUNE_INTO_REGISTER(name, relation)                                   \
  template <class T>                                                             \
  void name(const T* src0, const T* src1, TILETUNE_STRIDES, TILETUNE_SITE) {     \
    using namespace tiletune::ascendc;                                           \
    compare<T>(AscendC::CMPMODE::relation, TILETUNE_SWEEP, {}, raw::at<T>(src0), \
               {raw::at<T>(src1)}, site);                                        \
  }

#define TILETUNE_AGAINST_SCALAR(name, relation)                                                  \
  template <class T>                                                                             \
  void name(void* dst, const T* src, tiletune::ascendc::raw::Same<T> scalar, uint8_t repeats,    \
            uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep, TILETUNE_SITE) { \
    using namespace tiletune::ascendc;                                                           \
    compare<T>(AscendC::CMPMODE::relation,                                                       \
               {{}, repeats, {dstBlk, srcBlk, 1}, {dstRep, srcRep, 8}},                          \
               raw::at<uint8_t>(dst).view(), raw::at<T>(src), {{}, bits_of(scalar)}, site);      \
  }

extern "C++" {

TILETUNE_INTO_BITS(vcmpv_lt, LT)
TILETUNE_INTO_BITS(vcmpv_gt, GT)
TILETUNE_INTO_BITS(vcmpv_eq, EQ)
TILETUNE_INTO_BITS(vcmpv_le, LE)
TILETUNE_INTO_BITS(vcmpv_ge, GE)
TILETUNE_INTO_BITS(vcmpv_ne, NE)

TILETUNE_INTO_REGISTER(vcmp_lt, LT)
TILETUNE_INTO_REGISTER(vcmp_gt, GT)
TILETUNE_INTO_REGISTER(vcmp_eq, EQ)
TILETUNE_INTO_REGISTER(vcmp_le, LE)
TILETUNE_INTO_REGISTER(vcmp_ge, GE)
TILETUNE_INTO_REGISTER(vcmp_ne, NE)

TILETUNE_AGAINST_SCALAR(vcmpvs_lt, LT)
TILETUNE_AGAINST_SCALAR(vcmpvs_gt, GT)
TILETUNE_AGAINST_SCALAR(vcmpvs_eq, EQ)
TILETUNE_AGAINST_SCALAR(vcmpvs_le, LE)
TILETUNE_AGAINST_SCALAR(vcmpvs_ge, GE)
TILETUNE_AGAINST_SCALAR(vcmpvs_ne, NE)

// The mode is a SELMODE. In mode 1 the second source holds the bits, and the register the scalar.
template <class T>
void vsel(T* dst, const T* src0, const void* src1, TILETUNE_STRIDES, uint8_t mode = 0,
          TILETUNE_SITE) {
  using namespace tiletune::ascendc;
  const auto second = raw::at<T>(src1);
  tiletune::ascendc::select<T>(static_cast<AscendC::SELMODE>(mode), TILETUNE_SWEEP, raw::at<T>(dst),
                               mode == 1 ? second.view() : tiletune::emu::UbView{},
                               raw::at<T>(src0), mode == 1 ? Second<T>{} : Second<T>{second}, site);
}

inline void set_cmpmask(const void* src, TILETUNE_SITE) {
  AscendC::SetCmpMask(tiletune::ascendc::raw::at<uint8_t>(src), site);
}
inline void get_cmpmask(void* dst, TILETUNE_SITE) {
  AscendC::GetCmpMask(tiletune::ascendc::raw::at<uint8_t>(dst), site);
}
}

#undef TILETUNE_STRIDES
#undef TILETUNE_SWEEP
#undef TILETUNE_INTO_BITS
#undef TILETUNE_INTO_REGISTER
#undef TILETUNE_AGAINST_SCALAR
