#include "tests/bench/plain_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/plain_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tiletune::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void add(const float* a, const float* b, float* sum, std::size_t count) {
  const hn::ScalableTag<float> d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(hn::Add(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, sum + i);
  }
}

}  // namespace tiletune::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tiletune::bench {

HWY_EXPORT(add);
void plain_add(const float* a, const float* b, float* sum, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(add)(a, b, sum, count);
}

}  // namespace tiletune::bench
#endif
