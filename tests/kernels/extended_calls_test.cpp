// The calls on tensors of a chip with registers: its further types and calls, and its arithmetic.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "kernels/ascendc/extended/extended.h"
#include "kernels/ascendc/lib/system/registers.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kExtendedChip = "ascend950pr";

std::vector<std::string> errors_on(const char* device, const std::function<void()>& kernel) {
  std::vector<std::string> faults = Rig(device).faults(kernel);
  std::erase(faults, "DEAD_WRITE (W)");
  return faults;
}

void expect_clean(const std::function<void()>& kernel) {
  EXPECT_THAT(errors_on(kExtendedChip, kernel), IsEmpty());
}

template <class T>
void check_integers() {
  constexpr std::uint32_t kCount = 300;
  using Unsigned = std::make_unsigned_t<T>;
  const auto a = ub<T>(0, kCount), b = ub<T>(4096, kCount), to = ub<T>(8192, kCount + 1, {7});
  const auto bits = ub<std::uint8_t>(12288, 64);
  std::mt19937_64 random(sizeof(T));
  for (std::uint32_t i = 0; i < kCount; ++i) {
    a.SetValue(i, static_cast<T>(random()));
    b.SetValue(i, static_cast<T>(random() >> random() % 64 | 2));
  }
  const auto expect = [&](const char* call, const std::function<std::uint64_t(T, T)>& rule) {
    for (std::uint32_t i = 0; i < kCount; ++i)
      ASSERT_EQ(to.GetValue(i), static_cast<T>(rule(a.GetValue(i), b.GetValue(i)))) << call << i;
    EXPECT_EQ(to.GetValue(kCount), 7) << call;
  };
  Add(to, a, b, kCount);
  expect("Add", [](Unsigned x, Unsigned y) { return x + y; });
  Min(to, a, b, kCount);
  expect("Min", [](T x, T y) { return std::min(x, y); });
  And(to, a, b, kCount);
  expect("And", [](Unsigned x, Unsigned y) { return x & y; });
  ShiftRight(to, a, T{3}, kCount);
  expect("ShiftRight", [](T x, T) { return x >> 3; });
  ShiftLeft(to, a, T{3}, kCount);
  expect("ShiftLeft", [](std::uint64_t x, T) { return x << 3; });
  Compare(bits, a, b, CMPMODE::GT, kCount);
  Select(to, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, kCount);
  expect("Select", [](T x, T y) { return std::max(x, y); });
  Duplicate(to, a[5], kCount);
  expect("Duplicate", [&](T, T) { return a.GetValue(5); });
  if constexpr (sizeof(T) > 1) {
    Mul(to, a, b, kCount);
    expect("Mul", [](std::uint64_t x, std::uint64_t y) { return x * y; });
    Div(to, a, b, kCount);
    expect("Div", [](T x, T y) { return x / y; });
    ReduceMax(to, a, a, kCount, true);
    std::uint32_t best = 0;
    for (std::uint32_t i = 0; i < kCount; ++i) best = a.GetValue(i) > a.GetValue(best) ? i : best;
    EXPECT_EQ(to.GetValue(0), a.GetValue(best));
    EXPECT_EQ(to.GetValue(1), static_cast<T>(best));
  }
}

TEST(ExtendedCalls, IntegersOfEveryWidthWrapAround) {
  expect_clean(check_integers<std::int8_t>);
  expect_clean(check_integers<std::uint16_t>);
  expect_clean(check_integers<std::int32_t>);
  expect_clean(check_integers<std::int64_t>);
  expect_clean(check_integers<std::uint64_t>);
  EXPECT_THAT(errors_on("ascend910b1", check_integers<std::int8_t>), ElementsAre("UNSUPPORTED"));
}

