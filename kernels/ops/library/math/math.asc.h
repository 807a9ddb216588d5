// The calls of the library's mathematical functions.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

#define TILETUNE_PLAIN_CALL(Name)                         \
  struct Name {                                           \
    template <class T>                                    \
    __aicore__ static void run(const Call<T>& c) {        \
      AscendC::Name(c.out(), c.in(0), c.temp, c.columns); \
    }                                                     \
  };

// These need less temp space if they may destroy an f32 source.
#define TILETUNE_REUSING_CALL(Name)                                                 \
  struct Name {                                                                     \
    template <class T>                                                              \
    __aicore__ static void run(const Call<T>& c) {                                  \
      Bytes temp = c.temp;                                                          \
      if (c.reuses_source())                                                        \
        return AscendC::Name<T, sizeof(T) == 4>(c.out(), c.in(0), temp, c.columns); \
      AscendC::Name(c.out(), c.in(0), temp, c.columns);                             \
    }                                                                               \
  };

TILETUNE_PLAIN_CALL(Acos)
TILETUNE_PLAIN_CALL(Acosh)
TILETUNE_PLAIN_CALL(Asin)
TILETUNE_PLAIN_CALL(Asinh)
TILETUNE_PLAIN_CALL(Atan)
TILETUNE_PLAIN_CALL(Atanh)
TILETUNE_PLAIN_CALL(Ceil)
TILETUNE_PLAIN_CALL(Cosh)
TILETUNE_PLAIN_CALL(Erf)
TILETUNE_PLAIN_CALL(Erfc)
TILETUNE_PLAIN_CALL(Floor)
TILETUNE_PLAIN_CALL(Frac)
TILETUNE_PLAIN_CALL(Log2)
TILETUNE_PLAIN_CALL(Round)
TILETUNE_PLAIN_CALL(Sign)
TILETUNE_PLAIN_CALL(Sinh)
TILETUNE_PLAIN_CALL(Tan)
TILETUNE_PLAIN_CALL(Tanh)
TILETUNE_PLAIN_CALL(Trunc)
TILETUNE_REUSING_CALL(Cos)
TILETUNE_REUSING_CALL(Digamma)
TILETUNE_REUSING_CALL(Lgamma)
TILETUNE_REUSING_CALL(Sin)

#undef TILETUNE_PLAIN_CALL
#undef TILETUNE_REUSING_CALL

struct Log {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Log(c.out(), c.in(0), c.columns);
  }
};

struct Log10 {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Log10(c.out(), c.in(0), c.columns);
  }
};

struct Fmod {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Fmod(c.out(), c.in(0), c.in(1), c.temp, c.columns);
  }
};

struct Xor {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Xor(c.out(), c.in(0), c.in(1), c.temp, c.columns);
  }
};

struct WideAxpy {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.start_with(0, 1);
    AscendC::Axpy(c.out(), c.in(0), static_cast<T>(c.attribute(1)), c.temp, c.columns);
  }
};

struct OneSidedClamp {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    const T bound = static_cast<T>(c.attribute(2));
    if (c.is_set(1)) return AscendC::ClampMin(c.out(), c.in(0), c.temp, bound, c.columns);
    AscendC::ClampMax(c.out(), c.in(0), c.temp, bound, c.columns);
  }
};

struct TaylorExp {
  // The levels that the vendor recommends.
  static constexpr uint8_t kLeastLevel = 10;
  static constexpr uint8_t kMostLevel = 15;

  template <class T, uint8_t kLevel = kLeastLevel>
  __aicore__ static void run(const Call<T>& c) {
    if constexpr (kLevel < kMostLevel) {
      if (c.attribute(1) > kLevel) return run<T, kLevel + 1>(c);
    }
    if (c.reuses_source())
      return AscendC::Exp<T, kLevel, true>(c.out(), c.in(0), c.temp, c.columns);
    AscendC::Exp<T, kLevel>(c.out(), c.in(0), c.temp, c.columns);
  }
};

}  // namespace tiletune::call
