#include <gmock/gmock.h>

#include <cmath>

#include "tests/kernels/every_target.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsNan;

class Instructions : public OnEveryTarget {
 protected:
  void run(std::function<void()> kernel) {
    const emu::RunResult result = rig_.run(std::move(kernel));
    EXPECT_FALSE(result.has_error()) << result.faults.back().message;
  }

  Rig rig_;
};
INSTANTIATE_TEST_SUITE_P(Simd, Instructions, OnEveryTarget::targets(), OnEveryTarget::name_of);

template <class T>
void check_arithmetic() {
  const auto a = ub<T>(0, 200, {7, -3, 2});
  const auto b = ub<T>(1024, 200, {2, 5, -4});
  const auto out = ub<T>(2048, 200, {-1});
  const auto tail = [&] { return first(4, out[192]); };
  Add(out, a, b, 195);
  EXPECT_THAT(tail(), ElementsAre(9, 2, -2, -1));
  Sub(out, a, b, 195);
  EXPECT_THAT(tail(), ElementsAre(5, -8, 6, -1));
  Mul(out, a, b, 195);
  EXPECT_THAT(first(3, out), ElementsAre(14, -15, -8));
  Max(out, a, b, 195);
  EXPECT_THAT(first(3, out), ElementsAre(7, 5, 2));
  Min(out, a, b, 195);
  EXPECT_THAT(first(3, out), ElementsAre(2, -3, -4));
  Muls(out, a, T(3), 195);
  Adds(out, out, T(1), 195);
  Maxs(out, out, T(-5), 195);
  Mins(out, out, T(20), 195);
  EXPECT_THAT(tail(), ElementsAre(20, -5, 7, -1));
}

TEST_P(Instructions, ArithmeticWorksOnEveryTypeAndStopsAtTheCount) {
  run(check_arithmetic<float>);
  run(check_arithmetic<half>);
  run(check_arithmetic<std::int16_t>);
  run(check_arithmetic<std::int32_t>);
}

TEST_P(Instructions, EveryHalfSurvivesAFloatAndRoundsLikeTheScalarFormat) {
  run([] {
    constexpr std::uint32_t kCount = 8192;
    const auto bits = ub<std::uint16_t>(0, kCount);
    const auto back = ub<half>(16384, kCount);
    const auto wide = ub(32768, kCount);
    for (std::uint32_t base = 0; base < 65536; base += kCount) {
      for (std::uint32_t i = 0; i < kCount; ++i) bits.SetValue(i, base + i);
      Cast(wide, bits.ReinterpretCast<half>(), RoundMode::CAST_NONE, kCount);
      Muls(wide, wide, 1.5F, kCount);  // makes ties, overflow and subnormals
      Cast(back, wide, RoundMode::CAST_NONE, kCount);
      for (std::uint32_t i = 0; i < kCount; ++i) {
        const float expected = half(1.5 * bits.ReinterpretCast<half>().GetValue(i));
        const float got = back.GetValue(i);
        ASSERT_TRUE(got == expected || (std::isnan(got) && std::isnan(expected))) << base + i;
      }
    }
  });
}

TEST_P(Instructions, FunctionsAreCorrectlyRoundedAndKnowSpecialValues) {
  run([] {
    const auto x = ub(0, 8, {1, 0.3F, -104, 89, 0, -1, NAN, HUGE_VAL});
    const auto y = ub(256, 8);
    Exp(y, x, 8);
    EXPECT_THAT(first(8, y), ElementsAre(float(M_E), float(std::exp(double{0.3F})), 0, HUGE_VAL, 1,
                                         float(1 / M_E), IsNan(), HUGE_VAL));
    Ln(y, x, 8);
    EXPECT_THAT(first(8, y),
                ElementsAre(0, float(std::log(double{0.3F})), IsNan(), float(std::log(89.0)),
                            -HUGE_VAL, IsNan(), IsNan(), HUGE_VAL));
    Relu(y, x, 8);
    Sqrt(y, y, 8);
    EXPECT_THAT(first(3, y[5]), ElementsAre(0, IsNan(), HUGE_VAL));
    Reciprocal(y, ub(512, 8, {3}), 8);
    EXPECT_EQ(y.GetValue(0), 341.0F / 1024) << "nine significant bits";
  });
}

// Bit patterns from all over the type, against the C library in extended precision.
template <class T, class Bits>
void check_functions(std::uint64_t step) {
  constexpr std::uint32_t kCount = 16384;
  const auto x = ub<T>(0, kCount);
  const auto y = ub<T>(65536, kCount);
  for (std::uint32_t i = 0; i < kCount; ++i) ub<Bits>(0, kCount).SetValue(i, i * step);
  for (const bool is_exp : {true, false}) {
    is_exp ? Exp(y, x, kCount) : Ln(y, x, kCount);
    for (std::uint32_t i = 0; i < kCount; ++i) {
      const long double given = static_cast<float>(x.GetValue(i));
      const float expected = static_cast<T>(is_exp ? std::exp(given) : std::log(given));
      const float got = y.GetValue(i);
      ASSERT_TRUE(got == expected || (std::isnan(got) && std::isnan(expected))) << given;
    }
  }
}

TEST_P(Instructions, ExpAndLnAreCorrectlyRoundedEverywhere) {
  run([] { check_functions<float, std::uint32_t>(262147); });
  run([] { check_functions<half, std::uint16_t>(7); });
}

