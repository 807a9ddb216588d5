// What the lane_*.cpp files share. Highway reads it again for each instruction set, hence the
// guard.
#if defined(TILETUNE_LANE_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef TILETUNE_LANE_VECTORS
#undef TILETUNE_LANE_VECTORS
#else
#define TILETUNE_LANE_VECTORS
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "kernels/emulator/values/float_formats.h"
#include "kernels/emulator/values/lane_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace tiletune::emu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, kLaneGranule>;

// Highway's own half conversion truncates and mishandles inf and NaN where the host has none.
inline constexpr bool kHostConvertsHalf =
    (HWY_TARGET & (HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL | HWY_NEON)) != 0;

inline constexpr float kLargestHalf = 65504;

using Floats = hn::Vec<Tag<float>>;

HWY_INLINE Floats load_floats(const float* from) { return hn::LoadU(Tag<float>(), from); }

HWY_INLINE Floats load_floats(const std::uint16_t* halves) {
  const Tag<float> d;
  if constexpr (kHostConvertsHalf) {
    const hn::Rebind<hwy::float16_t, decltype(d)> d16;
    return hn::PromoteTo(d, hn::LoadU(d16, reinterpret_cast<const hwy::float16_t*>(halves)));
  } else {
    float lanes[kLaneGranule];
    std::transform(halves, halves + hn::Lanes(d), lanes, HalfFormat::decode);
    return hn::LoadU(d, lanes);
  }
}

template <class D>
HWY_INLINE hn::Vec<D> saturated(D d, hn::Vec<D> v, float largest) {
  return hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(v), v), hn::Set(d, -largest)),
                 hn::Set(d, largest));
}

}  // namespace tiletune::emu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
