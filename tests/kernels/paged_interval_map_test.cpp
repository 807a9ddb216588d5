#include "kernels/emulator/memory/paged_interval_map.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace tiletune::emu {
namespace {

RC_GTEST_PROP(PagedIntervals, HoldWhatOneMapHolds, ()) {
  // Around the edges of pages.
  const auto any_address = [] {
    return *rc::gen::element<std::int64_t>(1, 2, 3, 4, 9) * 65536 +
           *rc::gen::element(-40, -1, 0, 1, 32);
  };
  const auto any_range = [&] {
    const std::int64_t a = any_address();
    const std::int64_t b = any_address();
    return Range{std::min(a, b), std::max(a, b) + 1};
  };
  const auto weight = [](const auto& map, Range range) {
    std::int64_t sum = 0;
    map.for_each_in(range, [&](Range part, std::int64_t value) { sum += part.size() * value; });
    return sum;
  };
  IntervalMap<std::int64_t> plain;
  PagedIntervalMap<std::int64_t> paged;
  for (std::int64_t value = 1; value <= 12; ++value) {
    const Range range = any_range();
    plain.assign(range, value);
    paged.assign(range, value);
    const auto is_stale = [=](std::int64_t held) { return held % 3 == 0 && held < value; };
    plain.erase_if(is_stale);
    paged.erase_if(is_stale);
    const Range asked = any_range();
    RC_ASSERT(weight(paged, asked) == weight(plain, asked));
    RC_ASSERT(paged.touches(asked) == plain.touches(asked));
  }
}

}  // namespace
}  // namespace tiletune::emu
