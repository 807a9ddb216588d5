// AscendC::Fmod: the remainder of a / b, with the sign of a.
//
// a - trunc(a / b) * b is quick, but is off by a whole b where the quotient rounds up, and by more
// where it is large. So floats take that way only if a pass has no such element, and long division
// otherwise. That is the one case in which the data changes the time.
#pragma once

#include "kernels/ascendc/lib/math/rounding.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kFmod{
    "Fmod", kHalfAndFloat, kHalfAndFloat,
    {},     kHalfAndFloat, "f32 to within the last place of src0, and in place only on v350"};

namespace math {

// Destroys both registers. NaN counts.
inline bool has_nonzero(Stream& stream, Operand sizes, Operand spare) {
  stream.finish();
  ReduceSum(spare.tensor, sizes.tensor, spare.tensor, stream.count);
  order<HardEvent::V_S>();
  const bool found = spare.tensor.GetValue(0) != 0;
  order<HardEvent::S_V>();
  return found;
}

// Takes the quotient's leading 12 bits off the remainder, exactly. Returns whether it had any.
inline bool take_leading_quotient(Stream& stream, Register& remainder, Register& divisor,
                                  Register& quotient, Register& t) {
  t = remainder / divisor;
  round_down(quotient, t);
  t.fill_bits(0xfffff000);
  quotient = quotient & t;
  quotient = -quotient;
  divisor = lesser(divisor, kLargestFloat);
  t = t & divisor;
  divisor -= t;
  remainder.add_product(quotient, t);
  remainder.add_product(quotient, divisor);
  // As an integer, NaN is 0, and so does not keep the division going.
  stream.finish();
  Cast(t.tensor.ReinterpretCast<int32_t>(), quotient.tensor, RoundMode::CAST_RINT, stream.count);
  barrier();
  Cast(t.tensor, t.tensor.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, stream.count);
  barrier();
  t = magnitude(t);
  return has_nonzero(stream, t, quotient);
}

inline void long_division(const Pass& pass, const Floats& dst, const Floats& src0,
                          const Floats& src1) {
  Stream stream(pass.count);
  const Register a(stream, src0[pass.first]), b(stream, src1[pass.first]);
  Register remainder(stream, dst[pass.first]), divisor(stream, pass.slot(0)),
      quotient(stream, pass.slot(1)), t(stream, pass.slot(2));
  remainder = magnitude(a);
  // By 2^200 b and 2^100 b first, so that no quotient overflows.
  for (int scalings = 2; scalings >= 0; --scalings) {
    do {
      divisor = magnitude(b);
      for (int i = 0; i < scalings; ++i) divisor *= 0x1p100F;
    } while (take_leading_quotient(stream, remainder, divisor, quotient, t));
  }
  t.fill_bits(0x80000000);
  t = t & a;
  remainder = remainder | t;
  stream.finish();
}

inline void remainder_of(const Pass& pass, const Floats& dst, const Floats& src0,
                         const Floats& src1) {
  Stream stream(pass.count);
  const Register a(stream, src0), b(stream, src1);
  Register y(stream, dst), t(stream, pass.slot(0));
  // In doubt is a quotient of 0, over 2^10, or within a few last places of a whole number.
  y = a / b;
  y = magnitude(y);
  t = whole(y, RoundMode::CAST_FLOOR);
  t = y - t;
  t = lesser(t, 0x1p-12F);
  y.add_product(t, -0x1p22F);
  y += 0x1p-126F;
  y = greater(y, 0);
  if (has_nonzero(stream, y, t)) {
    constexpr uint32_t kBytesEach = 3 * sizeof(float);
    constexpr uint32_t kLeastBytes = 256;
    const uint32_t bytes = pass.room * sizeof(float);
    return in_passes<float>(pass.temp, pass.count, kBytesEach,
                            bytes < kLeastBytes ? kLeastBytes : bytes,
                            [&](const Pass& part) { long_division(part, dst, src0, src1); });
  }
  y = a / b;
  y = whole(y, RoundMode::CAST_TRUNC);
  y *= b;
  y = a - y;
  stream.finish();
}

// A half times 12 bits is exact in a float, and three such steps span every quotient of halves.
inline void remainder_of(const Pass& pass, const LocalTensor<half>& dst,
                         const LocalTensor<half>& src0, const LocalTensor<half>& src1) {
  Stream stream(pass.count);
  Register remainder(stream, pass.slot(0)), divisor(stream, pass.slot(1)),
      zero(stream, pass.slot(2)), t(stream, pass.slot(3));
  widen(remainder.tensor, src0, pass.count);
  widen(divisor.tensor, src1, pass.count);
  barrier();
  // It has the sign of a, and is NaN wherever the result is.
  zero = remainder * 0;
  confine(divisor, divisor, -0x1p17F, 0x1p17F);
  t = divisor / divisor;  // NOLINT(misc-redundant-expression): NaN for 0
  zero *= t;
  for (const float scale : {0x1p24F, 0x1p-12F, 0x1p-12F}) {
    divisor *= scale;
    t = remainder / divisor;
    t = whole(t, RoundMode::CAST_TRUNC);
    t *= divisor;
    remainder -= t;
  }
  remainder *= -1;
  remainder += 0;
  remainder = zero - remainder;
  stream.finish();
  narrow(dst, remainder.tensor, pass.count);
  barrier();
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kFmod, T>(site);
  if (lib::uses_registers())
    return lib::in_registers({lib::Function::kFmod, {dst, src0, src1, 0U}, count});
  if (sizeof(T) == 4) {
    lib::math::require_apart(dst, src0);
    lib::math::require_apart(dst, src1);
  }
  if constexpr (std::is_same_v<T, half> || std::is_same_v<T, float>) {
    lib::in_passes<T>(sharedTmpBuffer, count, kFmodCopies, false, [&](const lib::Pass& pass) {
      lib::math::remainder_of(pass, dst[pass.first], src0[pass.first], src1[pass.first]);
    });
  }
}
TILETUNE_FORMS_OF_TWO_SOURCES(Fmod)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG{};

template <class T, bool isReuseSource, const FmodConfig& config>
void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  constexpr bool kIsExact = config.algo == FmodAlgo::ITERATION_COMPENSATION;
  static_assert(!kIsExact || (sizeof(T) == 4 && config.iterationNum >= 1 &&
                              config.iterationNum <= FMOD_ITERATION_NUM_MAX),
                "ITERATION_COMPENSATION takes f32, and 1 to 11 iterations");
  tiletune::ascendc::offered(math::kChosenAlgorithm, site);
  const auto call = enter<kFmod, T>(site);
  in_registers({Function::kFmod, {dst, src0, src1, kIsExact ? config.iterationNum : 0U}, count});
}

template <class T, bool isReuseSource, const FmodConfig& config>
void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  Fmod<T, isReuseSource, config>(dst, src0, src1, count, site);
}

template <class T, bool isReuseSource, const FmodConfig& config>
void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          const LocalTensor<uint8_t>& /*sharedTmpBuffer*/ = {},
          tiletune::emu::Site site = tiletune::emu::caller()) {
  Fmod<T, isReuseSource, config>(dst, src0, src1, src0.GetSize(), site);
}

}  // namespace AscendC
