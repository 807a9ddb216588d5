// The calls of the activations.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

struct Sigmoid {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Sigmoid(c.out(), c.in(0), c.temp, c.columns);
  }
};

struct Silu {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Silu(c.out(), c.in(0), c.columns);
  }
};

struct Swish {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Swish(c.out(), c.in(0), c.columns, static_cast<T>(c.attribute(1)));
  }
};

struct Gelu {
  enum Attribute : uint32_t { kForm = 1, kHighPrecision, kHighPerformance };

  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    constexpr bool kCanWiden = sizeof(T) == 2;
    if (c.is_set(kHighPerformance)) {
      c.is_set(kHighPrecision) ? in_mode<kCanWiden, true>(c) : in_mode<false, true>(c);
    } else {
      c.is_set(kHighPrecision) ? in_mode<kCanWiden, false>(c) : in_mode<false, false>(c);
    }
  }

  template <bool kPrecise, bool kFast, class T>
  __aicore__ static void in_mode(const Call<T>& c) {
    if (c.attribute(kForm) == 0) {
      AscendC::Gelu<T, kPrecise, kFast>(c.out(), c.in(0), c.temp, c.columns);
    } else if (c.attribute(kForm) == 1) {
      AscendC::FasterGelu<T, kPrecise, kFast>(c.out(), c.in(0), c.temp, c.columns);
    } else {
      AscendC::FasterGeluV2<T, kPrecise, kFast>(c.out(), c.in(0), c.temp, c.columns);
    }
  }
};

struct SwiGlu {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    LocalTensor<T> y = c.out();
    AscendC::SwiGLU(y, c.in(0), c.in(1), c.attribute(1), c.temp, c.columns);
  }
};

struct GeGlu {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::GeGLU(c.out(), c.in(0), c.in(1), c.temp, c.columns);
  }
};

struct ReGlu {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::ReGlu(c.out(), c.in(0), c.in(1), c.temp, c.columns);
  }
};

}  // namespace tiletune::call
