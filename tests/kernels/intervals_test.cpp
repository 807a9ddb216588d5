// The emulator's shortcuts against byte-by-byte models.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "kernels/emulator/memory/byte_set.h"
#include "kernels/emulator/memory/interval_map.h"
#include "kernels/emulator/timing/bank_model.h"

namespace tiletune::emu {
namespace {

std::int64_t pick(std::int64_t least, std::int64_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

RC_GTEST_PROP(Intervals, SpansOverlapExactlyWhenTheyShareAByte, ()) {
  const auto any_span = [] {
    return Span::strided(pick(0, 40), pick(1, 4), 4 * pick(0, 4), pick(1, 6));
  };
  for (int trial = 0; trial < 50; ++trial) {
    const Span a = any_span();
    const Span b = any_span();
    bool shared = false;
    a.for_each_run([&](Range one) {
      b.for_each_run([&](Range other) { shared = shared || one.overlaps(other); });
    });
    RC_ASSERT(a.overlaps(b) == shared);
  }
}

RC_GTEST_PROP(Intervals, AMapHoldsWhatWasAssignedLast, ()) {
  IntervalMap<std::int64_t> map;
  std::vector<std::int64_t> plain(64);
  for (int step = 0; step < 20; ++step) {
    const std::int64_t begin = pick(0, 50);
    const Range range{begin, begin + pick(1, 12)};
    const std::int64_t value = pick(1, 3);
    map.assign(range, value);
    std::fill(plain.begin() + range.begin, plain.begin() + range.end, value);
  }
  std::vector<std::int64_t> held(64);
  map.for_each_in({0, 64}, [&](Range part, std::int64_t value) {
    std::fill(held.begin() + part.begin, held.begin() + part.end, value);
  });
  RC_ASSERT(held == plain);
}

RC_GTEST_PROP(Intervals, AByteSetHoldsWhatWasAssignedLast, ()) {
  // Around the edges of the last few pages.
  const auto any_range = [] {
    const auto any_byte = [] {
      return std::min(ByteSet::kBytes - 2048 * pick(0, 8) + pick(-1, 1), ByteSet::kBytes);
    };
    const auto [begin, end] = std::minmax({any_byte(), any_byte()});
    return Range{begin, end};
  };
  ByteSet set;
  std::string plain(ByteSet::kBytes, '-');
  for (int step = 0; step < 20; ++step) {
    const Range changed = any_range();
    const bool member = pick(0, 2) != 0;
    set.assign(changed, member);
    std::fill_n(&plain[changed.begin], changed.size(), member ? '+' : '-');
    const Range asked = any_range();
    RC_ASSERT(set.contains(asked) ==
              (plain.substr(asked.begin, asked.size()).find('-') == std::string::npos));
  }
}

RC_GTEST_PROP(Intervals, RememberedBankCostsEqualFreshOnes, ()) {
  static BankModel memo;
  const auto any_stream = [] {
    const auto number = [](std::int64_t most) { return static_cast<std::uint16_t>(pick(0, most)); };
    return BankStream{number(5000), number(2), number(9), 8};
  };
  const BankPattern pattern{any_stream(),
                            {any_stream(), any_stream()},
                            static_cast<std::uint32_t>(pick(1, 400)),
                            static_cast<std::uint16_t>(pick(1, 3)),
                            static_cast<std::uint8_t>(pick(0, 1)),
                            static_cast<std::uint8_t>(pick(1, 48))};
  RC_ASSERT(memo.cycles(pattern) == simulate_banks(pattern, Periods::kSimulated));
}

}  // namespace
}  // namespace tiletune::emu