TEST_P(Instructions, HalfMultiplyAddsRoundTwice) {
  run([] {
    const auto a = ub<half>(0, 16, {1 + 0x1p-10});
    const auto sum = ub<half>(256, 16, {-1 - 0x1p-9});
    MulAddDst(sum, a, a, 16);
    EXPECT_EQ(float{sum.GetValue(0)}, 0);
    const auto wide = ub(512, 16, {-1 - 0x1p-9});
    Axpy(wide, a, half(1 + 0x1p-10), 16);
    EXPECT_EQ(wide.GetValue(15), 0x1p-20);
    FusedMulAdd(wide, ub(1024, 16, {0x1p21}), ub(2048, 16, {5}), 16);
    EXPECT_EQ(wide.GetValue(0), 7);
  });
}

TEST_P(Instructions, SaturationIsTheDevicesChoice) {
  const auto doubled = [&] {
    std::vector<double> values;
    run([&] {
      const auto x = ub<half>(0, 16, {60000, NAN});
      Add(x, x, x, 16);
      values = first(2, x);
    });
    return values;
  };
  EXPECT_THAT(doubled(), ElementsAre(HUGE_VAL, IsNan()));
  rig_.device.saturate = true;
  EXPECT_THAT(doubled(), ElementsAre(65504, 0));
}

TEST_P(Instructions, BitsShiftByUpToTheWholeWidth) {
  run([] {
    const auto x = ub<std::int16_t>(0, 16, {-20, 23});
    const auto y = ub<std::int16_t>(256, 16);
    ShiftRight(y, x, std::int16_t{16}, 16);
    EXPECT_THAT(first(2, y), ElementsAre(-1, 0));
    ShiftRight(y, x, std::int16_t{2}, 2, 1, {}, true);
    EXPECT_THAT(first(2, y), ElementsAre(-5, 6));
    ShiftLeft(y, x, std::int16_t{1}, 16);
    Not(y, y, 16);
    And(y, y, x, 16);
    EXPECT_THAT(first(2, y), ElementsAre(~-40 & -20, ~46 & 23));
  });
}

TEST_P(Instructions, MasksAndStridesPickTheLanes) {
  run([] {
    const auto x = ub(0, 128, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16});
    const auto y = ub(1024, 128, {0});
    const std::uint64_t lanes_1_and_8[2] = {0x102, 0};
    Adds(y, x, 100.0F, lanes_1_and_8, 2, {1, 2, 2, 1});
    EXPECT_THAT(first(2, y), ElementsAre(0, 102));
    EXPECT_THAT(first(2, y[8]), ElementsAre(101, 0));
    EXPECT_THAT(first(2, y[16]), ElementsAre(0, 110));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(66);
    Duplicate<float, false>(y, 5.0F, MASK_PLACEHOLDER, 1, 1, 8);
    SetMaskNorm();
    EXPECT_THAT(first(3, y[64]), ElementsAre(5, 5, 0));
  });
}

TEST_P(Instructions, SumsAreTreesThatRoundAtEveryNode) {
  run([] {
    const auto sums = ub<half>(1024, 64, {-1});
    const auto x = ub<half>(0, 128, {2048, 1, 1, 1});
    WholeReduceSum(sums, x, 4, 1, 1, 1, 8);
    EXPECT_EQ(float{sums.GetValue(0)}, 2050) << "(2048 + 1) + (1 + 1)";
    PairReduceSum(sums, x, 1, 4, 1, 1, 8);
    EXPECT_THAT(first(3, sums), ElementsAre(2048, 2, -1));

    const auto y = ub(2048, 1000, {1, 2});
    const auto out = ub(8192, 64, {-1});
    BlockReduceSum(out, y, 1, 11, 1, 1, 8);
    EXPECT_THAT(first(3, out), ElementsAre(12, 4, -1));
    ReduceSum(out[3], y, out, 999);
    EXPECT_EQ(out.GetValue(3), 1498);
    y.SetValue(700, 9.0F);
    ReduceMax(out, y, ub(9216, 64), 999, true);
    EXPECT_EQ(out.GetValue(0), 9);
    EXPECT_EQ(out.ReinterpretCast<std::uint32_t>().GetValue(1), 700);
  });
}

TEST_P(Instructions, CompareFeedsSelectAndShufflesMoveLanes) {
  run([] {
    const auto x = ub(0, 64, {1, 5, NAN, 3});
    const auto bits = ub<std::uint8_t>(256, 32);
    const auto y = ub(512, 64);
    CompareScalar(bits, x, 2.0F, CMPMODE::GT, 64);
    Select(y, bits, x, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    EXPECT_THAT(first(4, y[60]), ElementsAre(0, 5, 0, 3));
    Brcb(y, x, 1, {1, 8});
    EXPECT_THAT(first(2, y[7]), ElementsAre(1, 5));
    Gather(y, x, ub<std::uint32_t>(1024, 8, {8, 0}), 4, 2);
    EXPECT_THAT(first(2, y), ElementsAre(3, 5));
  });
}

TEST_P(Instructions, CoresMeetAtSyncAllAndAddAtomically) {
  const auto total = rig_.global<float>(8);
  rig_.launch.block_dim = 5;
  std::vector<double> seen;
  run([&] {
    const auto mine = ub(0, 8, {static_cast<double>(GetBlockIdx() + 1)});
    SetAtomicAdd<float>();
    DataCopy(total, mine, 8);
    SetAtomicNone();
    SyncAll();
    DataCopyPad(mine, total, DataCopyExtParams(1, 8, 0, 0, 0),
                DataCopyPadExtParams<float>(true, 1, 1, -1));
    if (seen.empty()) seen = first(5, mine);
  });
  EXPECT_THAT(seen, ElementsAre(-1, 15, 15, -1, -1));
}

}  // namespace
}  // namespace tiletune::test
