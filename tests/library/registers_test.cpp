// The library on a chip with vector registers: what only it has, and the temp space that it needs.
#include <gmock/gmock.h>

#include <cmath>

#include "kernels/ascendc/host/softmax.h"
#include "kernels/ascendc/lib/math/clamp.h"
#include "kernels/ascendc/lib/math/fma.h"
#include "kernels/ascendc/lib/math/fmod.h"
#include "kernels/ascendc/lib/math/logic.h"
#include "kernels/ascendc/lib/math/philox.h"
#include "kernels/ascendc/lib/math/power.h"
#include "kernels/ascendc/lib/math/sine.h"
#include "kernels/ascendc/lib/math/where.h"
#include "kernels/ascendc/lib/reduce/reduce.h"
#include "kernels/ascendc/lib/shape/broadcast.h"
#include "kernels/ascendc/lib/softmax/softmax.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointwise;

constexpr const char* kChipWithRegisters = "ascend950pr";

void on_registers(const std::function<void()>& kernel) {
  EXPECT_THAT(Rig(kChipWithRegisters).faults(kernel), IsEmpty());
}

TEST(LibraryInRegisters, ASineNeedsNoTempBufferThereAndDoesElsewhere) {
  const auto kernel = [] {
    const auto y = ub(4096, 100);
    Sin(y, ub(0, 100, {0.5}), ub<uint8_t>(65536, 0), 100);
    EXPECT_THAT(first(100, y), Each(testing::DoubleNear(std::sin(0.5), 1e-6)));
  };
  on_registers(kernel);
  EXPECT_THAT(Rig().faults(kernel), testing::Not(IsEmpty()));
}

TEST(LibraryInRegisters, SoftMaxRunsInTheVendorsSizeAndNotInTheSizeOfOtherChips) {
  const auto in = [](uint32_t bytes) {
    return Rig(kChipWithRegisters).faults([=] {
      const auto y = ub(16384, 16 * 200);
      SoftMax(y, ub(0, 16 * 200, {3}), ub<uint8_t>(65536, bytes), SoftMaxTiling{},
              {16, 200, 16, 200});
      EXPECT_THAT(first(16 * 200, y), Each(testing::DoubleNear(0.005, 1e-8)));
    });
  };
  const auto least = [](bool in_registers) {
    return ascendc::host::softmax_sizes({16, 200, 4, 4, in_registers}).min_bytes;
  };
  EXPECT_THAT(in(least(true)), IsEmpty());
  EXPECT_THAT(in(least(false)), ElementsAre("RANGE"));
}

TEST(LibraryInRegisters, ItsOwnFunctionsAreRefusedOnOtherChips) {
  const auto kernel = [] {
    Hypot(ub(512, 8), ub(0, 8, {3}), ub(256, 8, {4}), ub<uint8_t>(65536, 0), 8);
  };
  on_registers(kernel);
  EXPECT_THAT(Rig().faults(kernel), ElementsAre("UNSUPPORTED"));
}

TEST(LibraryInRegisters, HypotAndFmaRoundOnceAndDoNotOverflow) {
  on_registers([] {
    const auto y = ub(1024, 8);
    Hypot(y, ub(0, 8, {3, 0x3p100, 0x3p-140, 0, INFINITY}),
          ub(256, 8, {-4, 0x4p100, 0x4p-140, 0, NAN}), ub<uint8_t>(65536, 0), 5);
    EXPECT_THAT(first(5, y), ElementsAre(5, 0x5p100, 0x5p-140, 0, INFINITY));
    const auto near_one = ub(0, 8, {1 + 0x1p-20});
    Fma(y, near_one, near_one, ub(256, 8, {-1 - 0x1p-19}), 1);
    EXPECT_EQ(y.GetValue(0), 0x1p-40F);
  });
}

constexpr FmodConfig kExactFmod{FmodAlgo::ITERATION_COMPENSATION};

TEST(LibraryInRegisters, HugeArgumentsKeepTheirRemainders) {
  const std::vector<double> huge{1e6F, -7e10F, 1e20F, 3e38F, 1e-30F, 355};
  on_registers([&] {
    const auto x = ub(0, 8, huge), sines = ub(256, 8), cosines = ub(512, 8), rests = ub(768, 8);
    SinCos(sines, cosines, x, ub<uint8_t>(65536, 288), 6);
    Fmod<float, false, kExactFmod>(rests, x, ub(1024, 8, {0.37F}), 6);
    for (uint32_t i = 0; i < huge.size(); ++i) {
      EXPECT_NEAR(sines.GetValue(i), std::sin(huge[i]), 1e-6 * std::abs(std::sin(huge[i])));
      EXPECT_NEAR(cosines.GetValue(i), std::cos(huge[i]), 1e-6);
      EXPECT_EQ(rests.GetValue(i), std::fmod(huge[i], 0.37F));
    }
  });
}

