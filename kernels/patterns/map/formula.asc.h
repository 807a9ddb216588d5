// What the arithmetic of an element-wise op is written in. This is z = x * y + shift:
//
//   struct Formula : map::Elementwise<2> {
//     static constexpr uint32_t kAttributes = 1;
//     template <class T>
//     __aicore__ static void compute(map::Out<T> z, map::In<T> x, map::In<T> y, T shift) {
//       z = x * y;
//       z = z + shift;
//     }
//   };
//
// compute() takes the outputs, the inputs, the attributes and the temps, in that order. They have
// one working type, to and from which the pattern casts. Each assignment is one vector operation on
// a tile, behind the barrier that it needs, and it reads a broadcast input where that lies.
//
// For chips with vector registers, a formula of one output may say the same once more, on Vectors
// (kernels/ops/common/vectors.asc.h). It may destroy its inputs, and makes its own temps:
//
//   #ifdef TILETUNE_REGISTERS
//     struct InRegisters {
//       template <class V>
//       __simd_callee__ static void compute(V& z, V& x, V& y, float shift) {
//         z = x;
//         z *= y;
//         z += shift;
//       }
//     };
//   #endif
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"

namespace tiletune::map {

using namespace asc;

// A formula redeclares what differs.
template <uint32_t kInputCount, uint32_t kOutputCount = 1>
struct Elementwise {
  static constexpr uint32_t kInputs = kInputCount;
  static constexpr uint32_t kOutputs = kOutputCount;
  static constexpr uint32_t kAttributes = 0;
  static constexpr uint32_t kTemps = 0;
  // It is a single assignment, so f16 stays f16, and the result may overwrite an input.
  static constexpr bool kIsOneStep = false;
  // The last input may be a number instead, which compute() then gets as a T.
  static constexpr bool kTakesScalar = false;
  using InRegisters = void;
};

template <class Formula>
constexpr bool kFuses = !IsSameType<typename Formula::InRegisters, void>::value;

// The tile that is being computed.
struct Patch {
  uint32_t rows;
  uint32_t pitch;
  bool has_begun = false;

  __aicore__ int32_t lanes() const { return rows * pitch; }
  template <class T>
  __aicore__ bool is_filled_by(const Operand<T>& x) const {
    return x.along_row == 1 && x.between_rows == pitch / Operand<T>::kBlock;
  }
};

template <class T>
struct Lanes : Operand<T> {};

// The right side of an assignment: issue(to, patch).
template <class Issue>
struct Step {
  Issue issue;
};
// A deduction guide would be host code.
template <class Issue>
__aicore__ inline Step<Issue> step_of(Issue issue) {
  return {issue};
}

// An output or a temp, which can be read once it has been assigned.
template <class T>
struct Result : Lanes<T> {
  Patch& patch;

  template <class Issue>
  __aicore__ void operator=(const Step<Issue>& step) const {
    if (patch.has_begun) barrier();
    patch.has_begun = true;
    step.issue(this->data, patch);
  }
};

template <class T>
using In = const Lanes<T>&;
template <class T>
using Out = const Result<T>&;

// Any call of Ascend C with one source, as call(to, from, count).
template <class T, class Call>
__aicore__ inline auto lanewise(In<T> x, Call call) {
  return step_of([=](const LocalTensor<T>& to, const Patch& patch) __aicore__ {
    if (patch.is_filled_by(x)) return call(to, x.data, patch.lanes());
    combine<RowOp::kMax>(to, x, x, patch.rows, patch.pitch);  // spreads x, as v200 has no Copy
    barrier();
    call(to, to, patch.lanes());
  });
}

// `call` is the count form of kOp.
template <RowOp kOp, class T, class Call>
__aicore__ inline auto pairwise(In<T> x, In<T> y, Call call) {
  return step_of([=](const LocalTensor<T>& to, const Patch& patch) __aicore__ {
    if (patch.is_filled_by(x) && patch.is_filled_by(y))
      return call(to, x.data, y.data, patch.lanes());
    combine<kOp>(to, x, y, patch.rows, patch.pitch);
  });
}

template <class T>
__aicore__ inline auto operator+(In<T> x, In<T> y) {
  return pairwise<RowOp::kAdd>(x, y, [](auto... operands) __aicore__ { Add(operands...); });
}
template <class T>
__aicore__ inline auto operator*(In<T> x, In<T> y) {
  return pairwise<RowOp::kMul>(x, y, [](auto... operands) __aicore__ { Mul(operands...); });
}
template <class T>
__aicore__ inline auto operator-(In<T> x, In<T> y) {
  return pairwise<RowOp::kSub>(x, y, [](auto... operands) __aicore__ { Sub(operands...); });
}
template <class T>
__aicore__ inline auto operator/(In<T> x, In<T> y) {
  return pairwise<RowOp::kDiv>(x, y, [](auto... operands) __aicore__ { Div(operands...); });
}
template <class T>
__aicore__ inline auto operator+(In<T> x, T y) {
  return lanewise(x,
                  [y](auto to, auto from, int32_t count) __aicore__ { Adds(to, from, y, count); });
}
template <class T>
__aicore__ inline auto operator*(In<T> x, T y) {
  return lanewise(x,
                  [y](auto to, auto from, int32_t count) __aicore__ { Muls(to, from, y, count); });
}

}  // namespace tiletune::map