TEST(ExtendedCalls, WhatTheChipLacksIsAFault) {
  const auto x = ub(0, 256);
  const auto bytes = ub<std::int8_t>(0, 256);
  const auto ints = ub<std::int32_t>(0, 64);
  for (const std::function<void()>& kernel : std::vector<std::function<void()>>{
           [&] { Add(bytes, bytes, bytes, 8, 1, {}); }, [&] { Mul(bytes, bytes, bytes, 8); },
           [&] { Exp(ub<bfloat16_t>(0, 16), ub<bfloat16_t>(0, 16), 16); },
           [&] { ShiftRight(ints, ints, 1, 8, 1, {}, true); },
           [&] { Cast(ints, x, RoundMode::CAST_HYBRID, 8); },
           [&] { VectorPadding(x, x, 0, false, 8); }, [&] { RpSort16(x, x, 1); },
           [] { GetGatherMaskRemainCount(); },
           [] {
             float value = 0, index = 0;
             GetReduceRepeatMaxMinSpr(value, index);
           }})
    EXPECT_THAT(errors_on(kExtendedChip, kernel), ElementsAre("UNSUPPORTED"));
}

TEST(ExtendedCalls, FloatsRoundOnce) {
  expect_clean([] {
    const auto sums = ub<bfloat16_t>(0, 16);
    Add(sums, ub<bfloat16_t>(256, 16, {256, 258}), ub<bfloat16_t>(512, 16, {1}), 16);
    EXPECT_THAT(first(2, sums), ElementsAre(256, 260));

    const auto x = ub(1024, 64, {1 + 0x1p-12});
    const auto to = ub(2048, 64, {-1});
    MulAddDst(to, x, x, 64);
    EXPECT_THAT(first(64, to), Each(0x1p-11 + 0x1p-24));
    Reciprocal(to, ub(1024, 64, {3}), 64);
    EXPECT_EQ(to.GetValue(0), 1.0F / 3);
    Rsqrt(to, x, 64);
    EXPECT_EQ(to.GetValue(0), 1 / std::sqrt(3.0F));
    Max(to, ub(1024, 64, {-0.0}), ub(3072, 64, {0}), 64);
    EXPECT_FALSE(std::signbit(to.GetValue(0)));
  });
}

