// New calls on lanes, and the forms of old ones that say how exactly to compute.
#pragma once

#include "kernels/ascendc/detail/elementwise.h"
#include "kernels/ascendc/reg/algorithms.h"
#include "kernels/emulator/extended_isa.h"

#define TILETUNE_ALGORITHM_CONFIG(Name, NAME) \
  struct Name##Config {                       \
    Name##Algo algo = Name##Algo::INTRINSIC;  \
  };                                          \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG {}

namespace AscendC {

TILETUNE_ALGORITHM_CONFIG(Exp, EXP);
TILETUNE_ALGORITHM_CONFIG(Ln, LN);
TILETUNE_ALGORITHM_CONFIG(Reciprocal, RECIPROCAL);
TILETUNE_ALGORITHM_CONFIG(Sqrt, SQRT);
TILETUNE_ALGORITHM_CONFIG(Rsqrt, RSQRT);
TILETUNE_ALGORITHM_CONFIG(Div, DIV);

}  // namespace AscendC

namespace tiletune::ascendc {

inline constexpr Interface kInterleave{"Interleave, DeInterleave", {}, {}, {}, kAnyButDouble,
                                       "The count is even"};
inline constexpr Interface kMull{"Mull", {}, {}, {}, {DType::kI32, DType::kU32}};

template <class Dst, class Src>
emu::Elementwise lane_record(emu::Opcode opcode, const Sweep& sweep, Local<Dst> dst,
                             Local<Src> src0, Local<Src> src1, Site site) {
  refuse_unemulated<Dst, Src>(site);
  return {opcode,
          dtype_of<Dst>(),
          dtype_of<Src>(),
          sweep.operand(0, dst),
          sweep.operand(1, src0),
          sweep.operand(2, src1),
          sweep.mask,
          sweep.repeats,
          0,
          emu::Rounding::kNone,
          site};
}

// Results here are correctly rounded, so only the treatment of subnormals tells algorithms apart.
template <class Algo>
constexpr bool keeps_subnormals(Algo algo) {
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) {
    return algo == Algo::PRECISION_1ULP_FTZ_FALSE || algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  } else {
    return algo != Algo::INTRINSIC && algo != Algo::PRECISION_1ULP_FTZ_TRUE;
  }
}

template <class Algo>
void execute_with(Algo algo, emu::Elementwise record) {
  record.keeps_subnormals = keeps_subnormals(algo);
  core().execute(record);
}

template <class T>
void pair_up(emu::Pairing::Kind kind, Local<T> dst0, Local<T> dst1, Local<T> src0, Local<T> src1,
             int64_t count, Site site) {
  const Interface& call = kind == emu::Pairing::Kind::kWideProduct ? kMull : kInterleave;
  core().execute(emu::Pairing{kind, offered(call, dtype_of<T>(), site), dst0.view(), dst1.view(),
                              src0.view(), src1.view(), count, site});
}

}  // namespace tiletune::ascendc

