// Casts that are fused with arithmetic, and those of int4b_t.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace AscendC {

constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
    __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
    __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
    __builtin_memcpy(vdeqSignMode, signModes, sizeof vdeqSignMode);
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace tiletune::ascendc {

// The types are those of the sources.
inline constexpr Interface kCastToInt4{"Cast to int4b_t",
                                       {DType::kF16},
                                       {DType::kF16},
                                       {},
                                       {DType::kF16, DType::kI16},
                                       "The count is even. v200 has only CAST_NONE."};
inline constexpr Interface kCastFromInt4{"Cast from int4b_t",
                                         {},
                                         {DType::kF16},
                                         {},
                                         {DType::kF16, DType::kBf16, DType::kI16},
                                         "The type is that of dst. The count is even."};
inline constexpr Interface kCastDequant{"CastDequant",
                                        {DType::kI16},
                                        {DType::kI16, DType::kI32},
                                        {},
                                        {DType::kI16, DType::kI32},
                                        "Also CastDeq. From i16 to i8 or u8, from i32 to f16."};
inline constexpr Interface kAddDeqRelu{"AddDeqRelu", {DType::kI32}, {DType::kI32},
                                       {},           {DType::kI32}, "To f16."};
inline constexpr Interface kMulCast{"MulCast",
                                    {DType::kF16},
                                    {DType::kF16},
                                    {DType::kF16},
                                    {DType::kF16, DType::kI64},
                                    "From f16 to i8 or u8, from i64 to f32 or i32."};
inline constexpr TypeSet kReluCastTypes{DType::kF16, DType::kF32, DType::kI16};
inline constexpr Interface kAddReluCast{
    "AddReluCast",
    kReluCastTypes,
    kReluCastTypes,
    kHalfAndFloat,
    {DType::kF16, DType::kF32, DType::kI16, DType::kI64},
    "From f32 to f16, from i64 to f32 or i32, from the others to i8."};
inline constexpr Interface kSubReluCast{
    "SubReluCast",
    kReluCastTypes,
    kReluCastTypes,
    kHalfAndFloat,
    {DType::kF16, DType::kF32, DType::kI16, DType::kI64},
    "From f32 to f16, from i64 to f32 or i32, from the others to i8."};

using Converting = emu::Conversion::Kind;

template <class Dst, class Src>
emu::Conversion conversion(Converting kind, const Sweep& sweep, Local<Dst> dst, Local<Src> src0,
                           Local<Src> src1, Site site) {
  return {kind,
          dtype_of<Dst>(),
          dtype_of<Src>(),
          sweep.operand(0, dst),
          sweep.operand(1, src0),
          sweep.operand(2, src1),
          sweep.mask,
          sweep.repeats,
          emu::Rounding::kNone,
          false,
          site};
}

template <class Dst, class Src>
void cast_int4(const Sweep& sweep, Local<Dst> dst, Local<Src> src, emu::Rounding rounding,
               Site site) {
  constexpr bool kPacks = kIsInt4<Dst>;
  offered(kPacks ? kCastToInt4 : kCastFromInt4, kPacks ? dtype_of<Src>() : dtype_of<Dst>(), site);
  auto cast =
      conversion(kPacks ? Converting::kToInt4 : Converting::kFromInt4, sweep, dst, src, src, site);
  cast.rounding = rounding;
  core().execute(cast);
}

// A result has half the bits of its sources.
inline void narrow_by(const Interface& call, const emu::Conversion& cast) {
  offered(call, cast.src_type, cast.site);
  const bool is_wide = cast.src_type == DType::kF32 || cast.src_type == DType::kI32;
  const bool is_relu = cast.kind == Converting::kAddRelu || cast.kind == Converting::kSubRelu;
  const TypeSet results = cast.src_type == DType::kI64 ? TypeSet{DType::kF32, DType::kI32}
                          : is_wide                    ? TypeSet{DType::kF16}
                          : is_relu                    ? TypeSet{DType::kI8}
                                                       : TypeSet{DType::kI8, DType::kU8};
  if (!results.has(cast.dst_type)) core().refuse_type(call.name, results, cast.dst_type, cast.site);
  core().execute(cast);
}

template <class Dst, class Src>
void dequantise(const Sweep& sweep, Local<Dst> dst, Local<Src> src, bool by_lane, bool high_half,
                Site site) {
  if constexpr (std::is_same_v<Src, int32_t> && std::is_same_v<Dst, half>) {
    core().execute(emu::Elementwise{emu::Opcode::kCast, DType::kF16,
                                    offered(kCastDequant, DType::kI32, site), sweep.operand(0, dst),
                                    sweep.operand(1, src), sweep.operand(1, src), sweep.mask,
                                    sweep.repeats, 0, emu::Rounding::kRint, site});
  } else {
    auto cast = conversion(by_lane ? Converting::kDequantByLane : Converting::kDequant, sweep, dst,
                           src, src, site);
    cast.high_half = high_half;
    narrow_by(kCastDequant, cast);
  }
}

inline uint64_t quantiser_bits(float scale, int16_t offset, bool is_signed) {
  using emu::Quantiser;
  const uint64_t offset_bits = offset & ((1 << Quantiser::kOffsetBits) - 1);
  return bits_of(scale) | offset_bits << Quantiser::kOffsetBit |
         uint64_t{is_signed} << Quantiser::kSignedBit;
}

}  // namespace tiletune::ascendc

