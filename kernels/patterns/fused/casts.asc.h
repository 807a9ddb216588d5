// Between the types of tensors and the floats that a fused kernel computes in.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"
#include "kernels/patterns/fused/traffic.asc.h"

namespace tiletune::fused {

// The types that are not those of their elements.
struct Truth {};  // a byte that is 0 or 1
struct Bit {};
struct Index {};

template <class T>
struct Stored {
  using Type = T;
};
template <>
struct Stored<Truth> {
  using Type = uint8_t;
};
template <>
struct Stored<Bit> : Stored<Truth> {};

template <class T, class U>
constexpr bool kIs = IsSameType<T, U>::value;

// Bytes have no cast but to and from f16, so they pass through `spare`.
template <class T>
__aicore__ inline void to_floats(const Floats& to, const Bytes& data, const Floats& spare,
                                 uint32_t count) {
  using Element = typename Stored<T>::Type;
  if constexpr (kIs<T, Bit>) {
    Duplicate(to, 1.0F, count);
    barrier();
    Select(to, data, to, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  } else if constexpr (kIs<T, float>) {
    Muls(to, data.ReinterpretCast<float>(), 1.0F, count);
  } else if constexpr (sizeof(Element) == 1) {
    Cast(spare.ReinterpretCast<half>(), data.ReinterpretCast<Element>(), RoundMode::CAST_NONE,
         count);
    barrier();
    widen(to, spare.ReinterpretCast<half>(), count);
  } else {
    Cast(to, data.ReinterpretCast<T>(),
         kIs<T, int64_t> ? RoundMode::CAST_RINT : RoundMode::CAST_NONE, count);
  }
}

// Integers are cut towards zero, and saturate.
template <class T>
__aicore__ inline void from_floats(const Bytes& data, Floats from, const Floats& spare,
                                   uint32_t count) {
  using Element = typename Stored<T>::Type;
  const LocalTensor<Element> to = data.ReinterpretCast<Element>();
  if constexpr (kIs<T, Bit>) {
    CompareScalar(to, from, 0.0F, CMPMODE::GT, AlignUp(count, kRepeatFloats));
  } else if constexpr (kIs<T, float>) {
    Muls(to, from, 1.0F, count);
  } else if constexpr (sizeof(Element) == 2) {
    narrow(to, from, count);
  } else if constexpr (sizeof(Element) > 2) {
    Cast(to, from, RoundMode::CAST_TRUNC, count);
  } else {
    // Rounding to odd keeps a fraction from becoming the next whole number.
    Cast(spare.ReinterpretCast<half>(), from, RoundMode::CAST_ODD, count);
    barrier();
    Cast(to, spare.ReinterpretCast<half>(), RoundMode::CAST_TRUNC, count);
  }
}

template <class T>
__aicore__ inline float first_as_float(const Traffic& traffic, uint32_t port) {
  const auto value = traffic.tensor<typename Stored<T>::Type>(port).GetValue(0);
  if constexpr (sizeof value == 2 && !kIs<T, half>) {
    return ToFloat(value);
  } else if constexpr (sizeof value == 1) {
    return static_cast<float>(static_cast<int32_t>(value));
  } else {
    return static_cast<float>(value);
  }
}

}  // namespace tiletune::fused