TEST(LibraryInRegisters, PhiloxGivesThePublishedNumbersInAnyRowOfItsStream) {
  on_registers([] {
    const auto stream = ub<uint32_t>(0, 600), rows = ub<uint32_t>(4096, 300);
    // The known answer of the Random123 library for a counter and a key of all ones.
    PhiloxRandom<10>(stream, {~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}, 600);
    EXPECT_THAT(first(4, stream), ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
    PhiloxRandom<10>(rows, {~0U, ~0U}, {0, 0, 0, 0}, {24, 25, 12});
    for (uint32_t i = 0; i < 300; ++i)
      ASSERT_EQ(rows.GetValue(i), stream.GetValue(4 + i / 12 * 24 + i % 12));
  });
}

template <class T>
void expect_choices() {
  constexpr uint32_t kCount = 300;
  on_registers([] {
    const auto x = ub<T>(0, kCount, {0, 3, 100}), y = ub<T>(4096, kCount);
    const auto flags = ub<bool>(8192, kCount);
    const auto expect = [&](std::array<double, 3> pattern) {
      for (uint32_t i = 0; i < kCount; ++i)
        ASSERT_EQ(static_cast<double>(y.GetValue(i)), pattern[i % 3]) << i;
    };
    LogicalNot(flags, x, kCount);
    Where(y, T(7), x, flags, kCount);
    expect({7, 3, 100});
    Clamp(y, x, T(2), T(9), kCount);
    expect({2, 3, 9});
  });
}

TEST(LibraryInRegisters, ChoosesAmongElementsOfEveryWidth) {
  expect_choices<uint8_t>();
  expect_choices<half>();
  expect_choices<int32_t>();
  expect_choices<int64_t>();
}

TEST(LibraryInRegisters, TestsFloatsAndCombinesBits) {
  on_registers([] {
    const auto x = ub<half>(0, 16, {1, NAN, -INFINITY});
    const auto flags = ub<bool>(256, 32);
    IsNan(flags, x, 3);
    EXPECT_THAT(first(3, flags), ElementsAre(0, 1, 0));
    IsInf(flags, x, 3);
    EXPECT_THAT(first(3, flags), ElementsAre(0, 0, 1));
    IsFinite(flags, x, 3);
    EXPECT_THAT(first(3, flags), ElementsAre(1, 0, 0));
    const auto a = ub<int8_t>(512, 32, {12, -1, 3}), y = ub<int8_t>(1024, 32);
    BitwiseXor(y, a, ub<int8_t>(768, 32, {10}), 3);
    EXPECT_THAT(first(3, y), ElementsAre(6, -11, 9));
    Power(y, a, int8_t{3}, ub<uint8_t>(65536, 0), 3);
    EXPECT_THAT(first(3, y), ElementsAre(-64, -1, 27));
  });
}

template <class T>
void expect_broadcast(std::array<uint32_t, 3> from, std::array<uint32_t, 3> to) {
  std::vector<double> source(from[0] * from[1] * from[2]), expected;
  for (std::size_t i = 0; i < source.size(); ++i) source[i] = static_cast<double>(i % 101);
  for (uint32_t i = 0; i < to[0] * to[1] * to[2]; ++i)
    expected.push_back(
        source[(i / to[2] / to[1] % from[0] * from[1] + i / to[2] % to[1] % from[1]) * from[2] +
               i % to[2] % from[2]]);
  on_registers([&] {
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<T>(3, to.data(), from.data(), false, tiling);
    const auto y = ub<T>(32768, expected.size());
    Broadcast(y, ub<T>(0, source.size(), source), to.data(), from.data(), &tiling);
    EXPECT_EQ(first(expected.size(), y), expected);
  });
}

TEST(LibraryInRegisters, BroadcastsAlongAnyAxesOfPackedShapes) {
  for (const uint32_t last : {5U, 77U}) {
    for (uint32_t axes = 0; axes < 8; ++axes) {
      SCOPED_TRACE(testing::Message() << last << ' ' << axes);
      const std::array from{axes & 1 ? 1 : 3U, axes & 2 ? 1 : 14U, axes & 4 ? 1 : last};
      expect_broadcast<int8_t>(from, {3, 14, last});
      expect_broadcast<half>(from, {3, 14, last});
      expect_broadcast<int64_t>(from, {3, 14, last});
    }
  }
}

template <class T>
void expect_reductions() {
  constexpr uint32_t kShape[]{3, 70};
  std::vector<double> values(3 * 70);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 70; ++column) values[row * 70 + column] = row + column - 9;
  }
  on_registers([&] {
    const auto y = ub<T>(8192, 70);
    ReduceMax<T, Pattern::Reduce::AR, true>(y, ub<T>(0, 210, values), ub<uint8_t>(65536, 0), kShape,
                                            false);
    EXPECT_THAT(first(3, y), ElementsAre(60, 61, 62));
    ReduceMin<T, Pattern::Reduce::RA, true>(y, ub<T>(0, 210, values), ub<uint8_t>(65536, 0), kShape,
                                            false);
    EXPECT_THAT(first(70, y), Pointwise(testing::Eq(), std::span(values).first(70)));
  });
}

TEST(LibraryInRegisters, ReducesPackedRowsOfMoreTypes) {
  expect_reductions<int8_t>();
  expect_reductions<bfloat16_t>();
  expect_reductions<int32_t>();
  expect_reductions<int64_t>();
}

}  // namespace
}  // namespace tiletune::test
