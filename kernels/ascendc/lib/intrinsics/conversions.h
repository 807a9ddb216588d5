// Intrinsics that convert: vconv_FROM2TO, with a last letter for the way of rounding.
#pragma once

#include "kernels/ascendc/lib/intrinsics/lanes.h"

#define TILETUNE_CONVERSION(name, Src, Dst, rounding)                                              \
  inline void name(Dst* dst, const Src* src, uint8_t repeats, uint16_t dstBlk, uint16_t srcBlk,    \
                   uint16_t dstRep, uint16_t srcRep, bool = false, bool = false, TILETUNE_SITE) {  \
    tiletune::ascendc::raw::lanewise(tiletune::emu::Opcode::kCast,                                 \
                                     {{}, repeats, {dstBlk, srcBlk, 1}, {dstRep, srcRep, 8}}, dst, \
                                     src, src, 0, site, tiletune::emu::Rounding::rounding);        \
  }

#define TILETUNE_ROUNDED(stem, Src, Dst)         \
  TILETUNE_CONVERSION(stem##a, Src, Dst, kRound) \
  TILETUNE_CONVERSION(stem##c, Src, Dst, kCeil)  \
  TILETUNE_CONVERSION(stem##f, Src, Dst, kFloor) \
  TILETUNE_CONVERSION(stem##r, Src, Dst, kRint)  \
  TILETUNE_CONVERSION(stem##z, Src, Dst, kTrunc)

extern "C++" {

TILETUNE_CONVERSION(vconv_bf162f32, bfloat16_t, float, kNone)
TILETUNE_CONVERSION(vconv_f162f32, half, float, kNone)
TILETUNE_CONVERSION(vconv_f162s8, half, int8_t, kNone)
TILETUNE_CONVERSION(vconv_f162u8, half, uint8_t, kNone)
TILETUNE_CONVERSION(vconv_f322f16, float, half, kNone)
TILETUNE_CONVERSION(vconv_f322f16o, float, half, kOdd)
TILETUNE_CONVERSION(vconv_s162f16, int16_t, half, kNone)
TILETUNE_CONVERSION(vconv_s162f32, int16_t, float, kNone)
TILETUNE_CONVERSION(vconv_s322f32, int32_t, float, kNone)
TILETUNE_CONVERSION(vconv_s322s16, int32_t, int16_t, kNone)
TILETUNE_CONVERSION(vconv_s322s64, int32_t, int64_t, kNone)
TILETUNE_CONVERSION(vconv_s642s32, int64_t, int32_t, kNone)
TILETUNE_CONVERSION(vconv_s82f16, int8_t, half, kNone)
TILETUNE_CONVERSION(vconv_u82f16, uint8_t, half, kNone)
TILETUNE_CONVERSION(vconv_deq, int32_t, half, kNone)

TILETUNE_ROUNDED(vconv_bf162s32, bfloat16_t, int32_t)
TILETUNE_ROUNDED(vconv_f162s16, half, int16_t)
TILETUNE_ROUNDED(vconv_f162s32, half, int32_t)
TILETUNE_ROUNDED(vconv_f162s8, half, int8_t)
TILETUNE_ROUNDED(vconv_f162u8, half, uint8_t)
TILETUNE_ROUNDED(vconv_f322bf16, float, bfloat16_t)
TILETUNE_ROUNDED(vconv_f322f16, float, half)
TILETUNE_ROUNDED(vconv_f322f32, float, float)
TILETUNE_ROUNDED(vconv_f322s16, float, int16_t)
TILETUNE_ROUNDED(vconv_f322s32, float, int32_t)
TILETUNE_ROUNDED(vconv_f322s64, float, int64_t)
TILETUNE_ROUNDED(vconv_s162f16, int16_t, half)
TILETUNE_ROUNDED(vconv_s322f32, int32_t, float)
TILETUNE_ROUNDED(vconv_s642f32, int64_t, float)
}

#undef TILETUNE_CONVERSION
#undef TILETUNE_ROUNDED
