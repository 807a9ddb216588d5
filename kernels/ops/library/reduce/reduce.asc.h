// The calls of the library's reductions.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

// Attribute 1 is the pattern. `Function::with` makes the call.
template <class Function>
struct ByPattern {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.is_set(1) ? along<T, Pattern::Reduce::RA>(c) : along<T, Pattern::Reduce::AR>(c);
  }

  template <class T, class Axes>
  __aicore__ static void along(const Call<T>& c) {
    const uint32_t shape[] = {c.rows, c.columns};
    if (c.reuses_source()) return Function::template with<T, Axes, true>(c, shape);
    Function::template with<T, Axes, false>(c, shape);
  }
};

#define TILETUNE_BY_PATTERN(Name)                                             \
  struct Name : ByPattern<Name> {                                             \
    template <class T, class Axes, bool kReuses>                              \
    __aicore__ static void with(const Call<T>& c, const uint32_t* shape) {    \
      AscendC::Name<T, Axes, kReuses>(c.out(), c.in(0), c.temp, shape, true); \
    }                                                                         \
  }
TILETUNE_BY_PATTERN(ReduceSum);
TILETUNE_BY_PATTERN(ReduceMean);
TILETUNE_BY_PATTERN(ReduceProd);
TILETUNE_BY_PATTERN(ReduceMax);
TILETUNE_BY_PATTERN(ReduceMin);
TILETUNE_BY_PATTERN(ReduceAny);
TILETUNE_BY_PATTERN(ReduceAll);
#undef TILETUNE_BY_PATTERN

struct Sum {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    AscendC::Sum(c.out(), c.in(0), c.temp, {c.rows, c.pitch, c.columns});
  }
};

struct ReduceXorSum {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    LocalTensor<T> y = c.out();
    Bytes temp = c.temp;
    c.reuses_source() ? AscendC::ReduceXorSum<T, true>(y, c.in(0), c.in(1), temp, c.columns)
                      : AscendC::ReduceXorSum<T, false>(y, c.in(0), c.in(1), temp, c.columns);
  }
};

// Attribute 1 is last_axis.
struct CumSum {
  static constexpr CumSumConfig kAlongRows{true, false, false};
  static constexpr CumSumConfig kDownColumns{false, false, false};

  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    LocalTensor<T> y = c.out();
    Bytes temp = c.temp;
    c.is_set(1) ? AscendC::CumSum<T, kAlongRows>(y, y, c.in(0), temp, {c.rows, c.pitch})
                : AscendC::CumSum<T, kDownColumns>(y, y, c.in(0), temp, {c.rows, c.pitch});
  }
};

}  // namespace tiletune::call
