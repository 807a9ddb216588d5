// AscendC::Gelu, which is the tanh form, and two cheaper curves like it. They work in the type of
// their tensors, unless highPrecision widens f16.
#pragma once

#include "kernels/ascendc/lib/activation/steps.h"

namespace tiletune::ascendc::lib::activation {

inline constexpr Interface kGelu{"Gelu", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "The tanh form"};
inline constexpr Interface kFasterGelu{
    "FasterGelu", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kFasterGeluV2{
    "FasterGeluV2", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

inline constexpr float kFasterSlope = 1.702F;

// Each curve takes kSlots of the temp buffer, and y may be x.

// x * sigmoid(z), as x * p / (p + q) with p / q = exp(z) and neither above 1.
struct GeluCurve {
  static constexpr Function kInRegisters = Function::kGelu;
  static constexpr uint32_t kSlots = 2;

  template <class T>
  static void run(Local<T> y, Local<T> x, const Pass& pass, Division division) {
    const LocalTensor<T> p = pass.slot<T>(0), q = pass.slot<T>(1);
    gelu_exponent(p, x, 1);
    step(Op::kMuls, q, p, -1);
    for (const LocalTensor<T>& power : {p, q}) {
      step(Op::kMins, power, power, 0);
      step(Op::kExp, power, power);
    }
    step(Op::kAdd, q, q, p);
    divide(p, p, q, division);
    step(Op::kMul, y, x, p);
  }
};

struct FasterGeluCurve {
  static constexpr Function kInRegisters = Function::kSwish;
  static constexpr uint32_t kSlots = 1;

  template <class T>
  static void run(Local<T> y, Local<T> x, const Pass& pass, Division division) {
    swish(y, x, pass.slot<T>(0), kFasterSlope, division);
  }
};

// x * (1 + erf(x / sqrt 2)) / 2, with two arcs of parabolas for erf.
struct FasterGeluV2Curve {
  static constexpr Function kInRegisters = Function::kParabolicGelu;
  static constexpr uint32_t kSlots = 3;

  template <class T>
  static void run(Local<T> y, Local<T> x, const Pass& pass, Division division) {
    constexpr float kFlatFrom = 1.769F;
    const LocalTensor<T> arc = pass.slot<T>(0), size = pass.slot<T>(1), sign = pass.slot<T>(2);
    // So that 0 has a sign, the vendor's formula takes that of x + 1e-12, which only f32 can do.
    constexpr bool kShifts = sizeof(T) == 4;
    if (kShifts) step(Op::kAdds, sign, x, 1e-12F);
    step(Op::kAbs, size, kShifts ? sign : x);
    step(Op::kMuls, arc, size, 0.7071F);
    step(Op::kMins, arc, arc, kFlatFrom);
    step(Op::kAdds, arc, arc, -kFlatFrom);
    step(Op::kMul, arc, arc, arc);
    step(Op::kMuls, arc, arc, -0.1444F);
    step(Op::kAdds, arc, arc, 0.5F);
    // In f16 a least size stands in, whose reciprocal does not overflow.
    if (!kShifts) step(Op::kMaxs, size, size, division == Division::kRough ? 0x1p-15F : 0x1p-24F);
    divide(sign, kShifts ? sign : x, size, division);
    step(Op::kMul, arc, arc, sign);
    step(Op::kAdds, arc, arc, 0.5F);
    step(Op::kMul, y, x, arc);
  }
};

template <class Curve, bool kWidens, class T>
void follow(Local<T> dst, Local<T> src, Local<uint8_t> temp, uint32_t count, Division division) {
  // There, highPerformance changes nothing.
  if (uses_registers())
    return activate_in_registers(
        Curve::kInRegisters, dst, src, count, kWidens ? DType::kF32 : dtype_of<T>(),
        Curve::kInRegisters == Function::kSwish ? kFasterSlope : Argument());
  constexpr uint32_t kBytes =
      kWidens ? (Curve::kSlots + 1) * sizeof(float) : Curve::kSlots * sizeof(T);
  in_counted_passes<T>(temp, count, kBytes, gelu_bytes(count), [&](const Pass& pass) {
    if constexpr (kWidens) {
      const Floats wide = pass.slot(Curve::kSlots);
      convert(wide, src[pass.first]);
      Curve::run(wide, wide, pass, division);
      convert(dst[pass.first], wide);
    } else {
      Curve::run(dst[pass.first], src[pass.first], pass, division);
    }
  });
}

}  // namespace tiletune::ascendc::lib::activation

#define TILETUNE_GELU_FORMS(Name)                                                                 \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,                          \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    namespace activation = tiletune::ascendc::lib::activation;                                    \
    using Division = activation::Division;                                                        \
    const auto call = tiletune::ascendc::lib::enter<activation::k##Name, T>(site);                \
    activation::follow<activation::Name##Curve, highPrecision && sizeof(T) == 2>(                 \
        dst, src, sharedTmpBuffer, count, highPerformance ? Division::kRough : Division::kExact); \
  }                                                                                               \
  template <class T, bool highPrecision = false, bool highPerformance = false>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,                 \
            tiletune::emu::Site site = tiletune::emu::caller()) {                                 \
    Name<T, highPrecision, highPerformance>(dst, src, tiletune::ascendc::lib::stack_buffer(),     \
                                            count, site);                                         \
  }

namespace AscendC {

TILETUNE_GELU_FORMS(Gelu)
TILETUNE_GELU_FORMS(FasterGelu)
TILETUNE_GELU_FORMS(FasterGeluV2)

}  // namespace AscendC

#undef TILETUNE_GELU_FORMS
