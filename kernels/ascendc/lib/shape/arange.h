// AscendC::Arange, which used to be ArithProgression.
#pragma once

#include "kernels/ascendc/lib/tiles.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kArange{
    "Arange",
    {DType::kF16, DType::kF32, DType::kI16, DType::kI32},
    {DType::kF16, DType::kF32, DType::kI16, DType::kI32},
    {},
    {DType::kF16, DType::kF32, DType::kI16, DType::kI32, DType::kI64},
    "Also ArithProgression"};

namespace tiles {

// Integers wrap.
template <class T>
T term(T first, T step, uint32_t index) {
  using Wide = std::conditional_t<std::is_integral_v<T>, uint32_t, float>;
  if (index == 0) return first;
  return static_cast<T>(static_cast<Wide>(first) + static_cast<Wide>(step) * index);
}

// Makes terms [known, count) from the first ones, so that errors do not add up. Only a distance
// that is too large for f16 is covered from the terms just before.
template <class T>
void extend_progression(const LocalTensor<T>& terms, T step, uint32_t known, uint32_t count) {
  for (uint32_t at = known; at < count; at += known) {
    const bool too_far = __builtin_isinf(static_cast<float>(term(T(0), step, at)));
    const uint32_t back = too_far ? known : at;
    Adds(terms[at], terms[at - back], term(T(0), step, back), uint64_t{least(known, count - at)}, 1,
         UnaryRepeatParams());
    barrier();
  }
}

}  // namespace tiles
}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class T>
void Arange(const LocalTensor<T>& dst, const T firstValue, const T diffValue, const int32_t count,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  using namespace tiletune::ascendc::lib::tiles;
  const auto call = enter<kArange, T>(site);
  require(count >= 0, "the count must not be negative");
  auto size = static_cast<uint32_t>(count);
  if (uses_registers())
    return in_registers({Function::kArange, {dst, firstValue, diffValue}, size});
  for (uint32_t at = 0; at < least(size, kBlockOf<T>); ++at)
    dst.SetValue(at, term(firstValue, diffValue, at));
  order<HardEvent::S_V>();
  if (size <= kBlockOf<T>) return;
  // As the vendor's does, it goes on to the end of the block, and kernels store whole blocks.
  if (padded(size, kBlockOf<T>) <= dst.GetSize()) size = padded(size, kBlockOf<T>);
  extend_progression(dst, diffValue, kBlockOf<T>, least(size, kRepeatOf<T>));
  extend_progression(dst, diffValue, kRepeatOf<T>, size);
  ResetMask();
}

template <class T>
void ArithProgression(const LocalTensor<T>& dstLocal, const T firstValue, const T diffValue,
                      const int32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  Arange(dstLocal, firstValue, diffValue, count, site);
}

}  // namespace AscendC
