// The calls of SoftMax's kin.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

__aicore__ inline SoftMaxShapeInfo softmax_shape(const Operands& c) {
  return {c.rows, c.pitch, c.rows, c.columns};
}

// With no earlier parts, their factor is 0. The library leaves it unwritten.
template <class T>
__aicore__ void clear_factors(const LocalTensor<T>& exp_max) {
  Duplicate(exp_max, static_cast<T>(0), exp_max.GetSize());
}

struct LogSoftmax {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::LogSoftMax(c.out(0), c.out(1), c.out(2), c.in(0), c.temp,
                        c.template tiling<LogSoftMaxTiling>(), softmax_shape(c));
  }
};

struct SoftmaxGradient {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::SoftmaxGrad(c.out(), c.in(0), c.in(1), c.temp, c.template tiling<SoftMaxTiling>(),
                         c.is_set(1), softmax_shape(c));
  }
};

struct FlashV1 {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    if (!c.is_set(1)) clear_factors(c.out(3));
    AscendC::SoftmaxFlash<T>(c.out(0), c.out(1), c.out(2), c.in(0), c.out(3), c.in(1), c.in(2),
                             c.temp, c.template tiling<SoftMaxTiling>(), c.is_set(1),
                             softmax_shape(c));
  }
};

inline constexpr SoftmaxConfig kPackedValues{true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

struct FlashV2 {
  enum Attribute : uint32_t { kNarrowValues = 1, kUpdate, kBasicBlock, kPacked };

  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    if (!c.is_set(kUpdate)) clear_factors(c.out(3));
    c.is_set(kNarrowValues) ? with_values<T>(c) : with_values<float>(c);
  }

  template <class Value, class T>
  __aicore__ static void with_values(const Call<T>& c) {
    if (c.is_set(kUpdate)) {
      c.is_set(kBasicBlock) ? in_mode<Value, true, true>(c) : in_mode<Value, true, false>(c);
    } else {
      c.is_set(kBasicBlock) ? in_mode<Value, false, true>(c) : in_mode<Value, false, false>(c);
    }
  }

  template <class Value, bool kUpdates, bool kIsBlock, class T>
  __aicore__ static void in_mode(const Call<T>& c) {
    c.is_set(kPacked) ? configured<Value, kUpdates, kIsBlock, kPackedValues>(c)
                      : configured<Value, kUpdates, kIsBlock, SOFTMAX_DEFAULT_CFG>(c);
  }

  template <class Value, bool kUpdates, bool kIsBlock, const SoftmaxConfig& kConfig, class T>
  __aicore__ static void configured(const Call<T>& c) {
    if constexpr (__NPU_ARCH__ == 3002 && !kUpdates && sizeof(Value) != sizeof(T)) {
      Trap();  // the 310B's library lacks this form
    } else {
      AscendC::SoftmaxFlashV2<T, kUpdates, false, kIsBlock, false, kConfig>(
          c.out(0), c.template out<Value>(1), c.template out<Value>(2), c.in(0), c.out(3),
          c.template in<Value>(1), c.template in<Value>(2), c.temp,
          c.template tiling<SoftMaxTiling>(), softmax_shape(c));
    }
  }
};

struct FlashV3 {
  enum Attribute : uint32_t { kUpdate = 1, kAlpha, kPart };

  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    if (!c.is_set(kUpdate)) clear_factors(c.out(3));
    c.is_set(kUpdate) ? in_mode<true>(c) : in_mode<false>(c);
  }

  template <bool kUpdates, class T>
  __aicore__ static void in_mode(const Call<T>& c) {
    const auto part = static_cast<uint32_t>(static_cast<int32_t>(c.attribute(kPart)));
    const SoftMaxParams params{c.rows, c.pitch, c.rows, c.columns, part, 8, c.attribute(kAlpha)};
    AscendC::SoftmaxFlashV3<T, float, kUpdates>(
        c.out(0), c.template out<float>(4), c.template out<float>(1), c.template out<float>(2),
        c.in(0), c.out(3), c.template in<float>(3), c.template in<float>(1),
        c.template in<float>(2), c.temp, c.template tiling<SoftMaxTiling>(), params);
  }
};

}  // namespace tiletune::call
