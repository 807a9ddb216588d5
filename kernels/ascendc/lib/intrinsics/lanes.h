// Intrinsics that work lane by lane.
#pragma once

#include "kernels/ascendc/lib/intrinsics/pointers.h"

namespace tiletune::ascendc::raw {

template <class Dst, class Src>
void lanewise(emu::Opcode opcode, const Sweep& sweep, Dst* dst, const Src* src0, const Src* src1,
              uint64_t scalar_bits, Site site, emu::Rounding rounding = emu::Rounding::kNone) {
  issue<Dst, Src>(opcode, sweep, at<Dst>(dst), at<Src>(src0), at<Src>(src1), scalar_bits, site,
                  rounding);
}

}  // namespace tiletune::ascendc::raw

// The two flags at the end are stride modes, which the chip ignores.
#define TILETUNE_ONE_SOURCE(name, opcode)                                                          \
  template <class T>                                                                               \
  void name(T* dst, const T* src, uint8_t repeats, uint16_t dstBlk, uint16_t srcBlk,               \
            uint16_t dstRep, uint16_t srcRep, bool = false, bool = false, TILETUNE_SITE) {         \
    tiletune::ascendc::raw::lanewise(tiletune::emu::Opcode::opcode,                                \
                                     {{}, repeats, {dstBlk, srcBlk, 1}, {dstRep, srcRep, 8}}, dst, \
                                     src, src, 0, site);                                           \
  }

#define TILETUNE_TWO_SOURCES(name, opcode)                                                         \
  template <class Dst, class Src>                                                                  \
  void name(Dst* dst, const Src* src0, const Src* src1, uint8_t repeats, uint8_t dstBlk,           \
            uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep, uint8_t src1Rep,    \
            bool = false, bool = false, TILETUNE_SITE) {                                           \
    tiletune::ascendc::raw::lanewise(                                                              \
        tiletune::emu::Opcode::opcode,                                                             \
        {{}, repeats, {dstBlk, src0Blk, src1Blk}, {dstRep, src0Rep, src1Rep}}, dst, src0, src1, 0, \
        site);                                                                                     \
  }

#define TILETUNE_WITH_SCALAR(name, opcode)                                                         \
  template <class Dst, class Src>                                                                  \
  void name(Dst* dst, const Src* src, tiletune::ascendc::raw::Same<Src> scalar, uint8_t repeats,   \
            uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep, bool = false,      \
            bool = false, TILETUNE_SITE) {                                                         \
    tiletune::ascendc::raw::lanewise(tiletune::emu::Opcode::opcode,                                \
                                     {{}, repeats, {dstBlk, srcBlk, 1}, {dstRep, srcRep, 8}}, dst, \
                                     src, src, tiletune::ascendc::bits_of(scalar), site);          \
  }

extern "C++" {

TILETUNE_ONE_SOURCE(vexp, kExp)
TILETUNE_ONE_SOURCE(vln, kLn)
TILETUNE_ONE_SOURCE(vabs, kAbs)
TILETUNE_ONE_SOURCE(vsqrt, kSqrt)
TILETUNE_ONE_SOURCE(vrsqrt, kRsqrt)
TILETUNE_ONE_SOURCE(vrec, kReciprocal)
TILETUNE_ONE_SOURCE(vrelu, kRelu)
TILETUNE_ONE_SOURCE(vnot, kNot)
TILETUNE_ONE_SOURCE(vcopy, kCopy)

TILETUNE_TWO_SOURCES(vadd, kAdd)
TILETUNE_TWO_SOURCES(vsub, kSub)
TILETUNE_TWO_SOURCES(vmul, kMul)
TILETUNE_TWO_SOURCES(vdiv, kDiv)
TILETUNE_TWO_SOURCES(vmax, kMax)
TILETUNE_TWO_SOURCES(vmin, kMin)
TILETUNE_TWO_SOURCES(vand, kAnd)
TILETUNE_TWO_SOURCES(vor, kOr)
TILETUNE_TWO_SOURCES(vaddrelu, kAddRelu)
TILETUNE_TWO_SOURCES(vsubrelu, kSubRelu)
TILETUNE_TWO_SOURCES(vmadd, kFusedMulAdd)
TILETUNE_TWO_SOURCES(vmaddrelu, kMulAddRelu)
TILETUNE_TWO_SOURCES(vmla, kMulAddDst)

TILETUNE_WITH_SCALAR(vadds, kAdds)
TILETUNE_WITH_SCALAR(vmuls, kMuls)
TILETUNE_WITH_SCALAR(vmaxs, kMaxs)
TILETUNE_WITH_SCALAR(vmins, kMins)
TILETUNE_WITH_SCALAR(vlrelu, kLeakyRelu)
TILETUNE_WITH_SCALAR(vaxpy, kAxpy)
TILETUNE_WITH_SCALAR(vshl, kShiftLeft)

template <class T>
void vshr(T* dst, const T* src, int32_t bits, uint8_t repeats, uint16_t dstBlk, uint16_t srcBlk,
          uint16_t dstRep, uint16_t srcRep, bool rounds, TILETUNE_SITE) {
  using namespace tiletune;
  ascendc::raw::lanewise(emu::Opcode::kShiftRight,
                         {{}, repeats, {dstBlk, srcBlk, 1}, {dstRep, srcRep, 8}}, dst, src, src,
                         ascendc::bits_of(static_cast<T>(bits)), site,
                         rounds ? emu::Rounding::kRound : emu::Rounding::kNone);
}

template <class T>
void vector_dup(T* dst, tiletune::ascendc::raw::Same<T> scalar, uint8_t repeats, uint16_t dstBlk,
                uint16_t /*srcBlk*/, uint16_t dstRep, uint16_t /*srcRep*/, TILETUNE_SITE) {
  using namespace tiletune;
  ascendc::raw::lanewise(emu::Opcode::kDuplicate, {{}, repeats, {dstBlk}, {dstRep}}, dst, dst, dst,
                         ascendc::bits_of(scalar), site);
}

template <class T>
void vbrcb(T* dst, const T* src, uint16_t dstBlk, uint16_t dstRep, uint8_t repeats, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  Brcb(at<T>(dst), at<T>(src), repeats, {dstBlk, dstRep}, site);
}

template <class T>
void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dstRep, uint8_t repeats,
             TILETUNE_SITE) {
  using namespace tiletune::ascendc;
  core().execute(tiletune::emu::Gathering{dtype_of<T>(),
                                          {raw::at<T>(dst).view(), 1, dstRep},
                                          core().view_at(base),
                                          raw::at<uint32_t>(offsets).view(),
                                          0,
                                          {},
                                          repeats,
                                          site});
}

template <class T>
void vtranspose(T* dst, const T* src, TILETUNE_SITE) {
  using namespace tiletune::ascendc::raw;
  Transpose(at<T>(dst), at<T>(src), site);
}
}

#undef TILETUNE_ONE_SOURCE
#undef TILETUNE_TWO_SOURCES
#undef TILETUNE_WITH_SCALAR
