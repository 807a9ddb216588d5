// The sums of lane_kernels.h, in the chip's order.
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/emulator/values/lane_sums.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "kernels/emulator/values/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace tiletune::emu::HWY_NAMESPACE {
namespace {

template <class D>
HWY_INLINE hn::Vec<D> rounded_to_half(D d, hn::Vec<D> v, bool saturate) {
  if (saturate) v = saturated(d, v, kLargestHalf);
  if constexpr (kHostConvertsHalf) {
    return hn::PromoteTo(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), v));
  } else {
    float lanes[kLaneGranule];
    hn::StoreU(v, d, lanes);
    for (std::size_t i = 0; i < hn::Lanes(d); ++i)
      lanes[i] = HalfFormat::decode(HalfFormat::encode(lanes[i]));
    return hn::LoadU(d, lanes);
  }
}

// One vector of sums, each of kWidth neighbours.
template <int kWidth, bool kOfHalves, class Stored>
HWY_INLINE Floats tree(const Stored* from, bool saturate) {
  const Tag<float> d;
  if constexpr (kWidth == 1) {
    return load_floats(from);
  } else {
    const Floats low = tree<kWidth / 2, kOfHalves>(from, saturate);
    const Floats high = tree<kWidth / 2, kOfHalves>(from + kWidth / 2 * hn::Lanes(d), saturate);
#if HWY_TARGET == HWY_SCALAR
    const Floats sums = hn::Add(low, high);
#else
    const Floats sums = hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
#endif
    return kOfHalves ? rounded_to_half(d, sums, saturate) : sums;
  }
}

template <bool kOfHalves, class Stored>
void sum_trees(TreeSum how, const Stored* from, float* to, std::size_t count) {
  const Tag<float> d;
  const int step = how.width >= 8 ? 8 : 2;
  count /= step;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(step == 8 ? tree<8, kOfHalves>(from + 8 * i, how.saturate)
                         : tree<2, kOfHalves>(from + 2 * i, how.saturate),
               d, to + i);
  }
  how.width /= step;
  if (how.width > 1) sum_trees<kOfHalves, float>(how, to, to, count);
}

void sum_tree(TreeSum how, DType stored, const void* from, float* to, std::size_t count) {
  if (stored == DType::kF16)
    return sum_trees<true>(how, static_cast<const std::uint16_t*>(from), to, count);
  (how.type == DType::kF16
       ? sum_trees<true, float>
       : sum_trees<false, float>)(how, static_cast<const float*>(from), to, count);
}

float sum_row(DType type, bool saturate, std::span<const float> values) {
  if (type == DType::kF32) return std::accumulate(values.begin() + 1, values.end(), values[0]);
  const hn::CappedTag<float, 1> one;
  auto sum = hn::Set(one, values[0]);
  for (const float value : values.subspan(1))
    sum = rounded_to_half(one, hn::Add(sum, hn::Set(one, value)), saturate);
  return hn::GetLane(sum);
}

}  // namespace
}  // namespace tiletune::emu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tiletune::emu {

HWY_EXPORT(sum_tree);
HWY_EXPORT(sum_row);

void sum_neighbours(TreeSum how, DType stored, const void* from, float* to, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(sum_tree)(how, stored, from, to, count);
}

float sum_in_order(DType type, bool saturate, std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(sum_row)(type, saturate, values);
}

}  // namespace tiletune::emu
#endif
