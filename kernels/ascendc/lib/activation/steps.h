// What the activations are written in: steps on all elements of a pass, with a barrier after each.
// The mask holds the count, which spares each step from setting it.
#pragma once

#include "kernels/ascendc/lib/activation/space.h"
#include "kernels/ascendc/lib/copies.h"

namespace tiletune::ascendc::lib::activation {

using Op = emu::Opcode;

// Calls body(pass) under a mask of the pass's count. `bytes_each` may be 0.
template <class T, class Body>
void in_counted_passes(const LocalTensor<uint8_t>& temp, uint32_t count, uint32_t bytes_each,
                       int64_t most_bytes, Body body) {
  const auto counted_body = [&](const Pass& pass) {
    SetVectorMask<T, MaskMode::COUNTER>(0, pass.count);
    body(pass);
  };
  SetMaskCount();
  // A single slot need not end on a block.
  if (bytes_each == sizeof(T) && temp.GetSize() / sizeof(T) >= count) bytes_each = 0;
  in_passes<T>(temp, count, bytes_each, most_bytes, counted_body);
  SetMaskNorm();
  ResetMask();
}

template <class T, class Body>
void in_counted_passes(const LocalTensor<uint8_t>& temp, uint32_t count, const Copies& copies,
                       Body body) {
  in_counted_passes<T>(temp, count, copies.of(sizeof(T)) * sizeof(T),
                       copies.bytes_for(count, sizeof(T)), body);
}

template <class T>
void step(Op op, Local<T> to, Local<T> a, Local<T> b) {
  issue(op, counted<T>(0, false), to, a, b, 0, emu::caller());
  barrier();
}

template <class T>
void step(Op op, Local<T> to, Local<T> a, float scalar = 0) {
  issue(op, counted<T>(0, false), to, a, a, bits_of(static_cast<T>(scalar)), emu::caller());
  barrier();
}

// Ties go to even.
template <class To, class From>
void convert(Local<To> to, Local<From> from) {
  issue(Op::kCast, counted<To, From>(0, false), to, from, from, 0, emu::caller(),
        std::is_same_v<To, bfloat16_t> ? emu::Rounding::kRint : emu::Rounding::kNone);
  barrier();
}

// kRough trades all but 9 bits for time, as highPerformance asks.
enum class Division { kExact, kRough };

// It may destroy the divisor.
template <class T>
void divide(Local<T> to, Local<T> dividend, Local<T> divisor, Division division) {
  if (division == Division::kExact) return step(Op::kDiv, to, dividend, divisor);
  step(Op::kReciprocal, divisor, divisor);
  step(Op::kMul, to, dividend, divisor);
}

// y = x / (1 + exp(exponent)). It destroys the exponent, which may be y.
template <class T>
void damp(Local<T> y, Local<T> x, Local<T> exponent, Division division = Division::kExact) {
  step(Op::kExp, exponent, exponent);
  step(Op::kAdds, exponent, exponent, 1);
  divide(y, x, exponent, division);
}

// y = x * sigmoid(beta * x). `work` may be y.
template <class T>
void swish(Local<T> y, Local<T> x, Local<T> work, float beta,
           Division division = Division::kExact) {
  step(Op::kMuls, work, x, -beta);
  damp(y, x, work, division);
}

// to = factor * z, where sigmoid(z) is (1 + tanh(sqrt(2 / pi) * (x + 0.044715 x^3))) / 2.
template <class T>
void gelu_exponent(Local<T> to, Local<T> x, float factor) {
  constexpr float kLinear = 1.5957691216F, kCubic = 0.044715F * kLinear;
  step(Op::kMul, to, x, x);
  step(Op::kMuls, to, to, factor * kCubic);
  step(Op::kAdds, to, to, factor * kLinear);
  step(Op::kMul, to, to, x);
}

inline void activate_in_registers(Function function, Argument y, Argument x, uint32_t count,
                                  DType work_type, Argument first = {}, Argument second = {}) {
  FunctionCall call{function, {y, x, first, second}, count};
  call.work_type = work_type;
  in_registers(call);
}

// For a function that works in dst before it has read its source for the last time.
template <class T>
void require_apart(Local<T> dst, Local<T> src, uint32_t count) {
  const int64_t apart = dst.view().address - src.view().address;
  require((apart < 0 ? -apart : apart) >= int64_t{count} * int64_t{sizeof(T)},
          "dst may not overlap the source");
}

}  // namespace tiletune::ascendc::lib::activation
