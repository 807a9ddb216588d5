// Lets a formula be written as arithmetic: `t = x * x; t += 1;`. Each assignment is one call of the
// basic interface on floats, after a barrier if it depends on a call that may still be running. On
// a chip with vector registers it is instead noted down, as one instruction of a loop.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib::math {

inline constexpr float kLargestFloat = 0x1.fffffep127F;
inline constexpr float kLn2 = 0.69314718F;
inline constexpr float kPi = 3.14159265F;

class Register;

// What stands to the right of an assignment.
struct Step {
  enum Kind {
    kAbs,
    kSqrt,
    kExp,
    kLn,
    kAdd,
    kSub,
    kMul,
    kDiv,
    kMin,
    kMax,
    kAnd,
    kOr,
    kRound,
    kFill,
    kAddProduct
  };

  Kind kind;
  const Register& first;
  const Register* second = nullptr;  // null: the scalar, if the call takes one
  float scalar = 0;
  RoundMode mode = RoundMode::CAST_NONE;
};

class Recorder {
 public:
  virtual void note(const Register& to, const Step& step) = 0;

 protected:
  ~Recorder() = default;
};

// The calls of one pass, which all work on the same number of lanes.
class Stream {
 public:
  explicit Stream(uint32_t lanes) : count(static_cast<int32_t>(lanes)) {}
  explicit Stream(Recorder& notes) : count(0), recorder(&notes) {}

  // Announces the next call.
  void will_write(const Floats& to, const Floats& from, const Floats& and_from) {
    const Footprint next{to.GetPhyAddr(), from.GetPhyAddr(), and_from.GetPhyAddr()};
    bool must_wait = running_ == kMostRunning;
    for (int i = 0; i < running_; ++i)
      must_wait = must_wait || next.touches(calls_[i].to) || calls_[i].touches(next.to);
    if (must_wait) finish();
    calls_[running_++] = next;
  }
  void finish() {
    if (running_ != 0) barrier();
    running_ = 0;
  }

  const int32_t count;
  Recorder* const recorder = nullptr;  // null: the calls are made

 private:
  static constexpr int kMostRunning = 4;
  struct Footprint {
    uint64_t to, from, and_from;
    [[nodiscard]] bool touches(uint64_t at) const {
      return at == to || at == from || at == and_from;
    }
  };

  Footprint calls_[kMostRunning]{};
  int running_ = 0;
};

// A tensor of floats in a stream. Two of them lie at the same address, or apart.
class Register {
 public:
  Register(Stream& stream, const Floats& values) : tensor(values), stream_(&stream) {}
  Register(const Register&) = default;
  Register& operator=(const Register&) = delete;

  Register& operator=(const Step& step) {
    if (is_noted(step)) return *this;
    const Floats& first = step.first.tensor;
    stream_->will_write(tensor, first, step.second != nullptr ? step.second->tensor : first);
    if (step.second != nullptr) {
      combine(step.kind, first, step.second->tensor);
    } else if (step.kind == Step::kRound) {
      round(first, step.mode);
    } else {
      transform(step.kind, first, step.scalar);
    }
    return *this;
  }

  void fill_bits(uint32_t bits) {
    if (is_noted({Step::kFill, *this, nullptr, __builtin_bit_cast(float, bits)})) return;
    stream_->will_write(tensor, tensor, tensor);
    Duplicate(tensor.ReinterpretCast<uint32_t>(), bits, stream_->count);
  }
  void fill(float value) { fill_bits(__builtin_bit_cast(uint32_t, value)); }
  void add_product(const Register& a, float factor) {
    if (is_noted({Step::kAddProduct, a, nullptr, factor})) return;
    stream_->will_write(tensor, a.tensor, a.tensor);
    api::Axpy(tensor, a.tensor, factor, stream_->count);
  }
  void add_product(const Register& a, const Register& b) {
    if (is_noted({Step::kAddProduct, a, &b})) return;
    stream_->will_write(tensor, a.tensor, b.tensor);
    MulAddDst(tensor, a.tensor, b.tensor, stream_->count);
  }

  [[nodiscard]] bool is(const Register& other) const {
    return tensor.GetPhyAddr() == other.tensor.GetPhyAddr();
  }

  Floats tensor;

 private:
  [[nodiscard]] bool is_noted(const Step& step) const {
    if (stream_->recorder != nullptr) stream_->recorder->note(*this, step);
    return stream_->recorder != nullptr;
  }

