// The calls of the library's reductions.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

// What leaves the result of a row as it is. kCounted: zeros, which a mean divides by.
enum class Padding { kZero, kCounted, kOne, kLeast, kMost };

// Attribute 1 is the pattern. `Function::with` makes the call.
template <class Function>
struct ByPattern {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.is_set(1) ? along<T, Pattern::Reduce::RA>(c) : along<T, Pattern::Reduce::AR>(c);
  }

  template <class T, class Axes>
  __aicore__ static void reduce(const Call<T>& c, const uint32_t* shape) {
    if (c.reuses_source()) return Function::template with<T, Axes, true>(c, shape);
    Function::template with<T, Axes, false>(c, shape);
  }

  template <class T, class Axes>
  __aicore__ static void along(const Call<T>& c) {
    // In registers the functions know no padding, so it goes in, and must change nothing.
    const uint32_t shape[] = {c.rows, asc::has_registers() ? c.pitch : c.columns};
    const bool takes_padding = shape[1] != c.columns && !c.is_set(1);
    if (takes_padding) fill_padding(c);
    reduce<T, Axes>(c, shape);
    if constexpr (Function::kPadding == Padding::kCounted) {
      if (!takes_padding) return;
      PipeBarrier<PIPE_V>();
      Muls(c.out(), c.out(),
           static_cast<T>(static_cast<int32_t>(c.pitch)) /
               static_cast<T>(static_cast<int32_t>(c.columns)),
           c.rows);
    }
  }

  // It comes as zeros, which is all that rows of bytes can have.
  template <class T>
  __aicore__ static void fill_padding(const Call<T>& c) {
    constexpr Padding kPadding = Function::kPadding;
    if constexpr (sizeof(T) > 1 && kPadding != Padding::kZero && kPadding != Padding::kCounted) {
      constexpr uint32_t kBlock = kBlockBytes / sizeof(T);
      constexpr float kInfinity = __builtin_huge_valf();
      const T value = static_cast<T>(kPadding == Padding::kOne     ? 1
                                     : kPadding == Padding::kLeast ? -kInfinity
                                                                   : kInfinity);
      uint64_t lanes[2] = {(uint64_t{1} << kBlock) - (uint64_t{1} << c.columns % kBlock), 0};
      const uint32_t stride = c.pitch / kBlock,
                     most = stride <= MAX_REPEAT_TIMES ? MAX_REPEAT_TIMES : 1;
      for (uint32_t row = 0; row < c.rows; row += most)
        Duplicate(c.in(0)[(row + 1) * c.pitch - kBlock], value, lanes, smaller(most, c.rows - row),
                  1, most == 1 ? 0 : stride);
      PipeBarrier<PIPE_V>();
    }
  }
};

#define TILETUNE_BY_PATTERN(Name, padding)                                    \
  struct Name : ByPattern<Name> {                                             \
    static constexpr Padding kPadding = Padding::padding;                     \
    template <class T, class Axes, bool kReuses>                              \
    __aicore__ static void with(const Call<T>& c, const uint32_t* shape) {    \
      AscendC::Name<T, Axes, kReuses>(c.out(), c.in(0), c.temp, shape, true); \
    }                                                                         \
  }
TILETUNE_BY_PATTERN(ReduceSum, kZero);
TILETUNE_BY_PATTERN(ReduceMean, kCounted);
TILETUNE_BY_PATTERN(ReduceProd, kOne);
TILETUNE_BY_PATTERN(ReduceMax, kLeast);
TILETUNE_BY_PATTERN(ReduceMin, kMost);
TILETUNE_BY_PATTERN(ReduceAny, kZero);
TILETUNE_BY_PATTERN(ReduceAll, kOne);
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