constexpr DivConfig kGradualDiv{DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ExpConfig kGradualExp{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

TEST(ExtendedCalls, SubnormalsAreFlushedUnlessAskedFor) {
  expect_clean([] {
    const auto tiny = ub(0, 8, {0x1p-130}), halves = ub(256, 8, {0.5}), to = ub(512, 8);
    Div(to, tiny, halves, 8);
    EXPECT_EQ(to.GetValue(0), 0);
    Div<float, kGradualDiv>(to, tiny, halves, 8);
    EXPECT_EQ(to.GetValue(0), 0x1p-129F);
    Mul(to, tiny, halves, 8);
    EXPECT_EQ(to.GetValue(0), 0x1p-131F);

    const auto low = ub<half>(768, 16, {-11}), powers = ub<half>(1024, 16);
    Exp(powers, low, 16);
    EXPECT_THAT(first(1, powers), ElementsAre(0));
    Exp<half, kGradualExp>(powers, low, 16);
    EXPECT_THAT(first(1, powers), ElementsAre(std::round(std::exp(-11) * 0x1p24) * 0x1p-24));
  });
}

constexpr BinaryConfig kScalarFirst{0};

TEST(ExtendedCalls, AScalarMayComeFirstOrFromATensor) {
  expect_clean([] {
    const auto x = ub(0, 72, {1, 2, 4}), scalars = ub(512, 8, {0, 8}), to = ub(1024, 72);
    Subs(to, 10, x, 70);
    EXPECT_THAT(first(3, to[66]), ElementsAre(9, 8, 6));
    Divs(to, x, scalars[1], 70);
    EXPECT_THAT(first(2, to), ElementsAre(0.125, 0.25));
    Divs<BinaryDefaultType, true, kScalarFirst>(to, scalars[1], x, 2, 1, {});
    EXPECT_THAT(first(3, to), ElementsAre(8, 4, 0.5));

    const auto bits = ub<std::uint8_t>(2048, 32, {0xff});
    Compares(bits, 2.0F, x, CMPMODE::LT, 70);
    EXPECT_THAT(first(3, bits[8]), ElementsAre(0b010010, 0, 0));
    Select(to, bits, -1.0F, x, SELMODE::VSEL_TENSOR_SCALAR_MODE, 70);
    EXPECT_THAT(first(3, to[66]), ElementsAre(1, 2, -1));
  });
}

TEST(ExtendedCalls, NewCallsOnLanes) {
  expect_clean([] {
    const auto x = ub(0, 8, {-2.5, 3}), y = ub(256, 8, {0.5}), to = ub(512, 8);
    const auto halves = ub<half>(768, 16);
    Neg(to, x, 8);
    EXPECT_THAT(first(2, to), ElementsAre(2.5, -3));
    Prelu(to, x, y, 8);
    EXPECT_THAT(first(2, to), ElementsAre(-1.25, 3));
    AbsSub(to, x, y, 8);
    EXPECT_THAT(first(2, to), ElementsAre(3, 2.5));
    ExpSub(to, x, y, 8);
    EXPECT_FLOAT_EQ(to.GetValue(0), std::exp(-3.0F));
    Truncate<float, RoundMode::CAST_FLOOR>(to, x, 8);
    EXPECT_THAT(first(2, to), ElementsAre(-3, 3));
    MulsCast(halves, x, 683.0F, 8);
    EXPECT_THAT(first(2, halves), ElementsAre(-1708, 2048));

    const auto words = ub<std::int32_t>(1024, 8, {-3, 1 << 30}), low = ub<std::int32_t>(1280, 8),
               high = ub<std::int32_t>(1536, 8);
    Mull(low, high, words, ub<std::int32_t>(1792, 8, {5}), 8);
    EXPECT_THAT(first(2, low), ElementsAre(-15, 1 << 30));
    EXPECT_THAT(first(2, high), ElementsAre(-1, 1));
    ShiftRight(low, words, ub<std::int32_t>(1792, 8, {40, 29}), 8);
    EXPECT_THAT(first(2, low), ElementsAre(-1, 2));
    NumericLimits<half>::Lowest(halves, 16);
    EXPECT_THAT(first(16, halves), Each(-65504));
  });
}

TEST(ExtendedCalls, DeInterleaveUndoesInterleave) {
  const auto woven = ub<std::int16_t>(1024, 32), evens = ub<std::int16_t>(2048, 16),
             odds = ub<std::int16_t>(3072, 16);
  expect_clean([&] {
    const auto a = ub<std::int16_t>(0, 16, {1, 2, 3}), b = ub<std::int16_t>(256, 16, {-1, -2, -3});
    Interleave(woven, woven[16], a, b, 16);
    EXPECT_THAT(first(4, woven[14]), ElementsAre(2, -2, 3, -3));
    DeInterleave(evens, odds, woven, 32);
    EXPECT_EQ(first(16, evens), first(16, a));
    EXPECT_EQ(first(16, odds), first(16, b));
  });
  EXPECT_THAT(errors_on(kExtendedChip, [&] { Interleave(woven, woven[16], evens, odds, 15); }),
              ElementsAre("RANGE"));
  EXPECT_THAT(errors_on(kExtendedChip, [&] { Interleave(evens, woven, evens, odds, 16); }),
              testing::Contains("OVERLAP"));
}

TEST(ExtendedCalls, TheControlRegisterChoosesWhatSaturates) {
  expect_clean([] {
    const auto wide = ub<std::int32_t>(0, 8, {300, -1});
    const auto bytes = ub<std::uint8_t>(256, 32);
    Cast(bytes, wide, RoundMode::CAST_NONE, 8);
    EXPECT_THAT(first(2, bytes), ElementsAre(255, 0));
    SetCtrlSpr<59, 59>(1);
    Cast(bytes, wide, RoundMode::CAST_NONE, 8);
    EXPECT_THAT(first(2, bytes), ElementsAre(44, 255));
    SetCtrlSpr<53, 53>(1);
    Adds(bytes, bytes, std::uint8_t{10}, 8);
    EXPECT_THAT(first(2, bytes), ElementsAre(54, 255));

    const auto halves = ub<half>(512, 16);
    SetCtrlSpr<60, 60>(0);
    Cast(halves, ub(768, 8, {1e6}), RoundMode::CAST_RINT, 8);
    EXPECT_THAT(first(1, halves), ElementsAre(65504));
    InitSocState();
    Cast(halves, ub(768, 8), RoundMode::CAST_RINT, 8);
    EXPECT_THAT(first(1, halves), ElementsAre(HUGE_VAL));
  });
}

TEST(ExtendedCalls, OnlyAMaskOfBitsOutlivesItsCall) {
  const auto lanes_written = [](const char* device, const std::function<void()>& earlier) {
    std::int64_t written = 0;
    errors_on(device, [&] {
      const auto to = ub(1024, 64, {0});
      for (const int lanes : {5, 3}) {  // the second time, the earlier call is a recalled one
        SetVectorMask<float>(lanes);
        earlier();
      }
      Duplicate<float, false>(to, 1, MASK_PLACEHOLDER, 1, 1, 8);
      written = std::ranges::count(first(64, to), 1);
    });
    return written;
  };
  const auto counted = [] { Duplicate(ub(0, 64), 0.0F, 8); };
  const auto by_lanes = [] { Duplicate(ub(0, 64), 0.0F, 8, 1, 1, 8); };
  const auto by_bits = [] {
    const std::uint64_t bits[]{0xff, 0};
    Duplicate(ub(0, 64), 0.0F, bits, 1, 1, 8);
  };
  EXPECT_EQ(lanes_written("ascend910b1", counted), 64);
  EXPECT_EQ(lanes_written("ascend910b1", by_lanes), 8);
  EXPECT_EQ(lanes_written(kExtendedChip, counted), 3);
  EXPECT_EQ(lanes_written(kExtendedChip, by_lanes), 3);
  EXPECT_EQ(lanes_written(kExtendedChip, by_bits), 8);
}

TEST(ExtendedCalls, OnlyALongSumNeedsAWorkBuffer) {
  const auto sum = [](std::int32_t count) {
    return errors_on(kExtendedChip, [=] {
      const auto to = ub(0, 8);
      ReduceMin(to, ub(1024, count, {2, 1}), {}, count, true);
      EXPECT_EQ(to.GetValue(0), 1);
      ReduceSum(to, ub(1024, count), ub(32, 0), count);
      EXPECT_EQ(GetAccVal<float>(), 1.5 * count);
    });
  };
  EXPECT_THAT(sum(250), IsEmpty());
  EXPECT_THAT(sum(258), testing::Contains("BOUNDS"));
  expect_clean([] {
    const auto sums = ub<std::int32_t>(0, 8);
    ReduceRepeat<ReduceType::SUM>(sums, ub<std::int16_t>(256, 256, {-30000}), 100, 2, 1, 1, 8);
    EXPECT_THAT(first(2, sums), Each(-3000000));
  });
}

TEST(ExtendedCalls, TheFormWithAMaskWaitsForEachRepeat) {
  Rig rig(kExtendedChip);
  rig.launch.depth = emu::Depth::kTiming;
  const auto cycles = [&](const std::function<void()>& call) {
    std::int64_t ticks = 0;
    rig.run([&] {
      call();
      PipeBarrier<PIPE_ALL>();
      ticks = GetSystemCycle();
    });
    return ticks;
  };
  const auto x = ub(0, 6400), to = ub(32768, 6400);
  EXPECT_GT(cycles([&] { Abs(to, x, 64, 100, {}); }), 4 * cycles([&] { Abs(to, x, 6400); }));
}

TEST(ExtendedCalls, NeedNoBarrierBetweenThemWithoutAutomaticSynchronisation) {
  const auto faults = [](const char* device) {
    Rig rig(device);
    rig.launch.auto_sync = false;
    return rig.faults([] {
      Duplicate(ub(0, 64), 1.0F, 64);
      Abs(ub(256, 64), ub(0, 64), 64);
    });
  };
  EXPECT_THAT(faults(kExtendedChip), IsEmpty());
  EXPECT_THAT(faults("ascend910b1"), ElementsAre("HAZARD"));
}

TEST(ExtendedCalls, TheMagicNumberDivides) {
  for (const std::uint32_t divisor : {1U, 3U, 64U, 1000003U}) {
    std::uint32_t magic = 0, shift = 0;
    expect_clean([&] { GetUintDivMagicAndShift(magic, shift, divisor); });
    for (const std::uint64_t n : {0U, divisor - 1, divisor, 0x7fffffffU})
      EXPECT_EQ(((n * magic >> 32) + n) >> shift, n / divisor);
  }
}

}  // namespace
}  // namespace tiletune::test
