// What the ops' own tests leave out: other forms, work in place, hard arguments and host queries.
#include "kernels/ascendc/host/math_sizes.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "kernels/ascendc/host/power.h"
#include "kernels/ascendc/lib/math/arcs.h"
#include "kernels/ascendc/lib/math/areas.h"
#include "kernels/ascendc/lib/math/axpy.h"
#include "kernels/ascendc/lib/math/clamp.h"
#include "kernels/ascendc/lib/math/erf.h"
#include "kernels/ascendc/lib/math/exp.h"
#include "kernels/ascendc/lib/math/fmod.h"
#include "kernels/ascendc/lib/math/gamma.h"
#include "kernels/ascendc/lib/math/hyperbolic.h"
#include "kernels/ascendc/lib/math/log.h"
#include "kernels/ascendc/lib/math/power.h"
#include "kernels/ascendc/lib/math/sign.h"
#include "kernels/ascendc/lib/math/xor.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::array kChipsWithMath{"ascend910b1", "ascend310p3"};

template <class T>
using MathCall = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<uint8_t>&,
                          uint32_t, emu::Site);

// In the least temp space, for which `copies` is the count of 256 B.
template <class T>
std::vector<double> mapped(const char* device, MathCall<T> call, uint32_t copies,
                           const std::vector<double>& values, bool in_place = false) {
  const auto count = static_cast<uint32_t>(values.size());
  std::vector<double> results;
  const auto kernel = [&] {
    const auto x = ub<T>(0, count, values), y = in_place ? x : ub<T>(16384, count);
    call(y, x, ub<uint8_t>(32768, 256 * copies), count, emu::caller());
    results = first(count, y);
  };
  EXPECT_THAT(Rig(device).faults(kernel), IsEmpty());
  return results;
}

void expect_relative(MathCall<float> call, uint32_t copies, double (*exact)(double),
                     const std::vector<double>& values, double limit) {
  const std::vector<double> results = mapped(kChipsWithMath[0], call, copies, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double expected = exact(static_cast<float>(values[i]));
    EXPECT_NEAR(results.at(i), expected, limit * std::abs(expected)) << "at " << values[i];
  }
}

template <class T>
struct SizedCall {
  MathCall<T> call;
  uint32_t copies;
};

template <class T>
void expect_same_in_place(const std::vector<SizedCall<T>>& calls) {
  std::vector<double> values(203);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 0.03 * static_cast<double>(i) - 3;
  for (const char* device : kChipsWithMath) {
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const auto [call, copies] = calls[i];
      EXPECT_THAT(
          mapped(device, call, copies, values, true),
          testing::Pointwise(testing::NanSensitiveDoubleEq(), mapped(device, call, copies, values)))
          << "call " << i << " on " << device;
    }
  }
}

TEST(LibraryMath, WorksInPlaceWhereTheVendorsDoes) {
  expect_same_in_place<float>({{Sin<float, true>, 2},
                               {Cos, 3},
                               {Tan, 4},
                               {Atan, 5},
                               {Sinh, 1},
                               {Cosh, 2},
                               {Tanh, 1},
                               {Asinh, 3},
                               {Acosh, 1},
                               {Atanh, 1},
                               {Log2, 0},
                               {Erf, 3},
                               {Erfc, 7},
                               {Lgamma, 8},
                               {Floor, 0},
                               {AscendC::Ceil<float>, 1},
                               {Round, 1},
                               {Trunc, 1}});
  expect_same_in_place<half>({{Sin, 8}, {Atanh, 4}, {Floor, 2}, {Round, 2}, {Frac, 4}});
}

TEST(LibraryMath, RefusesToWorkInPlaceWhereTheVendorsGoesWrong) {
  for (const MathCall<float> call : std::vector<MathCall<float>>{Asin, Acos, Frac, Sign}) {
    const auto kernel = [&] {
      call(ub(0, 64), ub(0, 64, {0.5}), ub<uint8_t>(256, 1024), 64, emu::caller());
    };
    EXPECT_THAT(Rig().faults(kernel), ElementsAre("RANGE"));
  }
}

