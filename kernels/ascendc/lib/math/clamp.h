// AscendC::ClampMax and ClampMin. The vendor's query asks for a temp buffer, which they leave
// alone.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kClampMax{"ClampMax", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};
inline constexpr Interface kClampMin{"ClampMin", kHalfAndFloat, kHalfAndFloat, {}, kHalfAndFloat};

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T scalar, uint32_t count,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kClampMax, T>(site);
  Mins(dst, src, scalar, count);
}

template <class T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const T scalar, uint32_t count,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  ClampMax<T, isReuseSource>(dst, src, scalar, count, site);
}

template <class T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T scalar, uint32_t count,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  const auto call = lib::enter<lib::kClampMin, T>(site);
  Maxs(dst, src, scalar, count);
}

template <class T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const T scalar, uint32_t count,
              tiletune::emu::Site site = tiletune::emu::caller()) {
  ClampMin<T, isReuseSource>(dst, src, scalar, count, site);
}

}  // namespace AscendC
