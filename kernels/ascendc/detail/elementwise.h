// Calls that work lane by lane. Each has a count form and a repeat form.
#pragma once

#include "kernels/ascendc/detail/conversions.h"
#include "kernels/ascendc/lib/language/unemulated_types.h"

namespace tiletune::ascendc {

template <class Dst, class Src>
void issue(emu::Opcode opcode, const Sweep& sweep, Local<Dst> dst, Local<Src> src0, Local<Src> src1,
           uint64_t scalar_bits, Site site, emu::Rounding rounding = emu::Rounding::kNone) {
  if constexpr (kNameIfUnemulated<Dst> != nullptr || kNameIfUnemulated<Src> != nullptr) {
    if (opcode != emu::Opcode::kCopy && opcode != emu::Opcode::kDuplicate)
      refuse_unemulated<Dst, Src>(site);
  }
  if constexpr (kIsInt4<Dst> || kIsInt4<Src>) {
    if (opcode == emu::Opcode::kCast) return cast_int4(sweep, dst, src0, rounding, site);
  }
  core().execute(emu::Elementwise{opcode, dtype_of<Dst>(), dtype_of<Src>(), sweep.operand(0, dst),
                                  sweep.operand(1, src0), sweep.operand(2, src1), sweep.mask,
                                  sweep.repeats, scalar_bits, rounding, site});
}

// On older chips the count forms of And and Or take 32-bit types too, but count 16-bit lanes.
template <class T>
void issue_counted(emu::Opcode opcode, int32_t count, Local<T> dst, Local<T> src0, Local<T> src1,
                   Site site) {
  if (sizeof(T) == 4 && (opcode == emu::Opcode::kAnd || opcode == emu::Opcode::kOr) &&
      !chip().extended_calls) {
    using Bits = AscendC::LocalTensor<uint16_t>;
    issue(opcode, counted<T>(count), Bits(dst.view()), Bits(src0.view()), Bits(src1.view()), 0,
          site);
  } else {
    issue(opcode, counted<T>(count), dst, src0, src1, 0, site);
  }
}

// For the forms that also name the scalar's type, as in Adds<half, half>.
template <class T, class U>
using SameTypes = std::enable_if_t<std::is_same_v<T, U>, bool>;

}  // namespace tiletune::ascendc

template <class T>
AscendC::LocalTensor<T>& AscendC::LocalTensor<T>::operator=(const Pending& right) {
  tiletune::ascendc::issue_counted(right.opcode, GetSize(), *this, LocalTensor(right.a),
                                   LocalTensor(right.b), right.site);
  return *this;
}