  void transform(Step::Kind kind, const Floats& from, float scalar) const {
    const int32_t count = stream_->count;
    if (kind == Step::kAbs) Abs(tensor, from, count);
    if (kind == Step::kSqrt) Sqrt(tensor, from, count);
    if (kind == Step::kExp) api::Exp(tensor, from, count);
    if (kind == Step::kLn) Ln(tensor, from, count);
    if (kind == Step::kAdd) Adds(tensor, from, scalar, count);
    if (kind == Step::kMul) Muls(tensor, from, scalar, count);
    if (kind == Step::kMin) Mins(tensor, from, scalar, count);
    if (kind == Step::kMax) Maxs(tensor, from, scalar, count);
  }

  void combine(Step::Kind kind, const Floats& a, const Floats& b) const {
    const int32_t count = stream_->count;
    const auto words = [](const Floats& floats) { return floats.ReinterpretCast<uint16_t>(); };
    if (kind == Step::kAdd) Add(tensor, a, b, count);
    if (kind == Step::kSub) Sub(tensor, a, b, count);
    if (kind == Step::kMul) Mul(tensor, a, b, count);
    if (kind == Step::kDiv) Div(tensor, a, b, count);
    if (kind == Step::kMin) Min(tensor, a, b, count);
    if (kind == Step::kMax) Max(tensor, a, b, count);
    if (kind == Step::kAnd) And(words(tensor), words(a), words(b), 2 * count);
    if (kind == Step::kOr) Or(words(tensor), words(a), words(b), 2 * count);
  }

  void round(const Floats& from, RoundMode mode) const {
    if (chip().all_casts) return Cast(tensor, from, mode, stream_->count);
    Cast(tensor.ReinterpretCast<int32_t>(), from, mode, stream_->count);
    barrier();
    Cast(tensor, tensor.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, stream_->count);
  }

  Stream* stream_;
};

using Operand = const Register&;

inline Step magnitude(Operand a) { return {Step::kAbs, a}; }
inline Step root(Operand a) { return {Step::kSqrt, a}; }
inline Step e_to_the(Operand a) { return {Step::kExp, a}; }
inline Step ln(Operand a) { return {Step::kLn, a}; }
// Without Features::all_casts it is two calls, through an int32_t, which has no -0, NaN or inf.
inline Step whole(Operand a, RoundMode mode) { return {Step::kRound, a, nullptr, 0, mode}; }

inline Step operator+(Operand a, Operand b) { return {Step::kAdd, a, &b}; }
inline Step operator-(Operand a, Operand b) { return {Step::kSub, a, &b}; }
inline Step operator*(Operand a, Operand b) { return {Step::kMul, a, &b}; }
inline Step operator/(Operand a, Operand b) { return {Step::kDiv, a, &b}; }
inline Step operator&(Operand a, Operand b) { return {Step::kAnd, a, &b}; }
inline Step operator|(Operand a, Operand b) { return {Step::kOr, a, &b}; }
inline Step operator+(Operand a, float b) { return {Step::kAdd, a, nullptr, b}; }
inline Step operator-(Operand a, float b) { return a + -b; }
inline Step operator*(Operand a, float b) { return {Step::kMul, a, nullptr, b}; }
inline Step operator-(Operand a) { return a * -1; }

// NaN wins in all four.
inline Step lesser(Operand a, Operand b) { return {Step::kMin, a, &b}; }
inline Step greater(Operand a, Operand b) { return {Step::kMax, a, &b}; }
inline Step lesser(Operand a, float b) { return {Step::kMin, a, nullptr, b}; }
inline Step greater(Operand a, float b) { return {Step::kMax, a, nullptr, b}; }

inline void operator+=(Register& a, Operand b) { a = a + b; }
inline void operator-=(Register& a, Operand b) { a = a - b; }
inline void operator*=(Register& a, Operand b) { a = a * b; }
inline void operator/=(Register& a, Operand b) { a = a / b; }
inline void operator+=(Register& a, float b) { a = a + b; }
inline void operator-=(Register& a, float b) { a = a - b; }
inline void operator*=(Register& a, float b) { a = a * b; }

inline void confine(Register& to, Operand from, float least, float most) {
  to = greater(from, least);
  to = lesser(to, most);
}

// To the nearest multiple of a power of two, for values under 2^22 times that. The sum has no bits
// left for anything finer.
inline void snap(Register& to, Operand from, float multiple) {
  to = from + 0x1.8p23F * multiple;
  to -= 0x1.8p23F * multiple;
}

// c[0] + c[1] z + c[2] z^2 and so on, into another register than z.
inline void polynomial(Register& to, Operand z, const float* c, int terms) {
  to = z * c[terms - 1];
  for (int i = terms - 2; i > 0; --i) {
    to += c[i];
    to *= z;
  }
  to += c[0];
}

template <int kTerms>
void polynomial(Register& to, Operand z, const float (&c)[kTerms]) {
  polynomial(to, z, c, kTerms);
}

}  // namespace tiletune::ascendc::lib::math