#define TILETUNE_CONFIGURED_CALL(Name)                                                         \
  template <class T, const Name##Config& kConfig>                                              \
  void Name(Local<T> dst, Local<T> src, int32_t count, Site site = emu::caller()) {            \
    execute_with(kConfig.algo,                                                                 \
                 lane_record(emu::Opcode::k##Name, counted<T>(count), dst, src, src, site));   \
  }                                                                                            \
  template <class T, bool isSetMask, const Name##Config& kConfig>                              \
  void Name(Local<T> dst, Local<T> src, Mask mask, uint8_t repeats,                            \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                      \
    const Sweep sweep = repeated(mask.argument(isSetMask), repeats, params);                   \
    execute_with(kConfig.algo, lane_record(emu::Opcode::k##Name, sweep, dst, src, src, site)); \
  }

#define TILETUNE_COUNTED_CALL(Name, opcode)                                         \
  template <class Dst, class Src = Dst>                                             \
  void Name(Local<Dst> dst, Local<Src> src0, Local<Src> src1, uint32_t count,       \
            Site site = emu::caller()) {                                            \
    issue(emu::Opcode::opcode, counted<Dst, Src>(count), dst, src0, src1, 0, site); \
  }

#define TILETUNE_SHIFT_BY_LANE(Name)                                                              \
  template <class T, class Bits>                                                                  \
  void Name(Local<T> dst, Local<T> src, Local<Bits> bits, int32_t count,                          \
            Site site = emu::caller()) {                                                          \
    static_assert(sizeof(Bits) == sizeof(T) && std::is_signed_v<Bits>,                            \
                  "the bit counts are signed, and as wide as what they shift");                   \
    issue(emu::Opcode::k##Name##ByLane, counted<T>(count), dst, src, LocalTensor<T>(bits.view()), \
          0, site);                                                                               \
  }

namespace tiletune::ascendc::api {

TILETUNE_CONFIGURED_CALL(Exp)
TILETUNE_CONFIGURED_CALL(Ln)
TILETUNE_CONFIGURED_CALL(Reciprocal)
TILETUNE_CONFIGURED_CALL(Sqrt)
TILETUNE_CONFIGURED_CALL(Rsqrt)

template <class T, const DivConfig& kConfig>
void Div(Local<T> dst, Local<T> src0, Local<T> src1, int32_t count, Site site = emu::caller()) {
  execute_with(kConfig.algo,
               lane_record(emu::Opcode::kDiv, counted<T>(count), dst, src0, src1, site));
}

template <class T, bool isSetMask, const DivConfig& kConfig>
void Div(Local<T> dst, Local<T> src0, Local<T> src1, Mask mask, uint8_t repeats,
         const BinaryRepeatParams& params, Site site = emu::caller()) {
  const Sweep sweep = repeated(mask.argument(isSetMask), repeats, params);
  execute_with(kConfig.algo, lane_record(emu::Opcode::kDiv, sweep, dst, src0, src1, site));
}

TILETUNE_COUNTED_CALL(Prelu, kPrelu)
TILETUNE_COUNTED_CALL(AbsSub, kAbsSub)
TILETUNE_COUNTED_CALL(FusedAbsSub, kAbsSub)
TILETUNE_COUNTED_CALL(ExpSub, kExpSub)
TILETUNE_COUNTED_CALL(FusedExpSub, kExpSub)
TILETUNE_SHIFT_BY_LANE(ShiftLeft)
TILETUNE_SHIFT_BY_LANE(ShiftRight)

template <class T>
void Neg(Local<T> dst, Local<T> src, uint32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kNeg, counted<T>(count), dst, src, src, 0, site);
}

template <class T, RoundMode kMode>
void Truncate(Local<T> dst, Local<T> src, uint32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kTruncate, counted<T>(count), dst, src, src, 0, site,
        static_cast<emu::Rounding>(kMode));
}

// Of complex numbers.
template <class Dst, class Src, std::enable_if_t<!std::is_same_v<Dst, Src>, bool> = true>
void Abs(Local<Dst> dst, Local<Src> src, int32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kAbs, counted<Dst, Src>(count), dst, src, src, 0, site);
}

template <class T, bool isSetMask = true>
void Copy(Local<T> dst, Local<T> src, uint32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kCopy, counted<T>(count), dst, src, src, 0, site);
}

template <class T>
void Mull(Local<T> low, Local<T> high, Local<T> src0, Local<T> src1, uint32_t count,
          Site site = emu::caller()) {
  pair_up(emu::Pairing::Kind::kWideProduct, low, high, src0, src1, count, site);
}

template <class T>
void Interleave(Local<T> dst0, Local<T> dst1, Local<T> src0, Local<T> src1, int32_t count,
                Site site = emu::caller()) {
  pair_up(emu::Pairing::Kind::kInterleave, dst0, dst1, src0, src1, count, site);
}

template <class T>
void DeInterleave(Local<T> dst0, Local<T> dst1, Local<T> src0, Local<T> src1, int32_t count,
                  Site site = emu::caller()) {
  pair_up(emu::Pairing::Kind::kDeinterleave, dst0, dst1, src0, src1, count, site);
}

template <class T>
void DeInterleave(Local<T> dst0, Local<T> dst1, Local<T> src, int32_t srcCount,
                  Site site = emu::caller()) {
  if (srcCount % 2 != 0)
    core().refuse(emu::Refusal::kRange, "the count of DeInterleave must be even", site);
  pair_up<T>(emu::Pairing::Kind::kDeinterleave, dst0, dst1, src, {}, srcCount / 2, site);
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_ALGORITHM_CONFIG
#undef TILETUNE_CONFIGURED_CALL
#undef TILETUNE_COUNTED_CALL
#undef TILETUNE_SHIFT_BY_LANE