#define TILETUNE_UNARY_CALL(Name)                                                              \
  template <class T>                                                                           \
  void Name(Local<T> dst, Local<T> src, int32_t count, Site site = emu::caller()) {            \
    issue(emu::Opcode::k##Name, counted<T>(count), dst, src, src, 0, site);                    \
  }                                                                                            \
  template <class T, bool isSetMask = true>                                                    \
  void Name(Local<T> dst, Local<T> src, Mask mask, uint8_t repeats,                            \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                      \
    issue(emu::Opcode::k##Name, repeated(mask.argument(isSetMask), repeats, params), dst, src, \
          src, 0, site);                                                                       \
  }

#define TILETUNE_BINARY_CALL(Name) TILETUNE_BINARY_CALL_OF(Name, emu::Opcode::k##Name)
#define TILETUNE_BINARY_CALL_OF(Name, opcode)                                                     \
  template <class T>                                                                              \
  void Name(Local<T> dst, Local<T> src0, Local<T> src1, int32_t count,                            \
            Site site = emu::caller()) {                                                          \
    issue_counted(opcode, count, dst, src0, src1, site);                                          \
  }                                                                                               \
  template <class T, bool isSetMask = true>                                                       \
  void Name(Local<T> dst, Local<T> src0, Local<T> src1, Mask mask, uint8_t repeats,               \
            const BinaryRepeatParams& params, Site site = emu::caller()) {                        \
    issue(opcode, repeated(mask.argument(isSetMask), repeats, params), dst, src0, src1, 0, site); \
  }

#define TILETUNE_SCALAR_CALL(Name)                                                             \
  template <class T, bool isSetMask = true>                                                    \
  void Name(Local<T> dst, Local<T> src, const T& scalar, int32_t count,                        \
            Site site = emu::caller()) {                                                       \
    issue(emu::Opcode::k##Name, counted<T>(count, isSetMask), dst, src, src, bits_of(scalar),  \
          site);                                                                               \
  }                                                                                            \
  template <class T, bool isSetMask = true>                                                    \
  void Name(Local<T> dst, Local<T> src, const T& scalar, Mask mask, uint8_t repeats,           \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                      \
    issue(emu::Opcode::k##Name, repeated(mask.argument(isSetMask), repeats, params), dst, src, \
          src, bits_of(scalar), site);                                                         \
  }                                                                                            \
  template <class T, class U, bool isSetMask = true, SameTypes<T, U> = true>                   \
  void Name(Local<T> dst, Local<T> src, const T& scalar, int32_t count,                        \
            Site site = emu::caller()) {                                                       \
    Name<T, isSetMask>(dst, src, scalar, count, site);                                         \
  }                                                                                            \
  template <class T, class U, bool isSetMask = true, SameTypes<T, U> = true>                   \
  void Name(Local<T> dst, Local<T> src, const T& scalar, Mask mask, uint8_t repeats,           \
            const UnaryRepeatParams& params, Site site = emu::caller()) {                      \
    Name<T, isSetMask>(dst, src, scalar, mask, repeats, params, site);                         \
  }

namespace tiletune::ascendc::api {

TILETUNE_UNARY_CALL(Exp)
TILETUNE_UNARY_CALL(Ln)
TILETUNE_UNARY_CALL(Abs)
TILETUNE_UNARY_CALL(Sqrt)
TILETUNE_UNARY_CALL(Rsqrt)
TILETUNE_UNARY_CALL(Reciprocal)
TILETUNE_UNARY_CALL(Relu)
TILETUNE_UNARY_CALL(Not)

TILETUNE_BINARY_CALL(Add)
TILETUNE_BINARY_CALL(Sub)
TILETUNE_BINARY_CALL(Mul)
TILETUNE_BINARY_CALL(Div)
TILETUNE_BINARY_CALL(Max)
TILETUNE_BINARY_CALL(Min)
TILETUNE_BINARY_CALL(And)
TILETUNE_BINARY_CALL(Or)
TILETUNE_BINARY_CALL(FusedMulAdd)
TILETUNE_BINARY_CALL(AddRelu)
TILETUNE_BINARY_CALL(SubRelu)
TILETUNE_BINARY_CALL(MulAddRelu)
TILETUNE_BINARY_CALL_OF(FusedMulAddRelu, emu::Opcode::kMulAddRelu)

TILETUNE_SCALAR_CALL(Adds)
TILETUNE_SCALAR_CALL(Muls)
TILETUNE_SCALAR_CALL(Maxs)
TILETUNE_SCALAR_CALL(Mins)
TILETUNE_SCALAR_CALL(ShiftLeft)
TILETUNE_SCALAR_CALL(ShiftRight)
TILETUNE_SCALAR_CALL(LeakyRelu)

template <class T, bool isSetMask = true>
void ShiftRight(Local<T> dst, Local<T> src, const T& bits, Mask mask, uint8_t repeats,
                const UnaryRepeatParams& params, bool roundEn, Site site = emu::caller()) {
  issue(emu::Opcode::kShiftRight, repeated(mask.argument(isSetMask), repeats, params), dst, src,
        src, bits_of(bits), site, roundEn ? emu::Rounding::kRound : emu::Rounding::kNone);
}

template <class T, class U, bool isSetMask = true, SameTypes<T, U> = true>
void ShiftRight(Local<T> dst, Local<T> src, const T& bits, Mask mask, uint8_t repeats,
                const UnaryRepeatParams& params, bool roundEn, Site site = emu::caller()) {
  ShiftRight<T, isSetMask>(dst, src, bits, mask, repeats, params, roundEn, site);
}

template <class T>
void Duplicate(Local<T> dst, const T& scalar, int32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kDuplicate, counted<T>(count), dst, dst, dst, bits_of(scalar), site);
}

template <class T, bool isSetMask = true>
void Duplicate(Local<T> dst, const T& scalar, Mask mask, uint8_t repeats, uint16_t dstBlkStride,
               uint8_t dstRepStride, Site site = emu::caller()) {
  const Sweep sweep{mask.argument(isSetMask), repeats, {dstBlkStride}, {dstRepStride}};
  issue(emu::Opcode::kDuplicate, sweep, dst, dst, dst, bits_of(scalar), site);
}

template <class T>
void CreateVecIndex(Local<T> dst, const T& first, uint32_t count, Site site = emu::caller()) {
  issue(emu::Opcode::kCreateVecIndex, counted<T>(count), dst, dst, dst, bits_of(first), site);
}

template <class T>
void CreateVecIndex(LocalTensor<T>& dst, const T& first, Mask mask, uint8_t repeats,
                    uint16_t dstBlkStride, uint8_t dstRepStride, Site site = emu::caller()) {
  const Sweep sweep{mask.argument(), repeats, {dstBlkStride}, {dstRepStride}};
  issue(emu::Opcode::kCreateVecIndex, sweep, dst, dst, dst, bits_of(first), site);
}

template <class Dst, class Src>
void Cast(Local<Dst> dst, Local<Src> src, RoundMode mode, uint32_t count,
          Site site = emu::caller()) {
  issue(emu::Opcode::kCast, counted<Dst, Src>(count), dst, src, src, 0, site,
        static_cast<emu::Rounding>(mode));
}

template <class Dst, class Src, bool isSetMask = true>
void Cast(Local<Dst> dst, Local<Src> src, RoundMode mode, Mask mask, uint8_t repeats,
          const UnaryRepeatParams& params, Site site = emu::caller()) {
  issue(emu::Opcode::kCast, repeated(mask.argument(isSetMask), repeats, params), dst, src, src, 0,
        site, static_cast<emu::Rounding>(mode));
}

inline void SetDeqScale(half scale) { core().set_dequant_scale(scale); }

template <class Dst, class Src>
void Axpy(Local<Dst> dst, Local<Src> src, const Src& scalar, int32_t count,
          Site site = emu::caller()) {
  issue(emu::Opcode::kAxpy, counted<Dst, Src>(count), dst, src, src, bits_of(scalar), site);
}

template <class Dst, class Src, bool isSetMask = true>
void Axpy(Local<Dst> dst, Local<Src> src, const Src& scalar, Mask mask, uint8_t repeats,
          const UnaryRepeatParams& params, Site site = emu::caller()) {
  issue(emu::Opcode::kAxpy, repeated(mask.argument(isSetMask), repeats, params), dst, src, src,
        bits_of(scalar), site);
}

template <class Dst, class Src>
void MulAddDst(Local<Dst> dst, Local<Src> src0, Local<Src> src1, int32_t count,
               Site site = emu::caller()) {
  issue(emu::Opcode::kMulAddDst, counted<Dst, Src>(count), dst, src0, src1, 0, site);
}

template <class Dst, class Src, bool isSetMask = true>
void MulAddDst(Local<Dst> dst, Local<Src> src0, Local<Src> src1, Mask mask, uint8_t repeats,
               const BinaryRepeatParams& params, Site site = emu::caller()) {
  issue(emu::Opcode::kMulAddDst, repeated(mask.argument(isSetMask), repeats, params), dst, src0,
        src1, 0, site);
}

template <class T, bool isSetMask = true>
void Copy(Local<T> dst, Local<T> src, Mask mask, uint8_t repeats, const CopyRepeatParams& params,
          Site site = emu::caller()) {
  const Sweep sweep{mask.argument(isSetMask),
                    repeats,
                    {params.dstStride, params.srcStride},
                    {params.dstRepeatSize, params.srcRepeatSize}};
  issue(emu::Opcode::kCopy, sweep, dst, src, src, 0, site);
}

}  // namespace tiletune::ascendc::api

#undef TILETUNE_UNARY_CALL
#undef TILETUNE_BINARY_CALL
#undef TILETUNE_BINARY_CALL_OF
#undef TILETUNE_SCALAR_CALL
