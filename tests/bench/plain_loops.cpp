#include "tests/bench/plain_loops.h"

#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/plain_loops.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tiletune::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<float>;
using HalfTag = hn::Rebind<hwy::float16_t, Tag>;

HWY_INLINE hn::Vec<Tag> load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE hn::Vec<Tag> load(const hwy::float16_t* from) {
  return hn::PromoteTo(Tag(), hn::LoadU(HalfTag(), from));
}
HWY_INLINE void store(hn::Vec<Tag> v, float* to) { hn::StoreU(v, Tag(), to); }
HWY_INLINE void store(hn::Vec<Tag> v, hwy::float16_t* to) {
  hn::StoreU(hn::DemoteTo(HalfTag(), v), HalfTag(), to);
}

template <class T>
void run_as(PlainLoop loop, const PlainArrays& arrays) {
  using Other = std::conditional_t<sizeof(T) == 2, float, hwy::float16_t>;
  const auto* a = static_cast<const T*>(arrays.a);
  const auto* b = static_cast<const T*>(arrays.b);
  auto* out = static_cast<T*>(arrays.out);
  const std::size_t count = arrays.count;
  const std::size_t step = hn::Lanes(Tag());
  if (loop == PlainLoop::kAdd) {
    for (std::size_t i = 0; i < count; i += step) store(hn::Add(load(a + i), load(b + i)), out + i);
  } else if (loop == PlainLoop::kCast) {
    for (std::size_t i = 0; i < count; i += step)
      store(load(a + i), reinterpret_cast<Other*>(out) + i);
  } else if (loop == PlainLoop::kExp) {
    for (std::size_t i = 0; i < count; i += step) store(hn::Exp(Tag(), load(a + i)), out + i);
  } else {
    auto sum = hn::Zero(Tag());
    for (std::size_t i = 0; i < count; i += step) sum = hn::Add(sum, load(a + i));
    store(hn::SumOfLanes(Tag(), sum), out);
  }
}

void run(PlainLoop loop, bool of_halves, const PlainArrays& arrays) {
  (of_halves ? run_as<hwy::float16_t> : run_as<float>)(loop, arrays);
}

}  // namespace tiletune::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tiletune::bench {

HWY_EXPORT(run);
void run_plain(PlainLoop loop, bool of_halves, const PlainArrays& arrays) {
  HWY_DYNAMIC_DISPATCH(run)(loop, of_halves, arrays);
}

}  // namespace tiletune::bench
#endif
