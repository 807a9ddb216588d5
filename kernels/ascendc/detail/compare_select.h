#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

// A second operand: a tensor, or a scalar with an unset tensor.
template <class T>
struct Second {
  AscendC::LocalTensor<T> tensor;
  uint64_t scalar_bits = 0;
};

template <class T>
void compare(AscendC::CMPMODE mode, const Sweep& sweep, emu::UbView bits, Local<T> src0,
             Second<T> src1, Site site) {
  core().execute(emu::Comparison{static_cast<emu::Relation>(mode), dtype_of<T>(), bits,
                                 sweep.operand(1, src0), sweep.operand(2, src1.tensor),
                                 src1.scalar_bits, sweep.mask, sweep.repeats, site});
}

template <class T>
void select(AscendC::SELMODE mode, const Sweep& sweep, Local<T> dst, emu::UbView bits,
            Local<T> src0, Second<T> src1, Site site) {
  core().execute(emu::Selection{static_cast<emu::SelectMode>(mode), dtype_of<T>(),
                                sweep.mask.form == MaskForm::kCurrent, sweep.operand(0, dst), bits,
                                sweep.operand(1, src0), sweep.operand(2, src1.tensor),
                                src1.scalar_bits, sweep.mask, sweep.repeats, site});
}

}  // namespace tiletune::ascendc

// The left operand gives the count.
template <class T>
template <class S>
AscendC::LocalTensor<T>& AscendC::LocalTensor<T>::operator=(
    const tiletune::ascendc::PendingComparison<S>& right) {
  const LocalTensor<S> a(right.a);
  tiletune::ascendc::compare<S>(right.mode, tiletune::ascendc::counted<S>(a.GetSize()), view_, a,
                                {LocalTensor<S>(right.b)}, right.site);
  return *this;
}

namespace tiletune::ascendc::api {

template <class T, class D>
void Compare(Local<D> dst, Local<T> src0, Local<T> src1, CMPMODE mode, uint32_t count,
             Site site = emu::caller()) {
  compare<T>(mode, counted<T>(count), dst.view(), src0, {src1}, site);
}

template <class T, class D, bool isSetMask = true>
void Compare(Local<D> dst, Local<T> src0, Local<T> src1, CMPMODE mode, Mask mask, uint8_t repeats,
             const BinaryRepeatParams& params, Site site = emu::caller()) {
  compare<T>(mode, repeated(mask.argument(isSetMask), repeats, params), dst.view(), src0, {src1},
             site);
}

template <class T, bool isSetMask = true>
void Compare(Local<T> src0, Local<T> src1, CMPMODE mode, Mask mask,
             const BinaryRepeatParams& params, Site site = emu::caller()) {
  compare<T>(mode, repeated(mask.argument(isSetMask), 1, params), {}, src0, {src1}, site);
}

template <class T, class D>
void CompareScalar(Local<D> dst, Local<T> src, T scalar, CMPMODE mode, uint32_t count,
                   Site site = emu::caller()) {
  compare<T>(mode, counted<T>(count), dst.view(), src, {{}, bits_of(scalar)}, site);
}

template <class T, class D, bool isSetMask = true>
void CompareScalar(Local<D> dst, Local<T> src, T scalar, CMPMODE mode, Mask mask, uint8_t repeats,
                   const UnaryRepeatParams& params, Site site = emu::caller()) {
  compare<T>(mode, repeated(mask.argument(isSetMask), repeats, params), dst.view(), src,
             {{}, bits_of(scalar)}, site);
}

// The newer name of CompareScalar.
template <class T, class D>
void Compares(Local<D> dst, Local<T> src, T scalar, CMPMODE mode, uint32_t count,
              Site site = emu::caller()) {
  CompareScalar(dst, src, scalar, mode, count, site);
}

template <class T, class D, bool isSetMask = true>
void Compares(Local<D> dst, Local<T> src, T scalar, CMPMODE mode, Mask mask, uint8_t repeats,
              const UnaryRepeatParams& params, Site site = emu::caller()) {
  CompareScalar<T, D, isSetMask>(dst, src, scalar, mode, mask, repeats, params, site);
}

template <class T, class S>
void Select(Local<T> dst, Local<S> bits, Local<T> src0, Local<T> src1, SELMODE mode, uint32_t count,
            Site site = emu::caller()) {
  select<T>(mode, counted<T>(count), dst, bits.view(), src0, {src1}, site);
}

template <class T, class S>
void Select(Local<T> dst, Local<S> bits, Local<T> src0, T src1, SELMODE mode, uint32_t count,
            Site site = emu::caller()) {
  select<T>(mode, counted<T>(count), dst, bits.view(), src0, {{}, bits_of(src1)}, site);
}

// The long forms set the mask whatever isSetMask says.
template <class T, class S, bool isSetMask = true>
void Select(Local<T> dst, Local<S> bits, Local<T> src0, Local<T> src1, SELMODE mode, Mask mask,
            uint8_t repeats, const BinaryRepeatParams& params, Site site = emu::caller()) {
  select<T>(mode, repeated(mask.argument(), repeats, params), dst, bits.view(), src0, {src1}, site);
}

template <class T, class S, bool isSetMask = true>
void Select(Local<T> dst, Local<S> bits, Local<T> src0, T src1, SELMODE mode, Mask mask,
            uint8_t repeats, const BinaryRepeatParams& params, Site site = emu::caller()) {
  select<T>(mode, repeated(mask.argument(), repeats, params), dst, bits.view(), src0,
            {{}, bits_of(src1)}, site);
}

// The short forms take what is missing from the compare register.
template <class T, SELMODE kMode>
void Select(Local<T> dst, Local<T> src0, Local<T> src1, uint8_t repeats,
            const BinaryRepeatParams& params, Site site = emu::caller()) {
  select<T>(kMode, repeated({}, repeats, params), dst, {}, src0, {src1}, site);
}

template <class T, class S>
void Select(Local<T> dst, Local<S> bits, Local<T> src0, uint8_t repeats,
            const BinaryRepeatParams& params, Site site = emu::caller()) {
  select<T>(SELMODE::VSEL_TENSOR_SCALAR_MODE, repeated({}, repeats, params), dst, bits.view(), src0,
            {}, site);
}

template <class T>
void SetCmpMask(Local<T> src, Site site = emu::caller()) {
  core().move_compare_register(src.view(), emu::Access::kRead, site);
}

template <class T>
void GetCmpMask(Local<T> dst, Site site = emu::caller()) {
  core().move_compare_register(dst.view(), emu::Access::kWrite, site);
}

}  // namespace tiletune::ascendc::api