TEST(LibraryMath, RefusesWhatTheChipOrTheBufferCannotDo) {
  const auto sine = [] { Sin(ub(256, 64), ub(0, 64, {1}), ub<uint8_t>(512, 64), 64); };
  EXPECT_THAT(Rig().faults(sine), ElementsAre("RANGE"));
  EXPECT_THAT(Rig("ascend310b4").faults(sine), ElementsAre("UNSUPPORTED"));
  const auto unequal = [] {
    Xor(ub<int16_t>(0, 64), ub<int16_t>(256, 64, {1}), ub<int16_t>(512, 32, {1}));
  };
  EXPECT_THAT(Rig().faults(unequal), ElementsAre("RANGE"));
}

TEST(LibraryMath, FormsWithoutATempBufferOrACountTakeTheStackAndTheWholeSource) {
  const auto kernel = [] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> tensors;
    pipe.InitBuffer(tensors, 4096);
    const auto x = ub(0, 72, {8}), three = ub(512, 72, {3}), y = ub(1024, 72);
    const auto expect_all = [&](double value) {
      EXPECT_THAT(first(72, y), testing::Each(testing::DoubleNear(value, 1e-5)));
    };
    Cos(y, x);
    expect_all(std::cos(8));
    Erf(y, three, ub<uint8_t>(2048, 768));
    expect_all(std::erf(3));
    Log10(y, x);
    expect_all(std::log10(8));
    Fmod(y, x, three);
    expect_all(2);
    Digamma(y, three, 72);
    expect_all(1.5 - std::numbers::egamma);
    ClampMax(y, x, 5.0F, 72);
    expect_all(5);
    AscendC::Exp<float, 2>(y, ub(2048, 72, {1.5}), 72);
    expect_all(std::numbers::e * (1 + 0.5 + 0.125));
    AscendC::Exp(y, three, 72);  // the instruction is still found
    expect_all(std::exp(3));
    AscendC::Axpy(y, ub<half>(2048, 72, {4}), half(0.5F), ub<uint8_t>(3072, 1024), 72);
    expect_all(std::exp(3) + 2);
  };
  EXPECT_THAT(Rig().faults(kernel), IsEmpty());
}

TEST(LibraryMath, KeepsItsDigitsNextToZerosAndPoles) {
  std::vector<double> quarter_turns, small, near_one;
  for (int i = 1; i <= 1000; ++i)
    quarter_turns.push_back(i * (i < 300 ? 1 : i) * std::numbers::pi / 2);
  expect_relative(Sin, 3, std::sin, quarter_turns, 1e-6);
  expect_relative(Cos, 3, std::cos, quarter_turns, 1e-6);
  expect_relative(Tan, 4, std::tan, quarter_turns, 1e-6);
  for (int i = 1; i <= 23 * 16; ++i) {
    small.push_back(std::exp2(-i / 16.0) * (i % 2 == 0 ? 1 : -1));
    near_one.push_back(1 + std::abs(small.back()));
  }
  expect_relative(Sinh, 1, std::sinh, small, 3e-5);
  expect_relative(Tanh, 1, std::tanh, small, 3e-5);
  expect_relative(Asinh, 3, std::asinh, small, 3e-5);
  expect_relative(Atanh, 1, std::atanh, small, 3e-5);
  expect_relative(Acosh, 1, std::acosh, near_one, 3e-5);
  expect_relative(Lgamma, 8, std::lgamma, near_one, 1e-5);
}

TEST(LibraryMath, ReachesOneExactlyAndNeverPassesIt) {
  const char* device = kChipsWithMath[0];
  EXPECT_THAT(mapped<float>(device, Cos, 3, {0, std::numbers::pi}), ElementsAre(1, -1));
  EXPECT_THAT(mapped<float>(device, Tanh, 1, {20, -HUGE_VAL}), ElementsAre(1, -1));
  EXPECT_THAT(mapped<float>(device, Erf, 3, {6, -HUGE_VAL}), ElementsAre(1, -1));
  std::vector<double> small(1000);
  for (std::size_t i = 0; i < small.size(); ++i) small[i] = 1e-6 * static_cast<double>(i);
  EXPECT_THAT(mapped<float>(device, Cos, 3, small), testing::Each(testing::Le(1)));
}

