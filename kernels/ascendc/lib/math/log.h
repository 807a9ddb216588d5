// AscendC::Log, Log2 and Log10, from the instruction Ln.
#pragma once

#include "kernels/ascendc/lib/math/formula.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kLog{"Log", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kLog2{"Log2", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kLog10{"Log10", kHalfAndFloat, kHalfAndFloat,
                                  {},      kHalfAndFloat, "f16 is rounded twice"};

namespace math {

inline void binary_logarithm(Work& w) {
  w.y = ln(w.x);
  w.y *= 1.44269504F;
}

inline void decimal_logarithm(Work& w) {
  w.y = ln(w.x);
  w.y *= 0.43429448F;
}

}  // namespace math
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kLog, T>(site);
  if (lib::uses_registers()) return lib::in_registers({lib::Function::kLog, {dst, src}, count});
  Ln(dst, src, count);
}

template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src,
         tiletune::emu::Site site = tiletune::emu::caller()) {
  Log<T, isReuseSource>(dst, src, src.GetSize(), site);
}

template <class T, bool isReuseSource = false>
void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
          tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kLog2, T>(site);
  lib::math::evaluate(dst, src, sharedTmpBuffer, count, log2_rule(sizeof(T) == 2),
                      lib::math::binary_logarithm);
}
TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Log2)

template <class T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kLog10, T>(site);
  if (lib::uses_registers())
    return lib::math::evaluate(dst, src, {}, count, TempRule(0, 0), lib::math::decimal_logarithm);
  Ln(dst, src, count);
  lib::barrier();
  Muls(dst, dst, static_cast<T>(0.43429448F), count);
}

template <class T, bool isReuseSource = false>
void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  Log10<T, isReuseSource>(dst, src, src.GetSize(), site);
}

}  // namespace AscendC