#define TILETUNE_FUSED_CAST(Name, kind, Count)                                                    \
  template <class Dst, class Src>                                                                 \
  void Name(Local<Dst> dst, Local<Src> src0, Local<Src> src1, Count count,                        \
            Site site = emu::caller()) {                                                          \
    narrow_by(k##Name, conversion(kind, counted<Dst, Src>(count), dst, src0, src1, site));        \
  }                                                                                               \
  template <class Dst, class Src, bool isSetMask = true>                                          \
  void Name(Local<Dst> dst, Local<Src> src0, Local<Src> src1, Mask mask, uint8_t repeats,         \
            const BinaryRepeatParams& params, Site site = emu::caller()) {                        \
    narrow_by(k##Name, conversion(kind, repeated(mask.argument(isSetMask), repeats, params), dst, \
                                  src0, src1, site));                                             \
  }

// Bytes fill half of each block of dst, so they are as far apart as their sources.
#define TILETUNE_DEQUANT_CALL(Name)                                                                \
  template <class Dst, class Src, bool isVecDeq = true, bool halfBlock = true>                     \
  void Name(Local<Dst> dst, Local<Src> src, uint32_t count, Site site = emu::caller()) {           \
    dequantise(counted<half, Src>(count), dst, src, isVecDeq, halfBlock, site);                    \
  }                                                                                                \
  template <class Dst, class Src, bool isSetMask = true, bool isVecDeq = true,                     \
            bool halfBlock = true>                                                                 \
  void Name(Local<Dst> dst, Local<Src> src, Mask mask, uint8_t repeats,                            \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                          \
    dequantise(repeated(mask.argument(isSetMask), repeats, params), dst, src, isVecDeq, halfBlock, \
               site);                                                                              \
  }

namespace tiletune::ascendc::api {

TILETUNE_FUSED_CAST(AddReluCast, Converting::kAddRelu, uint32_t)
TILETUNE_FUSED_CAST(SubReluCast, Converting::kSubRelu, uint32_t)
TILETUNE_FUSED_CAST(MulCast, Converting::kMul, uint32_t)
TILETUNE_FUSED_CAST(AddDeqRelu, Converting::kAddDeqRelu, int32_t)
TILETUNE_DEQUANT_CALL(CastDequant)
TILETUNE_DEQUANT_CALL(CastDeq)

template <bool isSetMask>
void AddDeqRelu(Local<half> dst, Local<int32_t> src0, Local<int32_t> src1, Mask mask,
                uint8_t repeats, const BinaryRepeatParams& params, Site site = emu::caller()) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, params, site);
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, Site site = emu::caller()) {
  offered(kCastDequant, DType::kI16, site);
  core().set_quantiser({quantiser_bits(scale, offset, signMode), {}}, site);
}

template <class T>
void SetDeqScale(Local<T> vdeq, const VdeqInfo& info, Site site = emu::caller()) {
  static_assert(std::is_same_v<T, uint64_t>, "the table of SetDeqScale holds uint64_t");
  offered(kCastDequant, DType::kI16, site);
  for (uint32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i)
    vdeq.SetValue(i, quantiser_bits(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]),
                  site);
  core().set_quantiser({0, vdeq.view()}, site);
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_FUSED_CAST
#undef TILETUNE_DEQUANT_CALL
