// The calls of the library's norms. Each op's tensors and attributes are listed in norms.cpp.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

struct DeepNorm {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    if constexpr (sizeof(T) == 4) {
      if (c.reuses_source()) return c.is_set(1) ? with<true, true>(c) : with<true, false>(c);
    }
    c.is_set(1) ? with<false, true>(c) : with<false, false>(c);
  }

  template <bool kReuses, bool kBasicBlock, class T>
  __aicore__ static void with(const Call<T>& c) {
    auto tiling = c.template tiling<DeepNormTiling>();
    AscendC::DeepNorm<T, kReuses, kBasicBlock>(c.out(0), c.out(1), c.out(2), c.in(0), c.in(1),
                                               c.in(3), c.in(2), c.temp, T(c.attribute(2)),
                                               T(c.attribute(3)), tiling);
  }
};

struct Normalize {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    constexpr float kWideGamma = 2;
    c.attribute(1) == kWideGamma ? with<float>(c) : with<T>(c);
  }

  template <class U, class T>
  __aicore__ static void with(const Call<T>& c) {
    AscendC::Normalize<U, T>(c.out(0), c.template out<float>(1), c.template in<float>(1),
                             c.template in<float>(2), c.in(0), c.template in<U>(3),
                             c.template in<U>(4), c.temp, c.attribute(2),
                             NormalizePara{c.rows, c.columns, c.pitch});
  }
};

struct LayerNormRstd {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    auto tiling = c.template tiling<LayerNormSeparateTiling>();
    AscendC::LayerNorm<T, T>(c.out(0), c.template out<float>(1), c.template out<float>(2), c.in(0),
                             c.in(1), c.in(2), c.attribute(1), c.temp,
                             LayerNormPara{c.rows, c.columns, c.pitch}, tiling);
  }
};

struct LayerNormGrad {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    constexpr uint32_t kBlock = kBlockBytes / sizeof(T);
    if (c.columns != c.pitch) pad_with_means(c);
    auto tiling = c.template tiling<LayerNormGradTiling>();
    const uint32_t most = tiling.nohCalSize;
    if (asc::has_registers() || most >= c.rows || most % kBlock == 0) return from_row(c, 0, tiling);
    // Its rounds would start inside a block of means, so each is a call of its own.
    tiling.loopNum = 0;
    for (uint32_t row = 0; row < c.rows; row += most) {
      tiling.nohTailSize = smaller(most, c.rows - row);
      tiling.tailSize = tiling.nohTailSize * c.pitch;
      if (row > 0) move_to_front(c, row, tiling.nohTailSize);
      from_row(c, row, tiling);
    }
  }

  // The function sums x - mean over the padding too.
  template <class T>
  __aicore__ static void pad_with_means(const Call<T>& c) {
    constexpr uint32_t kBlock = kBlockBytes / sizeof(T);
    uint64_t lanes[2] = {(uint64_t{1} << kBlock) - (uint64_t{1} << c.columns % kBlock), 0};
    asc::order<HardEvent::MTE2_S>();
    for (uint32_t row = 0; row < c.rows; ++row)
      Duplicate(c.in(0)[(row + 1) * c.pitch - kBlock], c.in(2).GetValue(row), lanes, 1, 1, 8);
    PipeBarrier<PIPE_V>();
  }

  template <class T>
  __aicore__ static void move_to_front(const Call<T>& c, uint32_t first, uint32_t rows) {
    asc::order<HardEvent::V_S>();
    for (uint32_t moments = 2; moments <= 3; ++moments) {
      for (uint32_t i = 0; i < rows; ++i)
        c.in(moments).SetValue(i, c.in(moments).GetValue(first + i));
    }
    asc::order<HardEvent::S_V>();
  }

  template <class T>
  __aicore__ static void from_row(const Call<T>& c, uint32_t row, LayerNormGradTiling& tiling) {
    const uint32_t at = row * c.pitch;
    const LocalTensor<T> dx = c.out(0)[at], normalised = c.out(1)[at], x = c.in(0)[at],
                         dy = c.in(1)[at];
    const T eps = c.attribute(1);
    Bytes temp = c.temp;
    c.reuses_source() ? AscendC::LayerNormGrad<T, sizeof(T) == 4>(
                            dx, normalised, dy, x, c.in(3), c.in(2), c.in(4), temp, eps, tiling)
                      : AscendC::LayerNormGrad<T>(dx, normalised, dy, x, c.in(3), c.in(2), c.in(4),
                                                  temp, eps, tiling);
  }
};

struct LayerNormGradBeta {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    const auto tiling = c.template tiling<LayerNormGradBetaTiling>();
    c.reuses_source()
        ? AscendC::LayerNormGradBeta<T, sizeof(T) == 4>(c.out(0), c.out(1), c.in(0), c.in(1),
                                                        c.temp, tiling)
        : AscendC::LayerNormGradBeta<T>(c.out(0), c.out(1), c.in(0), c.in(1), c.temp, tiling);
  }
};

struct BatchNorm {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.is_set(1) ? with<true>(c) : with<false>(c);
  }

  template <bool kBasicBlock, class T>
  __aicore__ static void with(const Call<T>& c) {
    auto tiling = c.template tiling<BatchNormTiling>();
    AscendC::BatchNorm<T, false, kBasicBlock>(c.out(0), c.out(1), c.out(2), c.in(0), c.in(1),
                                              c.in(2), c.temp, T(c.attribute(2)), tiling);
  }
};

struct WelfordUpdate {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.reuses_source() ? with<sizeof(T) == 4>(c) : with<false>(c);
  }

  template <bool kReuses, class T>
  __aicore__ static void with(const Call<T>& c) {
    AscendC::WelfordUpdate<T, float, kReuses>(
        c.template out<float>(0), c.template out<float>(1), c.template in<float>(1),
        c.template in<float>(2), c.in(0), c.temp,
        WelfordUpdateParam{1, c.pitch, c.columns, 1 / c.attribute(1)});
  }
};

struct WelfordFinalize {
  __aicore__ static void run(const Call<float>& c) {
    const auto samples = static_cast<uint32_t>(static_cast<int32_t>(c.attribute(1)));
    const float share = 1 / static_cast<float>(static_cast<int32_t>(c.columns));
    WelfordFinalizePara para{samples, c.columns, samples, c.columns,
                             0,       0,         share,   share / c.attribute(1)};
    AscendC::WelfordFinalize(c.out(0), c.out(1), c.in(0), c.in(1), c.temp, para);
  }
};

}  // namespace tiletune::call