template <class T>
void expect_exact_remainders(uint32_t temp_bytes, double most_exponent) {
  constexpr uint32_t kCount = 300;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(-most_exponent - 9, most_exponent);
  std::vector<double> dividends{1, -6, 5}, divisors{0.1, 3, HUGE_VAL};
  while (dividends.size() < kCount) {
    dividends.push_back(std::exp2(exponent(random)) * (random() % 2 == 0 ? 1 : -1));
    divisors.push_back(std::exp2(exponent(random)) * (random() % 2 == 0 ? 1 : -1));
  }
  const auto kernel = [&] {
    const auto a = ub<T>(0, kCount, dividends), b = ub<T>(2048, kCount, divisors),
               rest = ub<T>(4096, kCount);
    Fmod(rest, a, b, ub<uint8_t>(8192, temp_bytes), kCount);
    const std::vector<double> x = first(kCount, a), y = first(kCount, b), z = first(kCount, rest);
    for (uint32_t i = 0; i < kCount; ++i)
      EXPECT_EQ(z[i], std::fmod(x[i], y[i])) << x[i] << " by " << y[i];
  };
  for (const char* device : kChipsWithMath) EXPECT_THAT(Rig(device).faults(kernel), IsEmpty());
}

TEST(LibraryMath, FmodIsExactForQuotientsOfAnySize) {
  expect_exact_remainders<float>(256, 127);
  expect_exact_remainders<half>(2048, 15);
}

template <class T>
void expect_powers_of_short_tensors() {
  const auto kernel = [] {
    Power(ub<T>(128, 16), ub<T>(0, 16, {-2, 3}), ub<T>(64, 16, {3, 0}), ub<uint8_t>(256, 2048));
    EXPECT_THAT(first(2, ub<T>(128, 16)), ElementsAre(testing::DoubleNear(-8, 1e-5), 1));
  };
  for (const char* device : kChipsWithMath) EXPECT_THAT(Rig(device).faults(kernel), IsEmpty());
}

TEST(LibraryMath, PowerStaysWithinTensorsThatEndInsideARepeat) {
  expect_powers_of_short_tensors<float>();
  expect_powers_of_short_tensors<half>();
  expect_powers_of_short_tensors<int32_t>();
}

TEST(LibraryMath, PutsABarrierOnlyBetweenCallsThatDependOnEachOther) {
  const auto barriers = [](auto second) {
    const auto kernel = [&] {
      using namespace ascendc::lib::math;
      Stream stream(8);
      Register x(stream, ub(0, 8, {1})), y(stream, ub(32, 8)), z(stream, ub(64, 8, {1}));
      y = x + 1;
      second(x, y, z);
    };
    return Rig().run(kernel).slowest.counts.vector_barriers;
  };
  EXPECT_EQ(barriers([](auto& x, auto&, auto& z) { z = x * z; }), 0);
  EXPECT_EQ(barriers([](auto& x, auto& y, auto& z) { z = x * y; }), 1);
  EXPECT_EQ(barriers([](auto& x, auto&, auto& z) { x = z * 2; }), 1);
}

TEST(LibraryMath, HostQueriesGiveTheVendorsFigures) {
  using Pair = std::pair<uint32_t, uint32_t>;
  const ge::Shape tensor({4, 250}), scalar({1});
  Pair got;
  auto& [most, least] = got;
  GetSinMaxMinTmpSize(tensor, 4, true, most, least);
  EXPECT_EQ(got, Pair(8000, 512));
  GetSinMaxMinTmpSize(tensor, 2, true, most, least);
  EXPECT_EQ(got, Pair(0, 0));
  EXPECT_TRUE(GetExpMaxMinTmpSize(tensor, 2, false, most, least));
  EXPECT_EQ(got, Pair(16000, 1024));
  GetLgammaTmpBufferFactorSize(2, got.first, got.second);
  EXPECT_EQ(got, Pair(13, 0));

  const fe::PlatFormInfos older{.features = &Rig("ascend310p3").device.features()};
  GetRoundMaxMinTmpSize(platform_ascendc::PlatformAscendC(&older), tensor, 4, false, most, least);
  EXPECT_EQ(got, Pair(4000, 256));

  GetPowerMaxMinTmpSize(tensor, tensor, false, 4, false, most, least);
  EXPECT_EQ(got, Pair(16256, 1280));
  GetPowerMaxMinTmpSize(scalar, tensor, true, 4, false, most, least);
  EXPECT_EQ(got, Pair(28000, 1792));
  GetPowerTmpBufferFactorSize(true, false, false, 2, got.first, got.second);
  EXPECT_EQ(got, Pair(14, 256));
}

}  // namespace
}  // namespace tiletune::test
