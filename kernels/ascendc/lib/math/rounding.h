// AscendC::Floor, Ceil, Round, Trunc and Frac. With Features::all_casts each is one cast. Without
// it they go through an int32_t, and then put back what that cannot hold.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kFloor{"Floor",       kHalfAndFloat,
                                  kHalfAndFloat, kHalfAndFloat,
                                  kHalfAndFloat, "On v200, f32 in place only below 2^31 in size"};
inline constexpr Interface kCeil{"Ceil", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kRound{"Round", kHalfAndFloat, kHalfAndFloat,
                                  {},      kHalfAndFloat, "Ties go to the even number"};
inline constexpr Interface kRint{"Rint", {}, {}, {}, kHalfAndFloat};
inline constexpr Interface kTrunc{"Trunc", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kFrac{"Frac", kHalfAndFloat, kHalfAndFloat,
                                 {},     kHalfAndFloat, "f32 in place only on v350"};

namespace math {

// x less its whole number. An x that overflows the int32_t is too large to notice what it gets.
inline void excess(Register& to, Operand x, RoundMode mode) {
  to = whole(x, mode);
  to = x - to;
  confine(to, to, -1, 1);
}

// Needs no spare register, and another than x. Only a floor keeps the sign of every zero.
inline void round_down(Register& to, Operand x) {
  to = whole(x, RoundMode::CAST_FLOOR);
  if (chip().all_casts) return;
  to = x - to;
  to = magnitude(to);
  to = lesser(to, 1);
  to = x - to;
}

inline void round_floats(Work& w, RoundMode mode, bool has_spare) {
  if (chip().all_casts || (!has_spare && w.y.is(w.x))) {
    w.y = whole(w.x, mode);
  } else if (!has_spare) {
    round_down(w.y, w.x);
  } else {
    // The result is taken, negated, from a zero with the sign of x.
    Register t = w.spare(0);
    excess(t, w.x, mode);
    t -= w.x;
    w.y = w.x * 0x1p-149F;
    w.y *= 0x1p-149F;
    w.y -= t;
  }
}

// Every half fits an int32_t, so only the sign of a zero is lost, and the slot's top half has room
// for that.
inline void round_halves_by_integers(const Pass& pass, const LocalTensor<half>& dst,
                                     const LocalTensor<half>& src, RoundMode mode) {
  const auto count = static_cast<int32_t>(pass.count);
  Cast(pass.slot<int32_t>(0), src, mode, count);
  barrier();
  Cast(pass.slot(0), pass.slot<int32_t>(0), RoundMode::CAST_NONE, count);
  barrier();
  narrow(pass.slot<half>(0), pass.slot(0), count);
  barrier();
  Muls(pass.slot<half>(1), src, half(0.0F), count);
  barrier();
  Or(dst.ReinterpretCast<uint16_t>(), pass.slot<uint16_t>(0), pass.slot<uint16_t>(1), count);
  barrier();
}

inline void round_in_registers(Argument dst, Argument src, uint32_t count, RoundMode mode) {
  FunctionCall call{Function::kRound, {dst, src}, count};
  call.rounding = mode;
  in_registers(call);
}

template <const Interface& kFunction, class T>
void round_all(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& temp, uint32_t count, const Copies& copies,
               RoundMode mode, Site site) {
  const auto call = enter<kFunction, T>(site);
  if (uses_registers()) return round_in_registers(dst, src, count, mode);
  TempRule rule(copies, sizeof(T));
  if (sizeof(T) == 2) rule = rule.with_floats(1);
  in_passes<T>(temp, count, rule.used_each, rule.most_bytes(count), [&](const Pass& pass) {
    if constexpr (std::is_same_v<T, half>) {
      if (!chip().all_casts)
        return round_halves_by_integers(pass, dst[pass.first], src[pass.first], mode);
    }
    evaluate(pass, dst, src, [&](Work& w) { round_floats(w, mode, rule.used_each != 0); });
  });
}

inline void fractional_part(Work& w) {
  Register t = w.is_half ? w.spare(0) : w.y;
  if (chip().all_casts) {
    t = whole(w.x, RoundMode::CAST_TRUNC);
    w.y = w.x - t;
  } else {
    excess(t, w.x, RoundMode::CAST_TRUNC);
    t -= w.x;
    w.y = w.x + t;
  }
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::round_all<lib::kFloor>(dst, src, sharedTmpBuffer, count, kFloorCopies,
                                    RoundMode::CAST_FLOOR, site);
}
TILETUNE_FORM_WITHOUT_TEMP(Floor)

template <class T, bool isReuseSource = false>
void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::round_all<lib::kCeil>(dst, src, sharedTmpBuffer, count, kCeilCopies,
                                   RoundMode::CAST_CEIL, site);
}
TILETUNE_FORM_WITHOUT_TEMP(Ceil)

template <class T, bool isReuseSource = false>
void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::round_all<lib::kRound>(dst, src, sharedTmpBuffer, count,
                                    round_copies(chip().all_casts), RoundMode::CAST_RINT, site);
}
TILETUNE_FORM_WITHOUT_TEMP(Round)

struct RintConfig {
  bool isReuseSource;
};
inline constexpr RintConfig DEFAULT_RINT_CONFIG{false};

template <const RintConfig& config = DEFAULT_RINT_CONFIG, class T>
void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  const auto call = enter<kRint, T>(site);
  math::round_in_registers(dst, src, count, RoundMode::CAST_RINT);
}

template <const RintConfig& config = DEFAULT_RINT_CONFIG, class T>
void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  Rint(dst, src, count, site);
}

template <class T, bool isReuseSource = false>
void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  lib::math::round_all<lib::kTrunc>(dst, src, sharedTmpBuffer, count, kTruncCopies,
                                    RoundMode::CAST_TRUNC, site);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Trunc)

template <class T, bool isReuseSource = false>
void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kFrac, T>(site);
  if (sizeof(T) == 4) lib::math::require_apart(dst, src);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count, {kFracCopies, sizeof(T)},
                      lib::math::fractional_part);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Frac)

}  // namespace AscendC
