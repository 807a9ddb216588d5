// AscendC::SoftmaxGrad: (grad - the row's sum of grad * y) * y. Its front is that sum alone.
#pragma once

#include "kernels/ascendc/lib/softmax/round.h"

namespace tiletune::ascendc::lib::softmax {

inline constexpr Interface kSoftmaxGrad{"SoftmaxGrad", kHalfAndFloat, kHalfAndFloat,
                                        kHalfAndFloat, kHalfAndFloat, "No NZ on v300"};
inline constexpr Interface kSoftmaxGradFront{"SoftmaxGradFront", kHalfAndFloat, kHalfAndFloat,
                                             kHalfAndFloat,      kHalfAndFloat, "No NZ on v300"};

inline void gradient(Request request, bool is_front, const Tensor& dst, const Tensor& grad,
                     const Tensor& y) {
  if (uses_registers())
    return in_registers(request.call_of(
        Function::kSoftmaxGrad, {is_front ? Tensor() : dst, is_front ? dst : Tensor(), grad, y}));
  if (request.needs_tiling()) {
    SoftMaxGradTilingFunc(request.temp.GetSize(), {request.shape.srcM, request.shape.srcK},
                          request.tiling, ONE_BLK_SIZE / y.element_bytes, is_front,
                          request.form.is_basic_block);
  }
  Job job = request.job();
  job.gait = Gait::kByStrips;
  in_clean_rounds(job, {y.is_float() ? 1U : 3U, job.table_floats(1)}, [&](const Round& r) {
    const Plane terms = r.copy(0), grads = r.load(r.copy(1), grad), ys = r.load(r.copy(2), y);
    r.map(Op::kMul, terms, grads, ys);
    const Floats sums = is_front ? r.values_or(dst, r.table(0)) : r.table(0);
    r.reduce<Op::kAdd>(sums, terms);
    if (is_front) return r.store_values(dst, sums);
    r.apply<Op::kSub>(terms, grads, sums);
    r.map(Op::kMul, r.work_for(dst), terms, ys);
    r.store(dst, terms);
  });
}

}  // namespace tiletune::ascendc::lib::softmax

namespace AscendC {

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const LocalTensor<uint8_t>& sharedTmpBuffer, const SoftMaxTiling& tiling,
                 bool isFront = false, const SoftMaxShapeInfo& shape = {},
                 tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::softmax::kSoftmaxGrad, T>(site);
  lib::softmax::gradient({{false, isDataFormatNZ}, src, sharedTmpBuffer, tiling, shape}, isFront,
                         dst, grad, src);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                 const SoftMaxTiling& tiling, bool isFront = false,
                 const SoftMaxShapeInfo& shape = {},
                 tiletune::emu::Site site = tiletune::emu::caller()) {
  SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(
      dst, grad, src, tiletune::ascendc::lib::stack_buffer(), tiling, isFront, shape, site);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,
                      const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                      const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},
                      tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::softmax::kSoftmaxGradFront, T>(site);
  lib::softmax::gradient({{isBasicBlock, isDataFormatNZ}, src, sharedTmpBuffer, tiling, shape},
                         true, dst, grad, src);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,
                      const LocalTensor<T>& src, const SoftMaxTiling& tiling,
                      const SoftMaxShapeInfo& shape = {},
                      tiletune::emu::Site site = tiletune::emu::caller()) {
  SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(
      dst, grad, src, tiletune::ascendc::lib::stack_buffer(), tiling, shape, site);
}

}  // namespace AscendC
